"""The words for the codes of the interview's pages."""

from bozza.i18n import tr

WORDS = {
    "done": {
        "item_saved": tr("Item saved."),
        "item_removed": tr("Item removed."),
    },
}
