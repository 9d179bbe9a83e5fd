"""The data page of any country's passport."""

from bozza.core.reading import Reading
from bozza.documents.identity.document import FIELDS, IdentityDocument, titled_card, zone_of
from bozza.documents.kind import Kind
from bozza.documents.labelled.runs import each_paper
from bozza.documents.labelled.words import any_of
from bozza.documents.source import Source
from bozza.i18n import tr

_NAME = "passport"
_TITLE = any_of(r"\b(?:passport|passaporto|passeport|pasaporte|passaporte|reisepass)\b(?! n[or]?\b| num)")


def _recognise(source: Source) -> float:
    if zone := zone_of(source):
        return 0.69 * (zone.format == "TD3")
    face = titled_card(source, _TITLE)
    born = face and "date_of_birth" in face.labelled and len(face.labelled) >= 3
    return 0.6 if born or (face and len(face.by_order) == 3) else 0.0


def _extract(source: Source) -> list[Reading]:
    return each_paper(source.pages, lambda pages: IdentityDocument(pages).reading(_NAME, FIELDS), "date_of_birth")


KIND = Kind(
    name=_NAME,
    label=tr("Passport"),
    recognise=_recognise,
    extract=_extract,
    fields=FIELDS,
    holder=("document_number", "name"),
)
