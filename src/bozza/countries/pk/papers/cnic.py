"""NADRA's identity cards: the smart card, the NICOP, and the older card, which is in Urdu but for its digits."""

import re
from collections.abc import Sequence

from rapidfuzz.distance import Levenshtein

from bozza.core.reading import Field, Reading
from bozza.countries.pk.numbers import cnic_in_barcode, cnics
from bozza.countries.pk.papers.fields import specs
from bozza.countries.pk.papers.holder import confirmed_cnic, unconfirmed
from bozza.documents.identity.document import IdentityDocument, zone_of
from bozza.documents.identity.face import Face, is_card_sized
from bozza.documents.kind import Kind
from bozza.documents.labelled.runs import each_paper
from bozza.documents.labelled.values import in_cells, present
from bozza.documents.layout import SURE_CONFIDENCE, mentions, page_text
from bozza.documents.source import Page, Source
from bozza.i18n import tr

_NAME = "pk.cnic"
_FIELDS = specs(
    "cnic", "name", "father_name", "relation", "gender", "country_of_stay", "date_of_birth", "date_of_issue",
    "date_of_expiry", "lifetime",
)  # fmt: skip
_TITLES = ("National Identity Card", "Pakistan Origin Card", "Registrar General of Pakistan", "Country of Stay")
_MOST_WORDS = 110
_STRAY_WORDS = 4


def _recognise(source: Source) -> float:
    if zone := zone_of(source):
        return 0.9 * (zone.state == "PAK" and zone.format != "TD3")
    if not source.pages or len((page := source.pages[0]).words) > _MOST_WORDS:
        return 0.0
    text = page_text(page)
    printed = [text[start:end] for _, start, end in cnics(text)]
    if page.words and not is_card_sized(page):
        return 0.0
    if mentions(text, *_TITLES, "Identity Number") and (printed or mentions(text, "Pakistan")):
        labelled = len(Face([page]).labelled) >= 3 or mentions(text, "Registrar General")
        if labelled or (printed and len(page.words) < 25):
            return 0.9
    english = [
        word for word in page.words if word.confidence >= SURE_CONFIDENCE and re.search(r"[a-zA-Z]{4}", word.text)
    ]
    coded = any(cnic_in_barcode(barcode.text) for barcode in page.barcodes if barcode.format == "PDF417")
    hyphenated = any("-" in number for number in printed)
    return 0.72 if (hyphenated or coded) and len(english) <= _STRAY_WORDS else 0.0


def _read(pages: Sequence[Page]) -> Reading:
    card = IdentityDocument(pages)
    relation = "husband" if "husband" in card.face.labelled else "father"
    father = card.face.name(relation)
    card.fields |= present(
        cnic=_number(card),
        name=card.face.name("name"),
        father_name=father,
        relation=father and father.model_copy(update={"value": relation}),
        country_of_stay=card.face.name("country_of_stay"),
    )
    for cell in card.face.cells:
        if cell.page and mentions(cell.text, "Lifetime"):
            card.fields["lifetime"] = cell.span.field(cell.page, "yes")
            card.fields.pop("date_of_expiry", None)
    _compare_gender(card)
    card.warnings += unconfirmed(card.fields)
    return card.reading(_NAME, _FIELDS)


def _number(card: IdentityDocument) -> Field | None:
    printed = in_cells(card.face.cells, cnics)
    field = confirmed_cnic(printed)
    whole = [placed.zone.optional.replace("O", "0") for placed in card.zones if placed.zone.whole]
    codes = [barcode.text.replace("-", "") for _, barcode in card.barcodes] + whole
    for each in printed:
        rivals = any(Levenshtein.distance(each.value, other.value) > 2 for other in printed)
        if any(each.value in code for code in codes):
            return each.field(sure=not rivals)
    # Where a code keeps the number is not published, so a code without the print is not enough.
    for page, barcode in card.barcodes:
        if number := cnic_in_barcode(barcode.text):
            if field:
                card.warnings.append("barcode_differs_from_print")
            if field and Levenshtein.distance(field.value, number) > 2:
                return field.doubted()
            return Field(value=number, sure=False, page=page.number, box=barcode.box)
    in_zone = (placed.field(n, sure=False) for placed in card.zones for n, _, _ in cnics(placed.zone.optional))
    return field or next(in_zone, None)


def _compare_gender(card: IdentityDocument) -> None:
    """The last digit is odd for men and even for women."""
    if not (number := card.fields.get("cnic")):
        return
    implied = "M" if int(number.value[-1]) % 2 else "F"
    gender = card.fields.setdefault("gender", number.model_copy(update={"value": implied, "sure": False}))
    if gender.value == implied and gender.box != number.box:
        card.fields["gender"] = gender.model_copy(update={"sure": True})
    elif gender.value not in (implied, "X"):
        card.warnings.append("gender_differs_from_cnic")
        card.fields |= {"cnic": number.doubted(), "gender": gender.doubted()}


KIND = Kind(
    name=_NAME,
    label=tr("Pakistani identity card (CNIC)"),
    recognise=_recognise,
    extract=lambda source: each_paper(source.pages, _read, "cnic"),
    fields=_FIELDS,
    holder=("cnic", "name"),
)
