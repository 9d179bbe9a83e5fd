"""Dates as people write them: day first, with month names in Italian, English, German or Spanish."""

import re
from collections.abc import Iterator
from datetime import date, timedelta
from functools import lru_cache
from typing import NamedTuple

from bozza.core.errors import BozzaError
from bozza.i18n import tr

_SPREADSHEET_EPOCH = date(1899, 12, 30)
_MONTH_NAMES = (
    "gennaio gen january jan januar jänner enero ene",
    "febbraio feb febbr february februar febrero",
    "marzo mar march märz maerz marz mär mrz",
    "aprile apr april abril abr",
    "maggio mag magg may mai mayo",
    "giugno giu june jun juni junio",
    "luglio lug july jul juli julio",
    "agosto ago august aug",
    "settembre set sett september sep sept septiembre setiembre",
    "ottobre ott october oct oktober okt octubre",
    "novembre nov november noviembre",
    "dicembre dic december dec dezember dez diciembre",
)
MONTHS = {name: number for number, names in enumerate(_MONTH_NAMES, 1) for name in names.split()}

_NAME = rf"(?P<month>{'|'.join(sorted(MONTHS, key=len, reverse=True))})(?![a-z])"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|[°º])?"
_LONG_YEAR = r"(?:19|20)\d\d"
# OCR often glues the time to the date. Two digits before a colon are an hour, not a year.
_YEAR = rf"(?P<year>{_LONG_YEAR}(?=\d\d?[:.]\d\d|(?!\d))|\d\d(?=\d\d:\d\d|(?!\d|[:,./-]\d)))"
_START = r"(?<!\d)(?<!\d[./-])"
_SPELLINGS = tuple(
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"{_START}(?P<year>{_LONG_YEAR})(?P<mark>[./-])(?P<month>\d\d?)(?P=mark)(?P<day>\d\d?)(?=\d\d:|(?!\d))",
        rf"(?<!\d)(?P<day>\d\d?) ?[./-] ?(?P<month>\d\d?) ?[.,/-] ?(?={_LONG_YEAR}){_YEAR}",
        rf"{_START}(?P<day>\d\d?) ?(?P<mark>[./-]) ?(?P<month>\d\d?) ?(?P=mark) ?{_YEAR}",
        rf"(?<!\d){_DAY}[ ./-]{{0,2}}(?:de |of )?{_NAME}[ .,/'’-]{{0,3}}(?:del? )?{_YEAR}",
        rf"(?<![a-z]){_NAME}[ .-]{{0,2}}{_DAY}[ ,-]{{1,2}}(?P<year>{_LONG_YEAR})(?!\d)",
    )
)
_TWO_DIGITS = re.compile(r"\d\d")
# In running text these could be any numbers, so they count only when a date is expected.
_BARE_SPELLINGS = (
    re.compile(rf"(?P<day>\d\d?) (?P<month>\d\d?) (?P<year>{_LONG_YEAR}|\d\d)"),
    re.compile(rf"(?P<day>\d\d) ?(?P<month>\d\d) ?(?P<year>{_LONG_YEAR})"),
    re.compile(rf"(?P<year>{_LONG_YEAR})(?P<month>\d\d)(?P<day>\d\d)"),
)
_FIRST_YEAR_OF_LAST_CENTURY = 50


class FoundDate(NamedTuple):
    """A date, and the slice of the text that spells it."""

    date: date
    start: int
    end: int


def _as_date(match: re.Match[str]) -> date | None:
    year, month = int(match["year"]), match["month"].lower()
    if year < 100:
        year += 1900 if year >= _FIRST_YEAR_OF_LAST_CENTURY else 2000
    try:
        return date(year, MONTHS.get(month) or int(month), int(match["day"]))
    except ValueError:
        return None


def may_hold_a_year(text: str) -> bool:
    """Every spelling has a year. Most lines have none, and this finds that out in a fraction of the time."""
    return _TWO_DIGITS.search(text) is not None


def _spelled(text: str) -> Iterator[FoundDate]:
    for spelling in _SPELLINGS if may_hold_a_year(text) else ():
        for match in spelling.finditer(text):
            if day := _as_date(match):
                yield FoundDate(day, *match.span())


def find_dates(text: str) -> list[FoundDate]:
    """Every date in running text, in order. Where two readings overlap, the less ambiguous spelling wins."""
    return list(_dates_in(text))


@lru_cache(maxsize=256)
def _dates_in(text: str) -> tuple[FoundDate, ...]:
    """Cached, because each kind of paper in turn looks at the same lines."""
    found: list[FoundDate] = []
    for new in _spelled(text):
        if all(new.end <= old.start or old.end <= new.start for old in found):
            found.append(new)
    return tuple(sorted(found, key=lambda each: each.start))


def parse_date(text: str) -> date:
    """Read the one date in a cell, box or answer. A weekday or a time beside it is ignored."""
    tidy = " ".join(text.split())
    if len(found := find_dates(tidy)) == 1:
        return found[0].date
    for spelling in _BARE_SPELLINGS:
        if (match := spelling.fullmatch(tidy)) and (day := _as_date(match)):
            return day
    raise BozzaError(
        "bad_date", tr("{text!r} is not a date. Write the day first, like 31/12/2025, or 2025-12-31.").format(text=text)
    )


def parse_cell_date(text: str, likely_counts: range) -> date:
    """A spreadsheet's date cell that has lost its format shows its count of days."""
    count = re.fullmatch(r"(\d{5})(?:[.,]\d+)?", text)
    if count and int(count[1]) in likely_counts:
        return _SPREADSHEET_EPOCH + timedelta(int(count[1]))
    return parse_date(text)
