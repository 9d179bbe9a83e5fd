"""The list of health costs that a citizen downloads from Sistema Tessera Sanitaria."""

import re
from collections import defaultdict
from decimal import Decimal
from itertools import accumulate

from bozza.core.money import money_text
from bozza.core.reading import Field, Reading
from bozza.countries.it.papers.expense_fields import specs
from bozza.countries.it.papers.ts_export.columns import expense_type, type_code
from bozza.countries.it.papers.ts_export.listings import Listing, has_payments, listings, read
from bozza.countries.it.papers.ts_export.rows import Item
from bozza.documents.kind import RESEMBLES, FieldSpec, Kind
from bozza.documents.layout import mentions, source_text
from bozza.documents.source import Source
from bozza.i18n import tr

_NAME = "it.ts_export"
_OWN_WORDS = ("tessera sanitaria", "sistema ts", "erogatore", "documenti di spesa", "tracciato")
_SAMPLE_ROWS = 50


def _recognise(source: Source) -> float:
    if any(_is_of_health_costs(listing) for table in source.tables for listing in listings(table)):
        return 0.9
    # A print of the list, or a table with headings that mean nothing to us.
    text = " ".join(cell for table in source.tables for row in table.rows[:_SAMPLE_ROWS] for cell in row)
    listed = mentions(text or source_text(source), "erogatore", "documenti di spesa")
    coded = re.search(r"\b(?:FC|SR|TK)\b", text)
    return RESEMBLES * bool(listed or coded or mentions(text, *_OWN_WORDS[:2], "spese sanitarie", "farmacia"))


def _is_of_health_costs(listing: Listing) -> bool:
    """Someone's own list of health costs has neither the codes nor the issuers' VAT numbers."""
    official = "issuer_vat" in listing.columns or {"issuer_name", "type"} <= listing.columns.keys()
    typed = sum(any(map(expense_type if official else type_code, row)) for row in listing.rows)
    titled = mentions(listing.title, *_OWN_WORDS) or (official and mentions(listing.title, "spese sanitarie"))
    return titled or has_payments(listing) or 2 * typed > sum(map(any, listing.rows))


def _extract(source: Source) -> list[Reading]:
    found = [read(listing) for table in source.tables for listing in listings(table)]
    items = [item for each in found for item in each.items]
    amounts = [Decimal(item["amount"].value) for item in items]
    sums = [stated for each in found for stated in each.totals]
    agrees = all(_can_be_summed(stated, amounts) for stated in set(sums) - _group_sums(items))
    agrees = agrees and all(each.whole for each in found)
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


KIND = Kind(
    name=_NAME,
    label=tr("Sistema TS export"),
    recognise=_recognise,
    extract=_extract,
    fields={**specs("tax_code", "total"), "rows": FieldSpec(tr("Rows"), "integer")},
    holder=("tax_code",),
)
