"""Every reason for refusing an approval, in the words that the person reads."""

from bozza.core.errors import BozzaError
from bozza.i18n import tr

_MESSAGES = {
    "action_closed": tr("This action is no longer waiting for that decision. Reload the page."),
    "already_enrolled": tr("A credential is enrolled already. Someone who has one must invite you from the desk."),
    "approval_expired": tr("More than five minutes have passed. Approve again."),
    "approval_invalid": tr("The passkey or passphrase was not accepted. Try again."),
    "approval_locked": tr("Five attempts failed. Wait fifteen minutes and try again."),
    "approval_used": tr("This approval was used or made void. Look at the action's state before approving again."),
    "last_credential": tr("This is the workspace's only credential. Enrol another before removing it."),
    "not_enrolled": tr("You have no approval credential. Run `bozza enrol`, or ask a colleague to invite you."),
    "passkey_elsewhere": tr("Your passkey was made at another address of the desk. Get an enrolment code there."),
    "passkey_enrolled": tr("You have a passkey, so a passphrase cannot approve. Enrol another passkey instead."),
    "protocol_taken": tr("This protocol number is recorded for another action already. Check the receipt."),
    "snapshot_changed": tr("The return or its evidence changed after this package was made. Review it again."),
    "synthetic_workspace": tr("This is a synthetic workspace, where nothing can be approved."),
    "unaccepted_evidence": tr("Some papers or answers beneath this package are not accepted. Accept them first."),
    "weak_passphrase": tr("The approval passphrase needs at least 12 characters."),
    "wrong_action": tr("The approval is not for this action. Reload the page and approve again."),
    "wrong_code": tr("The enrolment code is wrong, used, expired or someone else's. Ask for a new one."),
}


class Refusal(BozzaError):
    """An approval that was refused."""

    def __init__(self, code: str, field: str | None = None) -> None:
        super().__init__(code, _MESSAGES[code], field)
