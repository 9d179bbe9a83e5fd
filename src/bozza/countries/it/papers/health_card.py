"""The tessera sanitaria, whose back is the European health insurance card."""

import re
from collections.abc import Sequence

from bozza.core.reading import Reading
from bozza.countries.it.papers.card_code import TAX_CODE, add_tax_code
from bozza.documents.identity.document import FIELDS, IdentityDocument, titled_card
from bozza.documents.kind import Kind
from bozza.documents.labelled.runs import each_paper
from bozza.documents.labelled.values import agreed, in_cells
from bozza.documents.labelled.words import any_of
from bozza.documents.source import Page, Source
from bozza.i18n import tr

_NAME = "it.health_card"
_FIELDS = {"tax_code": TAX_CODE} | {
    name: spec for name, spec in FIELDS.items() if name not in ("date_of_issue", "nationality", "issuing_state")
}
_TITLE = any_of(r"(?<!ma\s)tessera sanitaria|assicurazione malattia|carta (?:nazionale|regionale) dei servizi")
_NUMBER = re.compile(r"\b80380\d{15}\b")


def _recognise(source: Source) -> float:
    face = titled_card(source, _TITLE)
    return (
        0.87 if face and len(face.labelled & {"surname", "given_names", "date_of_birth", "date_of_expiry"}) > 1 else 0
    )


def _read(pages: Sequence[Page]) -> Reading:
    card = IdentityDocument(pages)
    card.fields.pop("document_number", None)
    numbers = in_cells(card.face.cells, lambda text: ((each[0], *each.span()) for each in _NUMBER.finditer(text)))
    if number := agreed(numbers):
        card.fields["document_number"] = number
    add_tax_code(card)
    return card.reading(_NAME, _FIELDS)


KIND = Kind(
    name=_NAME,
    label=tr("Italian health card"),
    recognise=_recognise,
    extract=lambda source: each_paper(source.pages, _read, "tax_code"),
    fields=_FIELDS,
    holder=("tax_code", "name"),
)
