"""A person's decisions on a proposed action."""

from enum import StrEnum

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from bozza.approval.attempts import audited
from bozza.approval.credentials import Challenge, Credentials
from bozza.approval.refusals import Refusal
from bozza.drafts.actions import Action, ActionKind, Actions, ActionStatus
from bozza.drafts.provider import DraftProvider
from bozza.drafts.reviews import Review, Reviews
from bozza.store.store import Store, changed, found
from bozza.store.tables.approvals import ActionRow, GrantRow
from bozza.store.tables.returns import ReturnRow


class GrantStatus(StrEnum):
    ISSUED = "issued"
    CONSUMED = "consumed"
    VOID = "void"


class Approvals:
    """`provider` is the one through which the package was frozen; None stands for the workspace."""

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
            with self._store.writing() as session:
                check_open(session, action)
            checked_review(self._reviews, action, provider)
            return self._credentials.challenge(action.sha256, operator, origin)

    def approve(
        self, action_id: str, operator: str, ticket: str, answer: str, provider: DraftProvider | None = None
    ) -> str:
        """Returns the id of the grant, to hand to an executor."""
        action = self._actions.get(action_id)
        with audited(self._store, operator, action=action.id):
            grant = self._credentials.sign(action.sha256, operator, ticket, answer)
            checked_review(self._reviews, action, provider)
            row = GrantRow(id=grant.terms.nonce, action_id=action.id, status=GrantStatus.ISSUED)
            row.signed = grant.model_dump_json()
            with self._store.writing() as session:
                check_open(session, action)
                if session.get(GrantRow, row.id):
                    raise Refusal("approval_used")
                session.add(row)
                self._store.audit.record(
                    session, operator, "action.approved", action=action.id, kind=action.kind, subject=action.subject
                )
            return row.id

    def decline(self, action_id: str, operator: str) -> None:
        self._move(action_id, operator, "action.declined", ActionStatus.PROPOSED, ActionStatus.DECLINED)

    def void(self, grant_id: str) -> None:
        """For a grant that could not be handed over: it must not wait for a window that opens later."""
        issued = update(GrantRow).filter_by(id=grant_id, status=GrantStatus.ISSUED)
        with self._store.writing() as session:
            changed(session, issued.values(status=GrantStatus.VOID))

    def record_outcome(self, action_id: str, operator: str, *, happened: bool, reference: str | None = None) -> None:
        """Record what a person found when they looked. Trying again takes a new action and a new approval."""
        outcome = ActionStatus.DONE if happened else ActionStatus.FAILED
        self._move(action_id, operator, "action.reconciled", ActionStatus.UNCERTAIN, outcome, reference)

    def _move(
        self,
        action_id: str,
        operator: str,
        event: str,
        before: ActionStatus,
        after: ActionStatus,
        reference: str | None = None,
    ) -> None:
        waiting = update(ActionRow).filter_by(id=action_id, status=before)
        with self._store.writing() as session:
            if not changed(session, waiting.values(status=after, reference=reference)):
                raise Refusal("action_closed")
            self._store.audit.record(session, operator, event, action=action_id, status=after)


def checked_review(reviews: Reviews, action: Action, provider: DraftProvider | None) -> Review | None:
    """The package beneath an action, if it is still what the person saw and all its evidence is accepted."""
    if action.kind is ActionKind.VERIFY_PORTAL_MAP:
        return None
    if action.review_id is None:
        raise Refusal("wrong_action")
    review = reviews.get(action.review_id)
    if (review.sha256, review.return_id) != (action.subject, action.return_id):
        raise Refusal("snapshot_changed")
    if review.snapshot.sha256 != action.subject or not reviews.is_current(review, provider):
        raise Refusal("snapshot_changed")
    if reviews.unaccepted(review):
        raise Refusal("unaccepted_evidence")
    return review


def check_open(session: Session, action: Action) -> None:
    """Locks the action and its return. A new package is no way round an attempt whose outcome is unknown."""
    if action.return_id:
        found(session, ReturnRow, action.return_id, lock=True)
    if found(session, ActionRow, action.id, lock=True).status != ActionStatus.PROPOSED:
        raise Refusal("action_closed")
    unknown = select(ActionRow.id).filter_by(
        return_id=action.return_id, kind=action.kind, status=ActionStatus.UNCERTAIN
    )
    if session.scalar(unknown):
        raise Refusal("action_uncertain")
