"""The kinds of action that only a person may approve, their families, and the statuses that one passes through."""

from enum import StrEnum
from typing import Self

from bozza.i18n import Text, tr


class ActionKind(StrEnum):
    """What a person can be asked to approve, with the sentence that they approve."""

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
SENDINGS = frozenset({ActionKind.SUBMIT_RETURN, ActionKind.AMEND_RETURN})
# These change which return the agency holds.
FILINGS = SENDINGS | {ActionKind.CANCEL_RETURN}
# Sending an F24 debits the account too.
PAYMENTS = frozenset({ActionKind.SEND_F24, ActionKind.PAY_F24})
_DELEGATIONS = frozenset({ActionKind.CREATE_DELEGATION, ActionKind.CHANGE_DELEGATION, ActionKind.REVOKE_DELEGATION})
# The package does not say what these would do, so a person must.
DESCRIBED = frozenset(ActionKind) - RECORD_ONLY - FILINGS - PAYMENTS - {ActionKind.RESET_RETURN}


def family(kind: ActionKind) -> frozenset[ActionKind]:
    """The kinds that can do the same thing twice, or undo one another."""
    return next((each for each in (FILINGS, PAYMENTS, _DELEGATIONS) if kind in each), frozenset({kind}))


class ActionStatus(StrEnum):
    """An action is uncertain from the moment its intent is recorded until its outcome is."""

    PROPOSED = "proposed"
    DECLINED = "declined"
    SUPERSEDED = "superseded"
    UNCERTAIN = "uncertain"
    DONE = "done"
    FAILED = "failed"


OPEN = (ActionStatus.PROPOSED, ActionStatus.UNCERTAIN)
