"""Actions that only a person may approve. Proposing one changes nothing outside, so the assistant may do it."""

from collections.abc import Sequence
from datetime import datetime
from enum import StrEnum
from typing import Self

from sqlalchemy import select

from bozza.core.errors import BozzaError
from bozza.core.hashing import canonical_hash, new_id
from bozza.core.model import Value
from bozza.drafts.reviews import Review
from bozza.i18n import Text, tr
from bozza.store.store import Store, found
from bozza.store.tables.approvals import ActionRow
from bozza.store.tables.returns import ReturnRow, ReviewRow


class ActionKind(StrEnum):
    words: Text

    def __new__(cls, code: str, *words: Text) -> Self:
        kind = str.__new__(cls, code)
        kind._value_ = code
        [kind.words] = words
        return kind

    SIGN_OFF = (
        "sign_off",
        tr("Record that the client signs off this return. Nothing is sent."),
    )
    VERIFY_PORTAL_MAP = (
        "verify_portal_map",
        tr("Let Bozza edit drafts in the portal through this map."),
    )
    SUBMIT_RETURN = "submit_return", tr("Send the return to the tax agency.")
    CANCEL_RETURN = "cancel_return", tr("Cancel the return that was sent.")
    AMEND_RETURN = "amend_return", tr("Send an amendment to the return.")
    RESET_RETURN = "reset_return", tr("Reset the draft, losing its edits.")
    JOIN_SPOUSES = "join_spouses", tr("Join the spouses' returns.")
    EDIT_AS_HEIR = "edit_as_heir", tr("Change the return as an heir.")
    SEND_F24 = "send_f24", tr("Send the F24 payment form.")
    PAY_F24 = "pay_f24", tr("Pay the F24 by debiting the account.")
    CHANGE_IBAN = "change_iban", tr("Change the IBAN for refunds and debits.")
    CREATE_DELEGATION = "create_delegation", tr("Give someone a delegation.")
    CHANGE_DELEGATION = "change_delegation", tr("Change a delegation.")
    REVOKE_DELEGATION = "revoke_delegation", tr("Revoke a delegation.")
    SEND_APPLICATION = "send_application", tr("Send an application to the tax agency.")
    SEND_REPLY = "send_reply", tr("Send a reply to the tax agency.")
    OTHER_LEGAL_EFFECT = (
        "other_legal_effect",
        tr("Do something else that makes a protocol number, a receipt or a debit."),
    )


# Approving one of these is all there is to it: nothing leaves the workspace.
RECORD_ONLY = frozenset({ActionKind.SIGN_OFF, ActionKind.VERIFY_PORTAL_MAP})
_FILINGS = (ActionKind.SUBMIT_RETURN, ActionKind.AMEND_RETURN)


class ActionStatus(StrEnum):
    """An action is uncertain from the moment its intent is recorded until its outcome is."""

    PROPOSED = "proposed"
    DECLINED = "declined"
    SUPERSEDED = "superseded"
    UNCERTAIN = "uncertain"
    DONE = "done"
    FAILED = "failed"


# What waits for a person.
OPEN = (ActionStatus.PROPOSED, ActionStatus.UNCERTAIN)


class Action(Value):
    """`identity` is masked. `reference` is the protocol number of a receipt, and is restricted."""

    id: str
    kind: ActionKind
    subject: str
    return_id: str | None
    review_id: str | None
    identity: str
    details: tuple[Text, ...]
    proposed_by: str
    status: ActionStatus
    reference: str | None
    created_at: datetime

    @classmethod
    def of(cls, row: ActionRow) -> Self:
        return cls.model_validate(row, from_attributes=True)

    @property
    def sha256(self) -> str:
        """Covers all that the person is asked to approve."""
        beneath = [self.subject, self.return_id, self.review_id]
        return canonical_hash([self.id, self.kind, beneath, self.identity, self.details])


class Actions:
    def __init__(self, store: Store) -> None:
        self._store = store

    def propose(
        self, kind: ActionKind, review: Review, actor: str, details: Sequence[Text] = (), *, again: bool = False
    ) -> Action:
        """Asking again gives the same action, unless it came to nothing. On a new package it replaces the old one.

        With `again`, one that is done is proposed anew: a second F24, say.
        """
        if kind is ActionKind.VERIFY_PORTAL_MAP:
            raise BozzaError("wrong_action", tr("A portal map is verified by its own hash, not with a return."))
        row = ActionRow(kind=kind, subject=review.sha256, return_id=review.return_id, review_id=review.id)
        row.identity = review.snapshot.draft.identity
        return self._add(row, details, actor, OPEN if again else (*OPEN, ActionStatus.DONE))

    def propose_map(self, sha256: str, details: Sequence[Text], actor: str) -> Action:
        """A map that was approved needs approving again once the credential that signed for it is removed."""
        row = ActionRow(kind=ActionKind.VERIFY_PORTAL_MAP, subject=sha256, identity="")
        return self._add(row, details, actor, OPEN)

    def carry_over(self, review: Review) -> None:
        """Propose on this package whatever waits on another of the same draft."""
        waiting = select(ActionRow, ReviewRow.snapshot).join(ReviewRow).where(ReviewRow.id != review.id)
        waiting = waiting.where(ActionRow.return_id == review.return_id, ActionRow.status == ActionStatus.PROPOSED)
        with self._store.reading() as session:
            rows = session.execute(waiting.order_by(ActionRow.created_at)).all()
        for row, snapshot in rows:
            if snapshot["draft"]["provider"] == review.snapshot.draft.provider:
                self.propose(ActionKind(row.kind), review, row.proposed_by, row.details)

    def get(self, action_id: str) -> Action:
        with self._store.reading() as session:
            return Action.of(found(session, ActionRow, action_id))

    def find(self, status: ActionStatus | None = None, return_id: str | None = None) -> list[Action]:
        """Newest first."""
        query = select(ActionRow).order_by(ActionRow.created_at.desc())
        if status:
            query = query.filter_by(status=status)
        if return_id:
            query = query.filter_by(return_id=return_id)
        with self._store.reading() as session:
            return [Action.of(row) for row in session.scalars(query)]

    def filing(self, return_id: str) -> Action | None:
        """The sending or amendment that stands, or may: the latest, unless it was cancelled since."""
        for action in self.find(return_id=return_id):
            if (action.kind, action.status) == (ActionKind.CANCEL_RETURN, ActionStatus.DONE):
                return None
            if action.kind in _FILINGS and action.status in (ActionStatus.DONE, ActionStatus.UNCERTAIN):
                return action
        return None

    def _add(self, row: ActionRow, details: Sequence[Text], actor: str, standing: Sequence[ActionStatus]) -> Action:
        row.id, row.details, row.proposed_by, row.status = new_id("ac"), tuple(details), actor, ActionStatus.PROPOSED
        alike = select(ActionRow).filter_by(kind=row.kind, return_id=row.return_id)
        with self._store.writing() as session:
            if row.return_id:
                found(session, ReturnRow, row.return_id, lock=True)
            others = [other for other in session.scalars(alike) if other.details == row.details]
            for other in others:
                if row.return_id and other.subject != row.subject and other.status == ActionStatus.PROPOSED:
                    other.status = ActionStatus.SUPERSEDED
            for other in others:
                if other.subject == row.subject and other.status in standing:
                    return Action.of(other)
            session.add(row)
            self._store.audit.record(session, actor, "action.proposed", action=row.id, kind=row.kind)
            return Action.of(row)
