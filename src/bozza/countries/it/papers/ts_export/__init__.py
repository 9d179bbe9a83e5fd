"""The list of health costs that a citizen downloads from Sistema Tessera Sanitaria."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import accumulate

from bozza.core.errors import BozzaError
from bozza.core.identifiers import valid_number
from bozza.core.money import money_text
from bozza.core.reading import Field, Reading
from bozza.countries.it.papers.expense_fields import specs
from bozza.countries.it.papers.ts_export.columns import Columns, Row, completed, expense_type, headings, type_code
from bozza.countries.it.papers.ts_export.rows import Cells, Item, cell_amount, expense
from bozza.documents.kind import RESEMBLES, FieldSpec, Kind
from bozza.documents.layout import fold, mentions, source_text
from bozza.documents.source import Source, Table
from bozza.i18n import Text as Text
from bozza.i18n import tr

_NAME = "it.ts_export"
_OWN_WORDS = ("tessera sanitaria", "sistema ts", "erogatore", "documenti di spesa", "tracciato")
_SAMPLE_ROWS = 50
_TOTAL = re.compile(
    r"(?:sub|importo|grand)?tot(?:al[ei]?)?(?:$|al|import|spes|compl|gen|doc|pag|ann|eur|rimb|\d)|somma$"
)
# The further lines of a document may leave these empty, as merged cells do.
_OF_THE_DOCUMENT = ("tax_code", "issuer_vat", "issuer_name", "number", "date", "payment_date", "traced", "cash")


@dataclass
class _Listing:
    """A header and the rows under it. `title` is whatever stands above, and `first` the number of the first row."""

    title: str
    columns: Columns
    first: int
    sheet: str
    rows: list[Row] = field(default_factory=list)


def _listings(table: Table) -> Iterator[_Listing]:
    title: list[str] = []
    listing = None
    for number, row in enumerate(table.rows, start=1):
        if not any(re.match(r"\s*\d", cell) for cell in row) and (columns := headings(row)):
            if listing:
                yield listing
                title = [cell for above in listing.rows if _is_caption(above) for cell in above] or title
            listing = _Listing(" ".join([*title, *row]), columns, number + 1, table.name)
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


def _recognise(source: Source) -> float:
    if any(_is_of_health_costs(listing) for table in source.tables for listing in _listings(table)):
        return 0.9
    # A print of the list, or a table with headings that mean nothing to us.
    text = " ".join(cell for table in source.tables for row in table.rows[:_SAMPLE_ROWS] for cell in row)
    listed = mentions(text or source_text(source), "erogatore", "documenti di spesa")
    coded = re.search(r"\b(?:FC|SR|TK)\b", text)
    return RESEMBLES * bool(listed or coded or mentions(text, *_OWN_WORDS[:2], "spese sanitarie", "farmacia"))


def _is_of_health_costs(listing: _Listing) -> bool:
    """Someone's own list of health costs has neither the codes nor the issuers' VAT numbers."""
    official = "issuer_vat" in listing.columns or {"issuer_name", "type"} <= listing.columns.keys()
    typed = sum(any(map(expense_type if official else type_code, row)) for row in listing.rows)
    titled = mentions(listing.title, *_OWN_WORDS) or (official and mentions(listing.title, "spese sanitarie"))
    return titled or 2 * typed > sum(map(any, listing.rows))


def _extract(source: Source) -> list[Reading]:
    read = [_read(listing) for table in source.tables for listing in _listings(table)]
    items = [item for found, _ in read for item in found]
    amounts = [Decimal(item["amount"].value) for item in items]
    sums = [stated for _, totals in read for stated in totals]
    agrees = all(_can_be_summed(stated, amounts) for stated in set(sums) - _group_sums(items))
    fields = {
        "total": Field(value=money_text(sum(amounts, Decimal())), sure=agrees),
        "rows": Field(value=str(len(items)), sure=agrees),
    }
    if len(citizens := {item["tax_code"] for item in items if "tax_code" in item}) == 1:
        fields["tax_code"] = citizens.pop()
    return [Reading(kind=_NAME, fields=fields, items=tuple(items), warnings=() if agrees else ("total_mismatch",))]


def _group_sums(items: list[Item]) -> set[Decimal]:
    """What a summary by type, issuer or person would show."""
    sums: dict[tuple[str, str], Decimal] = defaultdict(Decimal)
    for item in items:
        for name in item.keys() & {"type", "issuer_name", "tax_code", "traced"}:
            sums[name, item[name].value] += Decimal(item["amount"].value)
    return set(sums.values())


def _can_be_summed(stated: Decimal, amounts: list[Decimal]) -> bool:
    """Whether a printed total is that of some run of rows, with refunds netted, left out or alone."""
    for counted in (amounts, [max(amount, Decimal()) for amount in amounts], [min(a, Decimal()) for a in amounts]):
        sums = set(accumulate(counted, initial=Decimal()))
        if any(start + abs(stated) in sums for start in sums):
            return True
    return False


def _read(listing: _Listing) -> tuple[list[Item], list[Decimal]]:
    """The expenses, and the totals printed among them."""
    columns = completed(listing.columns, listing.rows)
    named = _named_codes(listing.title)
    shared = {"sheet": listing.sheet} | ({"tax_code": named.pop()} if len(named) == 1 else {})
    items, totals = [], []
    document: Cells = {}
    listed = False
    for number, row in enumerate(listing.rows, start=listing.first):
        cells = {role: text for role, index in columns.items() if (text := _cell(row, index))}
        dated = any(re.match(r"\W*\d|\w+\W+\d+\W+\d", cells.get(role, "")) for role in ("date", "payment_date"))
        follows, listed = listed, False
        try:
            if _is_total(row, cells) or ("amount" in cells and not dated and _is_summary(cells, follows=follows)):
                totals += [cell_amount(cells["amount"])] if re.search(r"^\W*\d", cells.get("amount", "")) else []
            elif "amount" in cells:
                continues = not dated and not cells.keys() & {"issuer_vat", "issuer_name", "number"}
                document = document if continues else {role: cells[role] for role in _OF_THE_DOCUMENT if role in cells}
                items.append(expense(shared | document | cells))
                listed = True
            elif dated and re.search("[1-9]", cells.get("refund", "")):
                items.append(expense(shared | cells | {"amount": cells["refund"], "refund": "yes"}))
            elif dated and len(cells) > 2:
                raise BozzaError("bad_amount", tr("The amount is missing. Fill it in, or download the file again."))
        except BozzaError as error:
            raise BozzaError(
                error.code, tr("Row {number} of the Sistema TS export: {why}").format(number=number, why=error.text)
            ) from None
    return items, totals


def _is_total(row: Row, cells: Cells) -> bool:
    labelled = any(_TOTAL.match(fold(cell)) for cell in row) and not type_code(cells.get("type", ""))
    return labelled or cells.keys() == {"amount"}


def _is_summary(cells: Cells, *, follows: bool) -> bool:
    """A row without a date is a cost only if it names a document, or adds a type to the cost just above it."""
    typed = bool(expense_type(cells.get("type", "")) or expense_type(cells.get("description", "")))
    return not (re.search(r"\d", cells.get("number", "")) or (typed and (follows or "issuer_name" in cells)))


def _cell(row: Row, index: int) -> str:
    text = " ".join(row[index].split()) if index < len(row) else ""
    return text if any(map(str.isalnum, text)) and fold(text) not in ("nd", "na", "null") else ""


KIND = Kind(
    name=_NAME,
    label=tr("Sistema TS export"),
    recognise=_recognise,
    extract=_extract,
    fields={**specs("tax_code", "total"), "rows": FieldSpec(tr("Rows"), "integer")},
    holder=("tax_code",),
)
