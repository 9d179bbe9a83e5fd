"""The lists in a table, and the expenses in each."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from decimal import Decimal
from typing import NamedTuple

from bozza.core.errors import BozzaError
from bozza.core.identifiers import valid_number
from bozza.core.reading import Field
from bozza.countries.it.papers.ts_export.columns import Columns, Row, completed, expense_type, headings, type_code
from bozza.countries.it.papers.ts_export.marks import marks
from bozza.countries.it.papers.ts_export.payments import payment_items
from bozza.countries.it.papers.ts_export.rows import Cells, Item, cell_amount, expense
from bozza.documents.layout import fold
from bozza.documents.source import Table
from bozza.i18n import tr

_TOTAL = re.compile(
    r"(?:sub|importo|grand)?tot(?:al[ei]?)?(?:$|al|import|spes|compl|gen|doc|pag|ann|eur|rimb|\d)|somma$"
)
# The further lines of a document may leave these empty, as merged cells do.
_OF_THE_DOCUMENT = ("tax_code", "issuer_vat", "issuer_name", "number", "date", "payment_date", "traced", "cash")
_NO_HEAD = tr("This item has no payment above it. Download the file again, and do not sort it.")


@dataclass
class Listing:
    """A header and the rows under it. `title` is whatever stands above, and `first` the number of the first row."""

    title: str
    header: Row
    columns: Columns
    first: int
    sheet: str
    rows: list[Row] = field(default_factory=list)


class Rows(NamedTuple):
    """A listing's expenses, the totals printed among them, and whether no payment lacks an item."""

    items: list[Item]
    totals: list[Decimal]
    whole: bool = True


def listings(table: Table) -> Iterator[Listing]:
    title: list[str] = []
    listing = None
    for number, row in enumerate(table.rows, start=1):
        if not any(re.match(r"\s*\d", cell) for cell in row) and (columns := headings(row)):
            if listing:
                yield listing
                title = [cell for above in listing.rows if _is_caption(above) for cell in above] or title
            listing = Listing(" ".join([*title, *row]), row, columns, number + 1, table.name)
        elif listing:
            listing.rows.append(row)
        else:
            title += row
    if listing:
        yield listing


def _is_caption(row: Row) -> bool:
    return 0 < sum(bool(cell.strip()) for cell in row) <= 2 and bool(_named_codes(" ".join(row)))


def _named_codes(text: str) -> set[str]:
    return {code for word in re.findall(r"\b\w{16}\b", text) if (code := valid_number(word, "codice_fiscale"))}


def has_payments(listing: Listing) -> bool:
    """Whether a payment's total stands on a row of its own, with no item's amount beside it."""
    if not {"total", "type", "issuer_vat"} <= listing.columns.keys():
        return False
    filled = [_cells(row, listing.columns).keys() & {"total", "amount"} for row in listing.rows]
    return {"total"} in filled or not any(filled)


def read(listing: Listing) -> Rows:
    return _read_payments(listing) if has_payments(listing) else _read(listing)


def _shared(listing: Listing) -> Cells:
    named = _named_codes(listing.title)
    return {"sheet": listing.sheet} | ({"tax_code": named.pop()} if len(named) == 1 else {})


def _read(listing: Listing) -> Rows:
    """A row for each cost."""
    columns, shared = completed(listing.columns, listing.rows), _shared(listing)
    items, totals = [], []
    document: Cells = {}
    listed = False
    marked = zip(listing.rows, marks(listing.header, columns, listing.rows), strict=True)
    for number, (row, mark) in enumerate(marked, start=listing.first):
        cells = _cells(row, columns)
        dated, follows, listed = _is_dated(cells), listed, False
        refund = cells.get("refund_amount") or cells.get("refund", "")
        with _naming_row(number):
            if _is_total(row, cells) or ("amount" in cells and not dated and _is_summary(cells, follows=follows)):
                totals += [cell_amount(cells["amount"])] if re.search(r"^\W*\d", cells.get("amount", "")) else []
            elif "amount" in cells:
                continues = not dated and not cells.keys() & {"issuer_vat", "issuer_name", "number"}
                document = document if continues else {role: cells[role] for role in _OF_THE_DOCUMENT if role in cells}
                items.append(expense(shared | document | cells) | mark)
                listed = True
            elif dated and re.search("[1-9]", refund):
                items.append(expense(shared | cells | {"amount": f"-{refund.lstrip('-')}"}) | mark)
            elif dated and len(cells) > 2:
                raise _no_amount()
    return Rows(items, totals)


def _read_payments(listing: Listing) -> Rows:
    """Each item has the number of its `head_row`, since two payments may be alike in all else."""
    columns, shared = completed(listing.columns, listing.rows), _shared(listing)
    payments: list[tuple[int, list[Cells], Item]] = []
    totals = []
    marked = zip(listing.rows, marks(listing.header, columns, listing.rows), strict=True)
    for number, (row, mark) in enumerate(marked, start=listing.first):
        cells = _cells(row, columns)
        with _naming_row(number):
            amounts = [cell_amount(cells[role]) for role in ("total", "amount") if role in cells]
            if _is_total(row, cells) or cells.keys() == {"total"}:
                totals += amounts[:1]
            elif _is_dated(cells) or (amounts and cells.keys() & {"issuer_vat", "issuer_name", "number"}):
                payments.append((number, [shared | cells], mark))
            elif amounts and not payments:
                raise BozzaError("bad_row", _NO_HEAD)
            elif payments:
                payments[-1][1].append(cells)
                payments[-1][2].update(mark)
    items, whole = [], True
    for number, (head, *lines), mark in payments:
        with _naming_row(number):
            if not any(line.keys() & {"total", "amount"} for line in (head, *lines)):
                raise _no_amount()
            found, adds_up = payment_items(head, lines)
        items += [item | mark | {"head_row": Field(value=str(number), sure=True)} for item in found]
        whole = whole and adds_up
    return Rows(items, totals, whole)


@contextmanager
def _naming_row(number: int) -> Iterator[None]:
    try:
        yield
    except BozzaError as error:
        message = tr("Row {number} of the Sistema TS export: {why}").format(number=number, why=error.text)
        raise BozzaError(error.code, message) from None


def _no_amount() -> BozzaError:
    return BozzaError("bad_amount", tr("The amount is missing. Fill it in, or download the file again."))


def _is_dated(cells: Cells) -> bool:
    return any(re.match(r"\W*\d|\w+\W+\d+\W+\d", cells.get(role, "")) for role in ("date", "payment_date"))


def _cells(row: Row, columns: Columns) -> Cells:
    return {role: text for role, index in columns.items() if (text := _cell(row, index))}


def _is_total(row: Row, cells: Cells) -> bool:
    labelled = any(_TOTAL.match(fold(cell)) for cell in row) and not type_code(cells.get("type", ""))
    return labelled or cells.keys() == {"amount"}


def _is_summary(cells: Cells, *, follows: bool) -> bool:
    """A row without a date is a cost only if it names a document, or adds a type to the cost just above it."""
    typed = bool(expense_type(cells.get("type", "")) or expense_type(cells.get("description", "")))
    return not (re.search(r"\d", cells.get("number", "")) or (typed and (follows or "issuer_name" in cells)))


def _cell(row: Row, index: int) -> str:
    text = " ".join(row[index].strip("'").split()) if index < len(row) else ""
    return text if any(map(str.isalnum, text)) and fold(text) not in ("nd", "na", "null") else ""
