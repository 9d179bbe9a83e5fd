"""Periods, tax years and sections of the Income Tax Ordinance 2001."""

import re
from calendar import monthrange
from collections.abc import Iterator, Sequence
from itertools import pairwise

from bozza.core.dates import MONTHS, find_dates
from bozza.core.reading import Field
from bozza.documents.labelled.again import Finder
from bozza.documents.labelled.dates import dates
from bozza.documents.labelled.grid import Phrase
from bozza.documents.labelled.values import Printed, agreed, in_cells
from bozza.documents.labelled.words import Labels, any_of, plain

_START = any_of(r"\bfrom(?: date)?$|\bstart(?:ing)?(?: date)?$|date from|period (?:start|begin)")
_END = any_of(r"\b(?:to|till|until)(?: date)?$|\bend(?:ing|ed)?(?: date| on)?$|date to$")
_OF_PERIOD = any_of(r"month|period|statement|\bto$")
_JOINT = re.compile(r"(?:to|till|until|through|and|up ?to|to date)?")
_YEAR = re.compile(r"(?<![\d/.-])(20\d\d)(?: ?[-–/] ?(?:20)?(\d\d))?(?![\d/-]|[.,]\d)")
_TAX_YEAR = any_of(r"(?:tax year|\bt y|tax yr)(?: (?:ended|ending|is))?$")
_OTHER_YEAR = any_of(r"(?:\byear|\bf y|tax period)$")
_SECTION = re.compile(r"(?<![\d,./-])(1[3-6]\d|23\d)(?:[ -]?([A-Z]{1,2})\b)?( ?\(\w{1,3}\))*(?!\d|[,./-]\d)")
_SECTION_LABEL = any_of(r"(?:sections?|\bsec|\bu s)(?: (?:no|code|of (?:the )?(?:law|ordinance|ito)))?$")
# These oblige the agent to give a certificate and to file statements. No tax is taken under them.
_FORMALITIES = ("164", "165")
_MONTH = re.compile(
    rf"(?<![a-z])(?P<name>{'|'.join(MONTHS)})(?![a-z])[ ,.'’/-]{{0,3}}(?P<year>20\d\d|\d\d)(?!\d|[,.]\d)"
    r"|(?<![\d/.-])(?:(?P<month>0?[1-9]|1[012])[/-](?P<late>20\d\d)|(?P<early>20\d\d)[/-](?P<after>0[1-9]|1[012]))(?![\d/-])",
    re.IGNORECASE,
)
_JULY = "07"


def period(cells: Sequence[Phrase], finder: Finder = dates) -> tuple[Field | None, Field | None]:
    """The first two dates that are labelled as a start and an end, or joined by a word or a dash."""
    found = in_cells(cells, finder)
    for start, end in pairwise(found):
        between = plain(start.cell.text[start.end : end.start])
        joined = start.cell is end.cell and _JOINT.fullmatch(between)
        labelled = end.is_labelled(_END) and (start.is_labelled(_START) or start.cell.row == end.cell.row)
        if (joined or labelled) and start.value <= end.value:
            return _unless_american([start]), _unless_american([end])
    starts, ends = ([each for each in found if each.is_labelled(label)] for label in (_START, _END))
    return _unless_american(starts), _unless_american(ends)


def _unless_american(found: Sequence[Printed]) -> Field | None:
    """Some software writes the month first, which shows only on a day past the twelfth."""
    if not found:
        return None
    month_first = re.search(r"\b(?:0?\d|1[012])/(?:1[3-9]|[23]\d)/20\d\d", found[0].cell.grid.text)
    return found[0].field(sure=found[0].legible and not month_first)


def months(text: str) -> Iterator[tuple[str, int, int]]:
    days = find_dates(text)
    for match in _MONTH.finditer(text):
        if not any(day.start < match.end() and match.start() < day.end for day in days):
            month = MONTHS[match["name"].lower()] if match["name"] else int(match["month"] or match["after"])
            year = match["year"] or match["late"] or match["early"]
            yield f"20{year[-2:]}-{month:02}", *match.span()


def whole_months(cells: Sequence[Phrase]) -> tuple[Field | None, Field | None]:
    """A period given as `June 2026`, or from one month to another."""
    if not (found := [each for each in in_cells(cells, months) if each.is_labelled(_OF_PERIOD)]):
        return None, None
    last = found[-1].value
    days = monthrange(int(last[:4]), int(last[5:]))[1]
    return found[0].field(f"{found[0].value}-01", sure=False), found[-1].field(f"{last}-{days}", sure=False)


def _years(text: str) -> Iterator[tuple[str, int, int]]:
    """A tax year is named after the calendar year in which it ends."""
    days = find_dates(text)
    for match in _YEAR.finditer(text):
        first, second = int(match[1]), match[2]
        if not any(day.start <= match.start() < day.end for day in days) and (
            second is None or int(second) == first % 100 + 1
        ):
            yield str(first + bool(second)), *match.span()


def tax_year(cells: Sequence[Phrase]) -> Field | None:
    """As stated, or else that of the period. Tax year N runs from 1 July of N-1 to 30 June of N."""
    years = in_cells(cells, _years)
    stated = [each for each in years if _is_called(each, _TAX_YEAR)]
    stated = stated or [each for each in years if _is_called(each, _OTHER_YEAR)]
    start, end = period(cells)
    if not end:
        start, end = period(cells, months)
    implied = {str(int(day.value[:4]) + (day.value[5:7] >= _JULY)) for day in (start, end) if day}
    if field := agreed(stated, confirmed=bool(stated) and implied == {stated[0].value}):
        return field if not implied or field.value in implied else field.doubted()
    if end:
        whole = start.sure if start else end.value.endswith("-06-30")
        sure = whole and end.sure and len(implied) == 1
        return end.model_copy(update={"value": max(implied), "sure": sure})
    return None


def _is_called(found: Printed, label: Labels) -> bool:
    return found.is_labelled(label) or (found.label_cell is not found.cell and bool(label.search(found.heading)))


def _sections(text: str) -> Iterator[tuple[str, int, int]]:
    for match in _SECTION.finditer(text):
        if match[1] not in _FORMALITIES:
            letters = "" if match[2] in (None, "OF", "ON") else match[2]
            yield match[1] + letters, *match.span()


def section(cells: Sequence[Phrase]) -> Field | None:
    """Without its subsection. That decides the rate, so a person looks when there is one."""
    found = in_cells(cells, _sections)
    called = [
        each
        for each in found
        if _is_called(each, _SECTION_LABEL) or (each.start == 0 and _SECTION_LABEL.search(each.heading))
    ]
    field = agreed(called)
    listed = any(re.match(r"(?:and )?(?:1[3-5]|23)\d", each.trail) for each in called)
    return field.doubted() if field and (listed or "(" in called[0].spelling) else field
