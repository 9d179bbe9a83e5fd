"""The words for the codes of returns, approvals and credentials, by group."""

from bozza.i18n import Text, tr

WORDS = {
    "error": {
        "snapshot_changed": tr(
            "The return or its evidence has changed, and nothing was done. Go back to the return and review it again."
        ),
        "draft_mutation_uncertain": tr(
            "It is not known whether an edit was saved. Choose “Read again and unlock” on the return's page."
        ),
        "unknown_question": tr("That question is no longer asked."),
        "person_driving": tr("You are driving the portal's window. Hand it over by pressing Enter in its terminal."),
        "login_expired": tr("The portal login has expired. Take the window back and log in again."),
        "identity_changed": tr("The login or the taxpayer in the portal has changed."),
        "portal_changed": tr("The portal is not as its map says. The window's terminal says what has changed."),
    },
    "done": {
        "answered": tr("Answer saved. The result is up to date."),
        "answer_accepted": tr("Answer confirmed."),
        "answer_withdrawn": tr("Answer taken back: the question is open again."),
        "suggestion_taken": tr("Choice applied. You can undo its edits in the history."),
        "cell_saved": tr("Cell saved. You can undo it in the history."),
        "edit_undone": tr("The cell has its earlier value again."),
        "edit_was_saved": tr("The edit had been saved. The draft is unlocked."),
        "edit_was_not_saved": tr("The edit had not been saved. The draft is unlocked."),
        "beneath_accepted": tr("Papers accepted."),
        "credential_enrolled": tr("Credential enrolled."),
        "credential_removed": tr("Credential removed."),
    },
    "answer_like": {
        "money": tr("e.g. 1,234.56"),
        "date": tr("dd/mm/yyyy"),
        "integer": Text.verbatim(""),
        "percent": Text.verbatim(""),
        "code": Text.verbatim(""),
    },
    "edit_state": {
        "intended": tr("under way"),
        "uncertain": tr("uncertain"),
        "not_applied": tr("not saved"),
        "undone": tr("undone"),
    },
    "proposer": {
        "assistant": tr("the assistant"),
        "papers": tr("papers and answers"),
        "portal": tr("the portal's window"),
    },
    "action": {
        "sign_off": tr("Client's sign-off"),
        "verify_portal_map": tr("Portal map"),
        "submit_return": tr("Sending the return"),
        "cancel_return": tr("Cancelling the return"),
        "amend_return": tr("Amending the return"),
        "reset_return": tr("Resetting the draft"),
        "join_spouses": tr("Joint return"),
        "edit_as_heir": tr("Editing as an heir"),
        "send_f24": tr("Sending an F24"),
        "pay_f24": tr("Paying an F24"),
        "change_iban": tr("Changing the IBAN"),
        "create_delegation": tr("New delegation"),
        "change_delegation": tr("Changing a delegation"),
        "revoke_delegation": tr("Revoking a delegation"),
        "send_application": tr("Sending an application"),
        "send_reply": tr("Sending a reply"),
        "other_legal_effect": tr("Another action with legal effect"),
    },
    "action_status": {
        "proposed": tr("To approve"),
        "uncertain": tr("Outcome to check"),
        "done": tr("Done"),
        "failed": tr("Not done"),
        "declined": tr("Declined"),
        "superseded": tr("Superseded"),
        "cancelled": tr("Cancelled since"),
        "amended": tr("Amended since"),
        "outgrown": tr("For earlier figures"),
    },
    "action_done": {
        "sign_off": tr("The sign-off is recorded. Nothing was sent to the tax agency."),
        "verify_portal_map": tr("The map is approved: Bozza may edit drafts in the portal."),
        "cancelled": tr("This sending was cancelled later, and no longer counts."),
        "amended": tr("An amendment has since replaced this sending."),
        "outgrown": tr("The figures have changed since this sign-off, so a new one is needed."),
        "practice": tr("Practice done. Nothing reached the tax agency."),
        "outside": tr("Done. Print the official receipt from the portal, and keep it."),
    },
}
