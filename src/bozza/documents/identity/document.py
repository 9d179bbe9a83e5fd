"""An identity document: its print and its machine-readable zone, each checked against the other."""

from collections.abc import Sequence

from bozza.core.reading import Field, Reading
from bozza.documents.identity.face import Face, is_card_sized
from bozza.documents.identity.mrz import Zone, is_twin
from bozza.documents.identity.zones import zones_on
from bozza.documents.kind import FieldSpec
from bozza.documents.labelled.grid import Grid
from bozza.documents.labelled.words import Labels
from bozza.documents.layout import fold
from bozza.documents.source import Page, Source
from bozza.i18n import tr

FIELDS = {
    "name": FieldSpec(tr("Name", "document"), "text"),
    "surname": FieldSpec(tr("Surname"), "text"),
    "given_names": FieldSpec(tr("Given names"), "text"),
    "document_number": FieldSpec(tr("Document number"), "text"),
    "date_of_birth": FieldSpec(tr("Date of birth"), "date"),
    "date_of_issue": FieldSpec(tr("Date of issue"), "date"),
    "date_of_expiry": FieldSpec(tr("Date of expiry"), "date"),
    "gender": FieldSpec(tr("Gender"), "code"),
    "nationality": FieldSpec(tr("Nationality"), "code"),
    "issuing_state": FieldSpec(tr("Issuing state"), "code"),
}
_TITLE_WORDS = 12


def zone_of(source: Source) -> Zone | None:
    return next((placed.zone for placed in zones_on(source.pages)), None)


def titled_card(source: Source, title: Labels) -> Face | None:
    """The face of a small paper with this title, unless the title is part of a sentence."""
    if not source.pages or not all(map(is_card_sized, source.pages)):
        return None
    cells = Grid(source.pages).cells
    titled = any(title.search(cell.plain) and len(cell.span.words) <= _TITLE_WORDS for cell in cells)
    prose = sum(len(cell.span.words) for cell in cells if sum(w.text.islower() for w in cell.span.words) > 4)
    return Face(source.pages) if titled and 3 * prose < sum(len(page.words) for page in source.pages) else None


class IdentityDocument:
    """The reading of a passport or a card, while it is being put together.

    A country's reader adds to `fields` and `warnings`, then asks for the `reading`.
    """

    def __init__(self, pages: Sequence[Page]) -> None:
        self.face = Face(pages)
        self.zones = sorted(zones_on(pages, look_again=True), key=lambda placed: -placed.zone.checks)
        self.barcodes = [(page, barcode) for page in pages for barcode in page.barcodes]
        self.warnings: list[str] = []
        self.fields = self.face.fields()
        self.coded = self.zones[0].fields(self.face.text) if self.zones else {}
        if self.zones and not self.zones[0].zone.whole:
            self.warnings.append("mrz_check_failed")

    def reading(self, kind: str, specs: dict[str, FieldSpec]) -> Reading:
        fields = self.fields | {name: self._settled(name, field) for name, field in self.coded.items()}
        self._settle_century(fields)
        if "name" not in fields and (parts := [fields[n] for n in ("given_names", "surname") if n in fields]):
            sure = len(parts) == 2 and all(part.sure for part in parts)
            fields["name"] = parts[-1].model_copy(update={"value": " ".join(p.value for p in parts), "sure": sure})
        wanted = {name: fields[name] for name in specs if name in fields}
        reading = Reading(kind=kind, fields=wanted, warnings=tuple(dict.fromkeys(self.warnings)))
        holders = {placed.zone.number.value for placed in self.zones if placed.zone.number.holds}
        return reading.doubted("several_documents") if len(holders) > 1 else reading

    def _settled(self, name: str, coded: Field) -> Field:
        printed = self.fields.get(name)
        if printed is None:
            return coded
        if fold(printed.value) == fold(coded.value):
            # The print keeps the accents and hyphens of a name.
            return (printed if printed.sure else coded).model_copy(update={"sure": True})
        if name in ("surname", "given_names"):
            return printed if printed.sure else coded
        if printed.sure or (name == "document_number" and is_twin(printed.value, coded.value)):
            self.warnings.append("mrz_differs_from_print")
            return (coded if coded.sure else printed).doubted()
        return coded

    def _settle_century(self, fields: dict[str, Field]) -> None:
        """The zone has two digits of the year, and a centenarian's print has four."""
        born = self.coded.get("date_of_birth")
        for printed in self.face.dates:
            if born and printed.value[2:] == born.value[2:] and printed.value < born.value:
                fields["date_of_birth"] = printed.field(sure=False)
