"""A pharmacy's receipt, line by line, with the nature of each."""

import re
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal

from bozza.core.money import CENT
from bozza.core.reading import Reading
from bozza.countries.it.papers.expense_fields import specs
from bozza.countries.it.papers.health.amounts import PHARMACY, revised
from bozza.countries.it.papers.health.goods import has_authorisation, nature
from bozza.countries.it.papers.health.paper import FIELDS, HOLDER, HealthPaper, TextRow
from bozza.countries.it.papers.health.parties import TITLE
from bozza.documents.kind import RESEMBLES, Kind
from bozza.documents.labelled.entries import TillRow, entries
from bozza.documents.labelled.runs import each_document
from bozza.documents.labelled.total import is_quantity
from bozza.documents.labelled.words import any_of
from bozza.documents.source import Page, Source
from bozza.i18n import tr

_HEALTH = ("medicine", "device", "ticket", "service")
_PHARMACY = any_of(r"farmaci[ae]\b|\bfarmacia")
_TILL = any_of(r"documento commerciale|scontrino|sco\w* fisc|totale complessivo")
_HEADING = any_of(r"descrizione|prezzo|documento commerciale|vendita o prestazione|\bp(?:art\w*)? iva|\btel\b|^$")
_WHOLE_BASKET = any_of(r"totale|subtot|cassa|spesa|scontrino|arrot")
_PRODUCT_CODE = re.compile(r"\d{9}")
_LETTERHEAD_LINES = 8


def _recognise(source: Source) -> float:
    found = entries(source.pages)
    if not any(entry.amounts and entry.role in ("final", "total", "tender") for entry in found):
        return 0.0
    labels = "\n".join(entry.label for entry in found)
    medicines = any(nature(entry.text) in ("medicine", "device", "vet_medicine") for entry in _body(found))
    if any(_PHARMACY.search(entry.label) for entry in found[:_LETTERHEAD_LINES] if not entry.amounts):
        return 0.85 if medicines or TITLE.search(labels) or _TILL.search(labels) else RESEMBLES
    return 0.78 if medicines and _TILL.search(labels) else 0.0


def _body(found: Sequence[TillRow]) -> Sequence[TillRow]:
    """The lines between the headings and the total."""
    first = next((index for index, entry in enumerate(found) if entry.amounts), 0)
    start = max((index + 1 for index in range(first) if _HEADING.search(found[index].label)), default=first)
    ends = (index for index in range(first, len(found)) if _closes(found[index]))
    return found[start : next(ends, len(found))]


def _closes(entry: TillRow) -> bool:
    return entry.role in ("final", "total", "net", "tender") and bool(entry.amounts) and not nature(entry.text)


def _read(pages: Sequence[Page]) -> Reading:
    paper = HealthPaper(pages)
    bought = _basket(_body(paper.entries))
    if not paper.total:
        return paper.reading(PHARMACY, None, bought, ())
    total = Decimal(paper.total.value)
    if sum(line.amount for line in bought) == -total:
        bought = [replace(line, amount=-line.amount) for line in bought]
    adds_up = sum(line.amount for line in bought) == total
    checked = paper.total.model_copy(update={"sure": paper.total.sure or adds_up})
    reading = paper.reading(PHARMACY, checked, bought, () if adds_up else ("items_do_not_add_up",))
    several = sum("complessivo" in entry.label for entry in paper.entries) > 1
    return reading.doubted("several_receipts") if several else reading


def _basket(body: Sequence[TillRow]) -> list[TextRow]:
    rows = [entry for entry in body if not is_quantity(entry)]
    # Some tills print a product's code or nature above its price, others under it.
    notes = [row for row in rows if not row.amounts and nature(row.text)]
    notes = notes or [row for row in rows if _PRODUCT_CODE.search(row.text)]
    telling = [row for row in rows if row.amounts or row in notes]
    leading = bool(telling) and not telling[0].amounts and bool(telling[-1].amounts)
    bought: list[TextRow] = []
    subtotalled = False
    for index, entry in enumerate(rows):
        if not entry.amounts or entry.role == "count":
            continue
        if entry.role == "subtotal":
            subtotalled = True
        elif bought and (change := _adjustment(entry)) is not None:
            named = (n for n, line in enumerate(bought) if line.category == nature(entry.text))
            target = max(named, default=len(bought) - 1)
            whole = subtotalled or _WHOLE_BASKET.search(entry.label) or bought[target].amount + change < 0
            part = slice(None) if whole else slice(target, target + 1)
            bought[part] = _spread(bought[part], change)
        else:
            subtotalled = False
            bought.append(_line(entry, _notes(rows, index, -1 if leading else 1)))
    return bought


def _adjustment(entry: TillRow) -> Decimal | None:
    if entry.role == "discount":
        return -abs(entry.amount.value)
    reversal = entry.amount.value < 0 and not nature(entry.text)
    return entry.amount.value if reversal or entry.role == "rounding" else None


def _notes(rows: Sequence[TillRow], index: int, step: int) -> str:
    notes = []
    while 0 <= (index := index + step) < len(rows) and not rows[index].amounts:
        notes.append(rows[index].text)
    return " ".join(notes)


def _line(entry: TillRow, notes: str) -> TextRow:
    text = f"{entry.text} {notes}"
    category = nature(text) or ("medicine" if has_authorisation(text) else None)
    # Two natures mean that a note may belong to the neighbouring line.
    own = nature(entry.text)
    clash = own is not None and own != category and category != "vet_medicine"
    unclear = category is None or clash or (category == "other" and has_authorisation(text))
    return TextRow(entry, category or "other", entry.amount.value, sure=not unclear)


def _spread(bought: Sequence[TextRow], change: Decimal) -> list[TextRow]:
    """Share a discount in proportion. Over a mixed basket that is only a guess at what the pharmacy did."""
    whole = sum(line.amount for line in bought) or Decimal(1)
    shares = [(change * line.amount / whole).quantize(CENT) for line in bought]
    shares[-1] += change - sum(shares)
    alike = len({line.category in _HEALTH or line.category for line in bought}) == 1
    return [
        replace(line, amount=line.amount + share, sure=line.sure and alike)
        for line, share in zip(bought, shares, strict=True)
    ]


KIND = Kind(
    name=PHARMACY,
    label=tr("Pharmacy receipt"),
    recognise=_recognise,
    extract=lambda source: each_document(source, _read),
    fields=FIELDS | specs("vet_deductible"),
    holder=HOLDER,
    revised=revised,
)
