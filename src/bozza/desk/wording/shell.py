"""The words for the codes of every page, by group."""

from bozza.i18n import tr

WORDS = {
    "error": {
        "not_found": tr("It does not exist, or it was erased."),
        "version_conflict": tr(
            "Someone made a change meanwhile, so yours was not saved. The current version is below."
        ),
    },
    "done": {
        "saved": tr("Saved."),
    },
}
