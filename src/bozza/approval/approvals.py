"""A person's decisions on a proposed action."""

from enum import StrEnum

from sqlalchemy import update
from sqlalchemy.orm import Session

from bozza.approval.attempts import audited
from bozza.approval.credentials import Challenge, Credentials
from bozza.approval.outcomes import record_found
from bozza.approval.refusals import Refusal
from bozza.drafts import action_rules as rules
from bozza.drafts.action_kinds import ActionKind, ActionStatus
from bozza.drafts.actions import Action, Actions
from bozza.drafts.lifecycle import Particulars
from bozza.drafts.lives import life_in
from bozza.drafts.locks import lock_action
from bozza.drafts.provider import DraftProvider
from bozza.drafts.reviews import Review, Reviews
from bozza.store.store import Store, changed, found
from bozza.store.tables.approvals import ActionRow, GrantRow
from bozza.store.values import Reported


class GrantStatus(StrEnum):
    """Whether a grant can still be used."""

    ISSUED = "issued"
    CONSUMED = "consumed"
    VOID = "void"


class Approvals:
    """Approving and declining actions, and recording what came of them.

    `provider` is the one through which the package was frozen; None stands for the workspace.
    """

    def __init__(self, store: Store, reviews: Reviews) -> None:
        self._store = store
        self._reviews = reviews
        self._actions = Actions(store)
        self._credentials = Credentials(store)

    def challenge(
        self, action_id: str, seen: str, operator: str, origin: str, provider: DraftProvider | None = None
    ) -> Challenge:
        """`seen` is the hash of the action as the page showed it."""
        action = self._actions.get(action_id)
        with audited(self._store, operator, action=action.id):
            if seen != action.sha256:
                raise Refusal("wrong_action")
            with self._store.writing_rows() as session:
                check_open(session, action)
            checked_review(self._store, self._reviews, action, provider)
            return self._credentials.challenge(action.sha256, operator, origin)

    def approve(
        self, action_id: str, operator: str, ticket: str, answer: str, provider: DraftProvider | None = None
    ) -> str:
        """Returns the id of the grant, to hand to an executor."""
        action = self._actions.get(action_id)
        with audited(self._store, operator, action=action.id):
            grant = self._credentials.sign(action.sha256, operator, ticket, answer)
            checked_review(self._store, self._reviews, action, provider)
            row = GrantRow(id=grant.terms.nonce, action_id=action.id, status=GrantStatus.ISSUED)
            row.signed = grant.model_dump_json()
            with self._store.writing_rows() as session:
                check_open(session, action)
                if session.get(GrantRow, row.id):
                    raise Refusal("approval_used")
                session.add(row)
                self._store.audit.record(
                    session, operator, "action.approved", action=action.id, kind=action.kind, subject=action.subject
                )
            return row.id

    def decline(self, action_id: str, operator: str) -> None:
        waiting = update(ActionRow).filter_by(id=action_id, status=ActionStatus.PROPOSED)
        with self._store.writing_rows() as session:
            lock_action(session, action_id)
            if not changed(session, waiting.values(status=ActionStatus.DECLINED)):
                raise Refusal("action_closed")
            self._store.audit.record(session, operator, "action.declined", action=action_id)

    def void(self, grant_id: str) -> None:
        """For a grant that could not be handed over: it must not wait for a window that opens later."""
        issued = update(GrantRow).filter_by(id=grant_id, status=GrantStatus.ISSUED)
        with self._store.writing_rows() as session:
            changed(session, issued.values(status=GrantStatus.VOID))

    def record_outcome(
        self, action_id: str, operator: str, *, happened: bool, reference: str | None = None, seen: str = ""
    ) -> None:
        """Record what a person found when they looked, or correct it. Trying again takes a new approval."""
        record_found(self._store, action_id, operator, Reported(happened=happened, reference=reference), seen)


def checked_review(store: Store, reviews: Reviews, action: Action, provider: DraftProvider | None) -> Review | None:
    """The package beneath an action, if it is still what the person saw and all its evidence is accepted."""
    if action.kind is ActionKind.VERIFY_PORTAL_MAP:
        return None
    if action.review_id is None:
        raise Refusal("wrong_action")
    review = reviews.get(action.review_id)
    if (review.sha256, review.return_id) != (action.subject, action.return_id):
        raise Refusal("snapshot_changed")
    if review.snapshot.sha256 != action.subject or not reviews.is_current(review, provider):
        if provider:
            # A page does not read the portal, so would offer this approval again.
            with store.writing_rows() as session:
                lock_action(session, action.id)
                changed(session, update(ActionRow).filter_by(review_id=review.id).values(outdated=True))
        raise Refusal("snapshot_changed")
    if reviews.unaccepted(review):
        raise Refusal("unaccepted_evidence")
    rules.check_package(action.kind, review.snapshot)
    return review


def check_open(session: Session, action: Action) -> None:
    """Locks the action and its returns, and asks the life cycle: a new package is no way round what was done."""
    lock_action(session, action.id)
    if found(session, ActionRow, action.id, lock=True).status != ActionStatus.PROPOSED:
        raise Refusal("action_closed")
    if action.return_id:
        check_approvable(session, action)


def check_approvable(session: Session, action: Action) -> None:
    life = life_in(session, action.return_id or "", practice=action.practice)
    particulars = action.particulars or Particulars()
    rules.check_certain(life, action.kind)
    rules.check_allowed(life, action.kind, particulars)
    if action.spouse_return_id:
        rules.check_spouse(
            life_in(session, action.spouse_return_id, practice=action.practice), action.kind, particulars
        )
    if not action.is_complete:
        raise rules.NotAllowed("details_needed")
