"""The tax years for which there is a folder."""

from functools import cache
from importlib import resources

from bozza.core.errors import BozzaError
from bozza.i18n import tr
from bozza.rules.parameters import Law, load_law

_FOLDER = resources.files(__package__)
YEARS = tuple(sorted(int(folder.name) for folder in _FOLDER.iterdir() if folder.name.isdecimal()))


@cache
def law_of(year: int) -> Law:
    if year not in YEARS:
        known = ", ".join(map(str, YEARS))
        raise BozzaError(
            "unsupported_year",
            tr("There are no rules for tax year {year}. Use one of {known}.").format(year=year, known=known),
        )
    return load_law(_FOLDER, year)
