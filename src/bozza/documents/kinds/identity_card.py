"""The identity card or residence permit of a country that has no reader of its own."""

from bozza.core.reading import Reading
from bozza.documents.identity.document import FIELDS, IdentityDocument, titled_card, zone_of
from bozza.documents.kind import Kind
from bozza.documents.labelled.runs import each_paper
from bozza.documents.labelled.words import any_of
from bozza.documents.source import Source
from bozza.i18n import tr

_NAME = "identity_card"
_TITLE = any_of(
    r"identity card|\bid card|carte (?:nationale )?d identite|documento (?:nacional )?de identidad|personalausweis",
    r"(?:cedula|carteira|bilhete) de identidad|cartao de cidadao|identiteitskaart|identitetskort|identitatskarte",
    r"residence permit|permesso di soggiorno",
)


def _recognise(source: Source) -> float:
    if zone := zone_of(source):
        return 0.69 * (zone.format != "TD3")
    face = titled_card(source, _TITLE)
    return 0.61 if face and face.dates and "date_of_birth" in face.labelled | set(face.by_order) else 0.0


def _extract(source: Source) -> list[Reading]:
    return each_paper(source.pages, lambda pages: IdentityDocument(pages).reading(_NAME, FIELDS), "date_of_birth")


KIND = Kind(
    name=_NAME,
    label=tr("Identity card"),
    recognise=_recognise,
    extract=_extract,
    fields=FIELDS,
    holder=("document_number", "name"),
)
