"""The tax years for which there is a file."""

from functools import cache
from importlib import resources

from bozza.core.errors import BozzaError
from bozza.i18n import tr
from bozza.rules.parameters import Law, load_law

_FOLDER = resources.files(__package__)
YEARS = tuple(sorted(int(file.name[:4]) for file in _FOLDER.iterdir() if file.name.endswith(".toml")))


@cache
def law_of(year: int) -> Law:
    if year not in YEARS:
        known = ", ".join(map(str, YEARS))
        raise BozzaError(
            "unsupported_year",
            tr("There are no rules for tax year {year}. Use one of {known}.").format(year=year, known=known),
        )
    return load_law(_FOLDER, year)
