"""The words for the codes of clients and the board, by group."""

from bozza.i18n import Text, tr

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
    "import": {
        "added": Text(it="Nuovo", en="New"),
        "completed": Text(it="Completato", en="Completed"),
        "unchanged": Text(it="Già presente", en="Already here"),
        "repeated": Text(it="Ripetuto nel file", en="Repeated in the file"),
        "question": Text(it="Da chiarire", en="In question"),
        "skipped": Text(it="Saltato", en="Skipped"),
    },
    "detail": {
        "name": tr("Name", "parts"),
        "tax_code": tr("Tax code"),
        "household": tr("Household"),
        "delegation": tr("Delega until"),
        "contacts": tr("Contacts"),
        "identifiers": tr("Other numbers"),
        "client": tr("Client"),
        "kind": tr("Kind of paper"),
        "lines": tr("Lines read"),
    },
    "done": {
        "reopened_many": Text(
            it="Documenti di nuovo da decidere: {n}.", en="Papers that wait for a decision again: {n}."
        ),
        "clients_merged": Text(it="I due clienti ora sono uno.", en="The two clients are now one."),
        "colleague_removed": Text(it="Non può più entrare né approvare.", en="They can no longer sign in or approve."),
        "invitation_withdrawn": Text(
            it="Invito ritirato: il link non funziona più.", en="Invitation withdrawn: its link no longer works."
        ),
        "client_added": tr("Client added."),
    },
}
