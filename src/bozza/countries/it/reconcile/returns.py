"""The printed returns among the papers: which is the pre-filled one, which last year's, and their cells."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence

from bozza.core.errors import BozzaError
from bozza.countries.it.form730.cells import column, detail_column, form_order, groups, is_cell, label, locate, place
from bozza.countries.it.form730.values import parse_cell
from bozza.countries.it.reconcile.screening import REACH, is_taxpayers
from bozza.i18n import Text, tr
from bozza.reconcile.case import AnswerType, Case
from bozza.reconcile.document import Document, Excerpt
from bozza.reconcile.facts import Fact
from bozza.reconcile.ledger import row_of
from bozza.rules.dossier import Cells, CellValue, Provenance

# A row's values, by column; a row with one amount has the column "".
Row = dict[str, Excerpt]

_YEAR = tr("the income year of this return")
_AS_SPOUSE = tr(
    "You are the spouse in this joint return, and I do not read your pages. Enter by hand the buildings and "
    "instalments that you declared in it."
)
_AMENDS = tr("These two returns of last year differ. Is the first the one that was filed last?")
_CELL = tr("{cell} ({label}) on this return")


def this_years_and_last(case: Case, returns: Sequence[Document]) -> tuple[Document | None, Document | None]:
    """For this year the pre-filled return goes first, and for last year the one that was filed."""
    by_year: dict[int, list[Document]] = defaultdict(list)
    for printed in returns:
        if printed.fields.value("spouse_tax_code") == case.taxpayer:
            case.set_aside(printed, "other person")
            if not any(_is_own_part(case, other, printed) for other in returns):
                case.ask_to_check(f"{printed.tag}.spouse", _AS_SPOUSE, REACH[printed.kind], printed.ids)
        elif is_taxpayers(case, printed):
            by_year[_year_of(case, printed)].append(printed)
    chosen = {}
    for year, found in by_year.items():
        first, *others = sorted(found, key=lambda printed: ("prefilled" in printed.fields) != (year == case.year))
        for other in list(others) if year == case.year - 1 else ():
            if _prevails(case, other, first):
                others[others.index(other)], first = first, other
        chosen[year] = first
        for other in others:
            case.set_aside(other, "duplicate", first)
        if year not in (case.year, case.year - 1):
            case.set_aside(first, "wrong year")
    return chosen.get(case.year), chosen.get(case.year - 1)


def _prevails(case: Case, other: Document, first: Document) -> bool:
    """Of two returns that were filed for one year and differ, one has amended the other."""
    ours, theirs = ({cell: each.value for cell, each in printed_cells(one).items()} for one in (first, other))
    unsure = {cell for one in (first, other) for cell, each in printed_cells(one).items() if not each.sure}
    if "prefilled" in other.fields or all(ours.get(cell) == theirs.get(cell) for cell in {*ours, *theirs} - unsure):
        return False
    # The fuller is likelier the later. Their order here changes with the answers, so it cannot shape the key.
    fuller, rest = sorted((first, other), key=lambda each: (-len(printed_cells(each)), each.tag))
    key, papers = f"{fuller.tag}.amends.{rest.tag}", (fuller.id, rest.id)
    return case.ask(key, _AMENDS, REACH[other.kind], papers, suggested="yes").yes == (other is fuller)


def _is_own_part(case: Case, part: Document, joint: Document) -> bool:
    """A reading that an earlier release stored has no part for the spouse."""
    return part.papers[0].sha256 == joint.papers[0].sha256 and part.fields.value("tax_code") == case.taxpayer


def _year_of(case: Case, printed: Document) -> int:
    rows = ("B1", "E41", "E57", "E61")
    if stated := printed.fields.get("tax_year"):
        return case.read(stated, _YEAR, rows, "integer").code
    likely = str(case.year if "prefilled" in printed.fields else case.year - 1)
    unread = Excerpt(likely, sure=False, key=f"{printed.tag}.tax_year", source=Provenance(paper=printed.id))
    return case.read(unread, _YEAR, rows, "integer").code


def cell_value(cell: str, text: str) -> CellValue | None:
    """None for what a cell cannot hold, such as a tax code or a misread figure."""
    try:
        return parse_cell(cell, text)
    except BozzaError:
        return None


def rows_of(printed: Document) -> dict[str, Row]:
    """The values that their cells can hold."""
    rows: dict[str, Row] = defaultdict(dict)
    for cell in sorted(filter(is_cell, printed.fields.by_name), key=form_order):
        if cell_value(cell, printed.fields[cell].value) is not None:
            rows[row_of(cell)][place(cell).column] = printed.fields[cell]
    return rows


def cells_of(printed: Document) -> Cells:
    values = (
        (cell_in(row, number), cell_value(cell_in(row, number), excerpt.value))
        for row, columns in rows_of(printed).items()
        for number, excerpt in columns.items()
    )
    return {cell: value for cell, value in values if value is not None}


def printed_cells(printed: Document) -> dict[str, Excerpt]:
    """Every filled cell, also of a row or column that Bozza does not know."""
    return {name: excerpt for name, excerpt in printed.fields.by_name.items() if re.match(r"[A-Z]\d", name)}


def row_title(name: str) -> Text:
    found = locate(row_of(name))
    group = groups().get(found.group) if found else None
    return Text.joined([Text.verbatim(name), *([group.label] if group else [])], " ")


def copy_details(case: Case, printed: Document, row: str, to: str) -> None:
    """The columns of a row that identify a person or a property, for the sheet to type."""
    for name, excerpt in printed_cells(printed).items():
        if row_of(name) == row and excerpt.sure and detail_column(name):
            case.details[cell_in(to, place(name).column)] = excerpt.value


def cell_in(row: str, number: str) -> str:
    return f"{row}.{number}" if number else row


def copy_row(case: Case, columns: Row, to: str, *reasons: Fact, changes: Mapping[str, Fact] | None = None) -> None:
    """Carry a printed row into the draft. `changes` stand in for the columns of the same number."""
    for number, excerpt in columns.items():
        cell = cell_in(to, number)
        fact = (changes or {}).get(number) or read_cell(case, excerpt, cell)
        if (value := cell_value(cell, fact.value)) is not None:
            case.ledger.put(cell, value, fact, *reasons)


def read_cell(case: Case, excerpt: Excerpt, cell: str) -> Fact:
    types: dict[str, AnswerType] = {
        "money": "money",
        "share": "percent",
        "tick": "code",
        "date": "date",
        "town": "code",
    }
    what = _CELL.format(cell=excerpt.source.field, label=label(cell))
    return case.read(excerpt, what, [cell], types.get(column(cell).type, "integer"))
