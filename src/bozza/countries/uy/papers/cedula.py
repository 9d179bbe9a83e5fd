"""The cédula de identidad: the card with a chip, and the laminated one before it."""

import re
from collections.abc import Iterator, Sequence

from bozza.core.identifiers import valid_number
from bozza.core.reading import Field, Reading
from bozza.documents.identity.document import FIELDS, IdentityDocument, titled_card, zone_of
from bozza.documents.kind import FieldSpec, Kind
from bozza.documents.labelled.runs import each_paper
from bozza.documents.labelled.values import agreed, in_cells
from bozza.documents.labelled.words import any_of
from bozza.documents.layout import mentions
from bozza.documents.source import Page, Source
from bozza.i18n import tr

_NAME = "uy.cedula"
_FIELDS = {"cedula": FieldSpec(tr("Cédula number"), "cedula"), **FIELDS}
_TITLE = any_of(r"uruguay|identificacion civil|de identidad")
_NUMBER = re.compile(r"(?<![\d.,])(?:\d[.,]? ?)?\d{3}[.,]? ?\d{3} ?[-–] ?\d(?!\d)")


def _numbers(text: str) -> Iterator[tuple[str, int, int]]:
    return ((re.sub(r"\D", "", match[0]), *match.span()) for match in _NUMBER.finditer(text.replace("O", "0")))


def _recognise(source: Source) -> float:
    if zone := zone_of(source):
        return 0.9 * (zone.state == "URY" and zone.format != "TD3")
    face = titled_card(source, _TITLE)
    if not face or not mentions(face.text, "oriental del Uruguay", "nacional de identificación civil"):
        return 0.0
    return 0.9 if any(_numbers(face.text)) or "date_of_birth" in face.labelled else 0.0


def _read(pages: Sequence[Page]) -> Reading:
    card = IdentityDocument(pages)
    # The only number on the front is the holder's; the card's own is in the zone.
    card.fields.pop("document_number", None)
    if number := _number(card):
        card.fields["cedula"] = number
    return card.reading(_NAME, _FIELDS)


def _number(card: IdentityDocument) -> Field | None:
    """Its check digit misses some single errors, so it must also be legible or repeated in the zone."""
    printed = in_cells(card.face.cells, _numbers)
    valid = [each for each in printed if valid_number(each.value, "cedula")]
    for placed in card.zones:
        if coded := valid_number(placed.zone.optional.replace("O", "0").split("<")[0][:8].lstrip("0"), "cedula"):
            if valid and valid[0].value != coded:
                card.warnings.append("mrz_differs_from_print")
                return valid[0].field(sure=False)
            return placed.field(coded, sure=bool(valid) or placed.zone.whole)
    if printed and not valid:
        card.warnings.append("check_digit_failed")
        return printed[0].field(sure=False)
    return agreed(valid)


KIND = Kind(
    name=_NAME,
    label=tr("Uruguayan cédula"),
    recognise=_recognise,
    extract=lambda source: each_paper(source.pages, _read, "cedula"),
    fields=_FIELDS,
    holder=("cedula", "name"),
)
