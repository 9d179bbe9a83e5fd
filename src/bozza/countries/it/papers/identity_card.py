"""The carta d'identità: the electronic card (CIE) and the folded paper one."""

import re
from collections.abc import Iterator, Sequence

from bozza.core.reading import Reading
from bozza.countries.it.papers.card_code import TAX_CODE, add_tax_code
from bozza.documents.identity.document import FIELDS, IdentityDocument, titled_card, zone_of
from bozza.documents.kind import Kind
from bozza.documents.labelled.runs import each_paper
from bozza.documents.labelled.values import agreed, in_cells
from bozza.documents.labelled.words import any_of
from bozza.documents.layout import mentions
from bozza.documents.source import Page, Source
from bozza.i18n import tr

_NAME = "it.identity_card"
_FIELDS = {"tax_code": TAX_CODE, **FIELDS}
_TITLE = any_of(r"carta d(?:i)? identita|connotati|contrassegni salienti|padre e della madre")
# The electronic card, the paper one, and the first electronic one.
_NUMBER = re.compile(r"\b(?:[A-Z]{2} ?[\dOI]{5} ?[A-Z]{2}|[A-Z]{2} ?[\dOI]{7}|[\dOI]{7} ?[A-Z]{2})\b")
_DIGITS = str.maketrans("OI", "01")


def _numbers(text: str) -> Iterator[tuple[str, int, int]]:
    for match in _NUMBER.finditer(text):
        number = match[0].replace(" ", "")
        start = 0 if number[0].isdigit() else 2
        end = 9 if start and number[-1].isdigit() else 7
        yield number[:start] + number[start:end].translate(_DIGITS) + number[end:], *match.span()


def _recognise(source: Source) -> float:
    if zone := zone_of(source):
        return 0.9 * (zone.state == "ITA" and zone.format != "TD3" and any(_numbers(zone.number.value)))
    face = titled_card(source, _TITLE)
    if not face or not mentions(face.text, "repubblica italiana", "ministero dell'interno", "connotati", "comune di"):
        return 0.0
    return 0.88 if any(_numbers(face.text)) or {"surname", "date_of_birth"} <= face.labelled else 0.0


def _read(pages: Sequence[Page]) -> Reading:
    card = IdentityDocument(pages)
    card.fields.pop("document_number", None)
    if number := agreed(in_cells(card.face.cells, _numbers)):
        card.fields["document_number"] = number
    add_tax_code(card)
    return card.reading(_NAME, _FIELDS)


KIND = Kind(
    name=_NAME,
    label=tr("Italian identity card"),
    recognise=_recognise,
    extract=lambda source: each_paper(source.pages, _read, "document_number"),
    fields=_FIELDS,
    holder=("tax_code", "document_number", "name"),
)
