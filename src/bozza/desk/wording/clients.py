"""The words for the codes of clients and the board, by group."""

from bozza.i18n import tr

WORDS = {
    "state": {
        "not_started": tr("Not started"),
        "missing": tr("Papers missing"),
        "questions": tr("Open questions"),
        "to_check": tr("To check"),
        "ready": tr("Ready"),
        "to_approve": tr("To approve"),
        "uncertain": tr("Outcome uncertain"),
        "signed_off": tr("Signed off"),
        "sent": tr("Sent"),
        "changed": tr("Sent, then changed"),
        "cancelled": tr("Sending cancelled"),
    },
    "column": {
        "client": tr("Client"),
        "tax_code": tr("Tax code"),
        "household": tr("Household"),
        "state": tr("State"),
        "result": tr("Result"),
        "refund": tr("Refund"),
        "debit": tr("To pay"),
        "provisional": tr("Provisional"),
        "missing": tr("Missing papers"),
        "questions": tr("Questions"),
        "papers": tr("To decide"),
        "delegation": tr("Delega until"),
        "deadline": tr("Filing deadline"),
        "contacts": tr("Contacts"),
        "identifiers": tr("Other numbers"),
        "yes": tr("yes"),
        "no": tr("no"),
    },
    "done": {
        "client_added": tr("Client added."),
    },
}
