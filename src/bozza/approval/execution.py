"""Acting on a grant: verify it again, consume it, record the intent, act once."""

from collections.abc import Set
from dataclasses import dataclass
from typing import Protocol

from pydantic import ValidationError
from sqlalchemy import select, update

from bozza.approval.approvals import GrantStatus, check_open, checked_review
from bozza.approval.attempts import audited
from bozza.approval.codes import void_invitations
from bozza.approval.credentials import Credentials
from bozza.approval.grant import Grant, Terms, check_terms
from bozza.approval.outcomes import EXECUTOR, record_performed
from bozza.approval.refusals import Refusal
from bozza.core.errors import BozzaError
from bozza.drafts.action_kinds import RECORD_ONLY, ActionKind, ActionStatus
from bozza.drafts.actions import Action, Actions
from bozza.drafts.provider import DraftProvider
from bozza.drafts.reviews import Review, Reviews
from bozza.i18n import tr
from bozza.store.columns import now
from bozza.store.store import Store, changed, found
from bozza.store.tables.approvals import ActionRow, GrantRow
from bozza.store.values import Reported


class NotPerformed(BozzaError):
    """The executor is certain that nothing was sent."""


class Executor(Protocol):
    """What carries an approved action out."""

    @property
    def kinds(self) -> Set[ActionKind]: ...

    @property
    def provider(self) -> DraftProvider | None:
        """Through which the draft is read again; None stands for the workspace."""

    def perform(self, action: Action, review: Review | None) -> str | None:
        """Act once and return the receipt's number. Any failure but `NotPerformed` means that it may have happened."""


@dataclass(frozen=True)
class SignOff:
    """For a client's sign-off and a portal map, where the consumed grant is itself the record."""

    provider: DraftProvider | None = None
    kinds: Set[ActionKind] = RECORD_ONLY

    def perform(self, action: Action, review: Review | None) -> None:
        return None


@dataclass(frozen=True)
class ByHand:
    """For a package of the workspace's own draft, which no window holds. The person acts, then records the outcome."""

    provider: DraftProvider | None = None
    kinds: Set[ActionKind] = frozenset(ActionKind) - RECORD_ONLY

    def perform(self, action: Action, review: Review | None) -> None:
        raise BozzaError("by_hand", tr("Do it yourself in the portal, then record on the desk what happened."))


def execute(store: Store, reviews: Reviews, grant_id: str, executor: Executor) -> Action:
    """Call it in the process that acts. A crash while performing leaves the action uncertain, like any failure."""
    with store.reading() as session:
        row = found(session, GrantRow, grant_id)
        action = Action.of(found(session, ActionRow, row.action_id))
    with audited(store, EXECUTOR, action=action.id):
        grant = _verified(store, row, action)
        if action.kind not in executor.kinds:
            raise Refusal("wrong_action")
        if row.status != GrantStatus.ISSUED:
            raise Refusal("approval_used")
        review = _review_or_void(store, reviews, action, executor.provider)
        _record_intent(store, grant, action)
    try:
        reference = executor.perform(action, review)
    except NotPerformed as error:
        record_performed(store, action.id, Reported(happened=False), error.code)
    except BozzaError as error:
        store.record(EXECUTOR, "action.uncertain", action=action.id, code=error.code)
    else:
        record_performed(store, action.id, Reported(happened=True, reference=reference))
    return Actions(store).get(action.id)


def is_map_verified(store: Store, sha256: str) -> bool:
    """Whether a person signed for this portal map. That lasts, and the signature is checked each time."""
    of_map = select(ActionRow, GrantRow).filter_by(kind=ActionKind.VERIFY_PORTAL_MAP, subject=sha256).join(GrantRow)
    with store.reading() as session:
        rows = session.execute(of_map.where(GrantRow.status == GrantStatus.CONSUMED)).all()
    for action, row in rows:
        try:
            _verified(store, row, Action.of(action))
        except Refusal:
            continue
        return True
    return False


def approved_terms(store: Store, action: Action) -> Terms | None:
    """Who approved an action that was acted on, and when. This is for showing, and authorises nothing."""
    consumed = select(GrantRow.signed).filter_by(action_id=action.id, status=GrantStatus.CONSUMED)
    with store.reading() as session:
        signed = session.scalar(consumed)
    try:
        return Grant.model_validate_json(signed or "").terms
    except ValidationError:
        return None


def void_after_restore(store: Store, actor: str) -> None:
    """What was open when a backup was taken may have been carried out since."""
    outside = update(ActionRow).filter_by(status=ActionStatus.PROPOSED).where(ActionRow.kind.not_in(RECORD_ONLY))
    with store.writing() as session:
        grants = changed(session, update(GrantRow).filter_by(status=GrantStatus.ISSUED).values(status=GrantStatus.VOID))
        actions = changed(session, outside.values(status=ActionStatus.UNCERTAIN))
        void_invitations(session)
        store.audit.record(session, actor, "grants.voided", grants=grants, uncertain=actions)


def _verified(store: Store, row: GrantRow, action: Action) -> Grant:
    try:
        grant = Grant.model_validate_json(row.signed)
    except ValidationError:
        raise Refusal("approval_invalid") from None
    Credentials(store).verify(grant)
    if (grant.terms.nonce, grant.terms.purpose) != (row.id, action.sha256):
        raise Refusal("wrong_action")
    return grant


def _review_or_void(store: Store, reviews: Reviews, action: Action, provider: DraftProvider | None) -> Review | None:
    try:
        return checked_review(store, reviews, action, provider)
    except BozzaError:
        # Undoing the change, or logging in again, must not bring the grant back.
        issued = update(GrantRow).filter_by(action_id=action.id, status=GrantStatus.ISSUED)
        with store.writing_rows() as session:
            changed(session, issued.values(status=GrantStatus.VOID))
        raise


def _record_intent(store: Store, grant: Grant, action: Action) -> None:
    issued = update(GrantRow).filter_by(id=grant.terms.nonce, status=GrantStatus.ISSUED)
    with store.writing_rows() as session:
        if not changed(session, issued.values(status=GrantStatus.CONSUMED)):
            raise Refusal("approval_used")
        check_open(session, action)
        check_terms(grant.terms, action.sha256, now())
        found(session, ActionRow, action.id).status = ActionStatus.UNCERTAIN
        store.audit.record(session, grant.terms.operator, "action.intended", action=action.id, kind=action.kind)
