"""Any receipt: its date and its total."""

from collections.abc import Sequence

from bozza.core.reading import Reading
from bozza.documents.kind import FieldSpec, Kind
from bozza.documents.labelled.dates import TIME, dates_on, issue_date
from bozza.documents.labelled.entries import entries
from bozza.documents.labelled.runs import each_document
from bozza.documents.labelled.total import find_total
from bozza.documents.labelled.words import any_of, plain
from bozza.documents.layout import source_text
from bozza.documents.source import Page, Source
from bozza.i18n import Text as Text
from bozza.i18n import tr

_NAME = "receipt"
_TITLE = any_of(
    r"receipt|invoice|cashier|thank you|\bbill\b|guest check|scontrino|documento commerciale|ricevuta (?:n|fisc)",
    r"beleg|quittung|\bbon\b|kassenbon|rechnung|vielen dank|\bticket\b|\brecibo|\bmerci\b|gracias|arrivederci",
)
# These have totals and payments too.
_OTHER_PAPER = any_of(
    r"bolletta|fornitura|busta paga|cedolino|retribuzione|estratto conto|preventivo|polizza|condomini|\birpef\b",
    r"pay slip|salary|statement of|account statement|quotation|kontoauszug",
)


def _recognise(source: Source) -> float:
    roles = {entry.role for entry in entries(source.pages) if entry.amounts}
    text = source_text(source)
    words = plain(text)
    totalled, paid = bool(roles & {"final", "total", "subtotal", "amount"}), bool(roles & {"tender", "change"})
    signs = totalled + paid + ("change" in roles) + bool(TIME.search(text)) + bool(_TITLE.search(words))
    return 0.55 if roles and signs >= (4 if _OTHER_PAPER.search(words) else 2) else 0.0


def _read(pages: Sequence[Page]) -> Reading:
    fields = {"date": issue_date(list(dates_on(pages))), "total": find_total(entries(pages))}
    return Reading(kind=_NAME, fields={name: field for name, field in fields.items() if field})


KIND = Kind(
    name=_NAME,
    label=tr("Receipt"),
    recognise=_recognise,
    extract=lambda source: each_document(source, _read),
    fields={
        "date": FieldSpec(tr("Date"), "date"),
        "total": FieldSpec(tr("Total"), "money"),
    },
)
