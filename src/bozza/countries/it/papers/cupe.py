"""The CUPE: a company's certificate of the profits that it paid to a shareholder or an associate."""

import re

from bozza.core.reading import Field, Reading
from bozza.countries.it.papers.boxed.copies import once
from bozza.countries.it.papers.boxed.entries import codes_in
from bozza.countries.it.papers.boxed.fields import TAX_CODE, TAXPAYER
from bozza.countries.it.papers.boxed.lettering import AMOUNT
from bozza.countries.it.papers.boxed.slots import read_slots
from bozza.countries.it.papers.cu.fiscal import value_of
from bozza.documents.kind import FieldSpec, Kind
from bozza.documents.layout import lines, mentions, page_text, source_text
from bozza.documents.source import Page, Source
from bozza.i18n import tr

NAME = "it.cupe"

_YEAR = re.compile(r"(?:corrisposti nell.anno|anno d.imposta|\banno)\W*(20\d\d)", re.IGNORECASE)
_BOXES = range(25, 47)


def _recognise(source: Source) -> float:
    head = "\n".join(source_text(source).splitlines()[:8])
    titled = mentions(head, "certificazione relativa agli utili", "certificazione degli utili") or re.search(
        r"\bCUPE\b", head
    )
    return 0.96 if titled and mentions(source_text(source), "proventi", "dividend") else 0


def _extract(source: Source) -> list[Reading]:
    return once(reading for page in source.pages if (reading := _read(page)))


def _read(page: Page) -> Reading | None:
    """One page is one certificate. The payer comes first, and the recipient is the last person named."""
    people = codes_in(page, page.words)
    firms = [code for code in codes_in(page, page.words, firms=True) if code.value.isdigit()]
    years = ((line, _YEAR.search(line.text)) for line in lines(page.words))
    named = {
        "tax_code": people[-1].model_copy(update={"sure": people[-1].sure and len(people) == 1}) if people else None,
        "payer_tax_code": next(iter(firms), None),
        "tax_year": next((line.part(*found.span(1)).field(page, found[1]) for line, found in years if found), None),
    }
    boxes: dict[str, Field] = {}
    unplaced = False
    for slot in read_slots(page):
        value = value_of(page, slot.entry, "money") if any(AMOUNT.fullmatch(w.text) for w in slot.words) else None
        if value and value.value.strip("0.") and slot.marker and slot.number in _BOXES:
            boxes[f"box_{slot.number}"] = value.doubted() if slot.marker.origin == "ocr" else value
        elif value and value.value.strip("0."):
            unplaced = True
    if not (boxes or unplaced or (people and mentions(page_text(page), "proventi"))):
        return None
    fields = {name: field for name, field in named.items() if field} | boxes
    return Reading(kind=NAME, fields=fields, warnings=("cu_unplaced_value",) * unplaced, pages=(page.number,))


_BOX = tr("Box {box}")

KIND = Kind(
    name=NAME,
    label=tr("Certificate of profits (CUPE)"),
    recognise=_recognise,
    extract=_extract,
    fields={
        "tax_code": TAX_CODE,
        "tax_year": TAXPAYER["tax_year"],
        "payer_tax_code": FieldSpec(tr("Payer's codice fiscale"), "tax_code"),
        **{f"box_{box}": FieldSpec(_BOX.format(box=box), "money") for box in _BOXES},
    },
    holder=("tax_code",),
)
