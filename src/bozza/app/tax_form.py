"""The tax form that this installation drafts, for commands that need no workspace."""

from bozza.countries.it.form import Form730
from bozza.countries.it.form730.cells import is_cell
from bozza.settings import Settings

__all__ = ["Form730", "is_cell", "tax_form"]


def tax_form(settings: Settings) -> Form730:
    return Form730(settings.rate_folders)
