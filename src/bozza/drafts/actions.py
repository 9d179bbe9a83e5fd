"""Actions that only a person may approve. Proposing one changes nothing outside, so the assistant may do it."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import date, datetime
from typing import Self

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from bozza.core.errors import BozzaError
from bozza.core.hashing import canonical_hash, new_id
from bozza.core.model import Value
from bozza.drafts import action_rules as rules
from bozza.drafts.action_kinds import DESCRIBED, FILINGS, OPEN, PAYMENTS, ActionKind, ActionStatus, family
from bozza.drafts.lifecycle import Life, Particulars
from bozza.drafts.lives import basis_of, life_in
from bozza.drafts.locks import lock_returns
from bozza.drafts.reviews import Review
from bozza.drafts.snapshot import Snapshot
from bozza.i18n import Text, tr
from bozza.rules.result import Payment
from bozza.store.store import Store, changed, found
from bozza.store.tables.approvals import ActionRow
from bozza.store.tables.returns import ReturnRow, ReviewRow
from bozza.store.values import Reported

# What waits for a person.
WAITING = ActionRow.status.in_(OPEN) | ActionRow.reported.is_not(None)


class Action(Value):
    """A proposed action and what came of it. `identity` is masked; `reference`, a protocol number, is restricted.

    `reported` is what the executor found, where a person had meanwhile recorded otherwise.
    `outdated` is set once the portal was found to differ from the package.
    """

    id: str
    kind: ActionKind
    subject: str
    return_id: str | None
    review_id: str | None
    spouse_return_id: str | None = None
    identity: str
    details: tuple[Text, ...]
    proposed_by: str
    status: ActionStatus
    reference: str | None
    created_at: datetime
    particulars: Particulars | None = None
    reported: Reported | None = None
    outdated: bool | None = None

    @classmethod
    def of(cls, row: ActionRow) -> Self:
        return cls.model_validate(row, from_attributes=True)

    @property
    def sha256(self) -> str:
        """Covers all that the person is asked to approve."""
        beneath = [self.subject, self.return_id, self.review_id]
        exactly = [self.particulars.model_dump(mode="json", exclude_defaults=True)] if self.particulars else []
        return canonical_hash([self.id, self.kind, beneath, self.identity, self.details, *exactly])

    @property
    def practice(self) -> bool:
        return bool(self.particulars and self.particulars.practice)

    @property
    def is_complete(self) -> bool:
        """Whether it says exactly what it will do."""
        if self.kind in PAYMENTS:
            return bool(self.particulars and self.particulars.payments)
        return bool(self.details) or self.kind not in DESCRIBED


class Actions:
    """Proposing actions, and looking them up."""

    def __init__(self, store: Store) -> None:
        self._store = store

    def propose(
        self, kind: ActionKind, review: Review, actor: str, details: Sequence[Text] = (), *, due: date | None = None
    ) -> Action:
        """Asking again gives the same action, unless it came to nothing. A new one replaces any that it repeats.

        `due` picks one of the return's F24s. Raises `NotAllowed` for what the return's life cycle rules out.
        """
        if kind is ActionKind.VERIFY_PORTAL_MAP:
            raise BozzaError("wrong_action", tr("A portal map is verified by its own hash, not with a return."))
        row = ActionRow(kind=kind, subject=review.sha256, return_id=review.return_id, review_id=review.id)
        row.identity, row.details = review.snapshot.draft.identity, tuple(details)
        with self._store.writing_rows() as session:
            lock_returns(session, *(half.return_id for half in review.snapshot.halves))
            draft = found(session, ReturnRow, review.return_id)
            life = life_in(session, draft.id, practice=review.snapshot.draft.practice)
            others = session.scalars(select(ActionRow).where(ActionRow.id.in_([each.id for each in life.events]))).all()
            if same := _standing_already(life, row, others, due):
                return same
            particulars = _particulars(session, life, kind, review.snapshot, due)
            rules.check_package(kind, review.snapshot)
            rules.check_allowed(life, kind, particulars)
            row.particulars = particulars.model_dump(mode="json")
            row.spouse_return_id = _partner(life, particulars, review.snapshot)
            waiting = {event.id for event in life.having(ActionStatus.PROPOSED)}
            for other in others:
                if other.id in waiting and _repeats(row, particulars, Action.of(other)):
                    other.status = ActionStatus.SUPERSEDED
            return self._add(session, row, actor)

    def propose_map(self, sha256: str, details: Sequence[Text], actor: str) -> Action:
        """A map that was approved needs approving again once the credential that signed for it is removed."""
        row = ActionRow(kind=ActionKind.VERIFY_PORTAL_MAP, subject=sha256, identity="", details=tuple(details))
        alike = select(ActionRow).filter_by(kind=row.kind, subject=sha256).where(ActionRow.status.in_(OPEN))
        with self._store.writing_rows(sha256) as session:
            waiting = session.scalar(alike)
            return Action.of(waiting) if waiting else self._add(session, row, actor)

    def carry_over(self, review: Review) -> None:
        """For a package just frozen: propose on it whatever waits on another of the same draft, if it still can be."""
        waiting = select(ActionRow, ReviewRow.snapshot).join(ReviewRow).where(ReviewRow.id != review.id)
        waiting = waiting.where(ActionRow.return_id == review.return_id, ActionRow.status == ActionStatus.PROPOSED)
        with self._store.writing_rows() as session:
            lock_returns(session, review.return_id)
            changed(session, update(ActionRow).filter_by(review_id=review.id, outdated=True).values(outdated=None))
            rows = session.execute(waiting.order_by(ActionRow.created_at)).all()
        draft = review.snapshot.draft
        for row, snapshot in rows:
            old = Action.of(row)
            if (snapshot["draft"]["provider"], old.practice) == (draft.provider, draft.practice):
                with suppress(rules.NotAllowed):
                    due = old.particulars.due if old.particulars else None
                    self.propose(old.kind, review, old.proposed_by, old.details, due=due)

    def owed(self, life: Life, package: Snapshot) -> tuple[Payment, ...]:
        """The F24 lines of the return as it was sent, or of this package while none was."""
        with self._store.reading() as session:
            return _owed(session, life, package)

    def forget_practice(self) -> None:
        """The practice portal starts with an empty ledger, so what was sent to an earlier one no longer stands."""
        query = select(ActionRow).where(ActionRow.particulars["practice"].as_boolean())
        with self._store.writing() as session:
            for row in session.scalars(query):
                row.status, row.reported = ActionStatus.SUPERSEDED, None

    def get(self, action_id: str) -> Action:
        with self._store.reading() as session:
            return Action.of(found(session, ActionRow, action_id))

    def find(self, status: ActionStatus | None = None, return_id: str | None = None) -> list[Action]:
        """Newest first."""
        query = select(ActionRow).order_by(ActionRow.created_at.desc())
        if status:
            query = query.filter_by(status=status)
        if return_id:
            query = query.where((ActionRow.return_id == return_id) | (ActionRow.spouse_return_id == return_id))
        with self._store.reading() as session:
            return [Action.of(row) for row in session.scalars(query)]

    def _add(self, session: Session, row: ActionRow, actor: str) -> Action:
        row.id, row.proposed_by, row.status = new_id("ac"), actor, ActionStatus.PROPOSED
        session.add(row)
        session.flush()
        self._store.audit.record(session, actor, "action.proposed", action=row.id, kind=row.kind)
        return Action.of(row)


def _standing_already(life: Life, row: ActionRow, others: Sequence[ActionRow], due: date | None) -> Action | None:
    """The same action on the same package, if it waits, or was done and still holds."""
    holding = {ActionStatus.UNCERTAIN, ActionStatus.PROPOSED}
    if row.kind in (ActionKind.SIGN_OFF, ActionKind.SUBMIT_RETURN, ActionKind.AMEND_RETURN):
        holding.add(ActionStatus.DONE)
    for other in map(Action.of, others):
        same = (other.kind, other.subject, other.details) == (row.kind, row.subject, row.details)
        if same and life.standing(other.id) in holding and other.particulars and due in (None, other.particulars.due):
            return other
    return None


def _repeats(row: ActionRow, particulars: Particulars, other: Action) -> bool:
    if row.kind in DESCRIBED:
        return other.kind == row.kind and other.details in ((), row.details)
    due = other.particulars.due if other.particulars else None
    return other.kind in family(ActionKind(row.kind)) and due in (None, particulars.due)


def _particulars(session: Session, life: Life, kind: ActionKind, package: Snapshot, due: date | None) -> Particulars:
    outcomes, lines = {half.return_id: half.outcome for half in package.halves}, tuple[Payment, ...]()
    bases = {each: basis_of(found(session, ReturnRow, each)) for each in outcomes}
    if kind in PAYMENTS:
        if not life.filing and rules.has_error(package):
            raise rules.NotAllowed("blocking_error")
        lines = rules.f24_lines(life, _owed(session, life, package), due)
    if life.filing and (kind in PAYMENTS or kind is ActionKind.CANCEL_RETURN):
        outcomes = life.filing.particulars.outcomes
    if kind is ActionKind.AMEND_RETURN and life.filing:
        sent = _sent(session, life.filing.review_id)
        if _figures(sent) == _figures(package):
            raise rules.NotAllowed("nothing_to_amend")
    about = life.filing.id if life.filing and kind in FILINGS | PAYMENTS else None
    return Particulars(outcomes=outcomes, bases=bases, payments=lines, about=about, practice=package.draft.practice)


def _partner(life: Life, particulars: Particulars, package: Snapshot) -> str | None:
    """What follows a joint sending is about both spouses, even if they have since been separated."""
    if particulars.about and life.filing and life.filing.partner:
        return life.filing.partner
    return package.spouse.return_id if package.spouse else None


def _figures(package: Snapshot) -> list[object]:
    return [(half.draft.cells, half.outcome) for half in package.halves]


def _owed(session: Session, life: Life, package: Snapshot) -> tuple[Payment, ...]:
    halves = (_sent(session, life.filing.review_id) if life.filing else package).halves
    return tuple(line for half in halves for line in half.computation.payments)


def _sent(session: Session, review_id: str | None) -> Snapshot:
    return Snapshot.model_validate(found(session, ReviewRow, review_id or "").snapshot)
