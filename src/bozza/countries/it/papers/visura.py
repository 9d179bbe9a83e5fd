"""A visura catastale: the land registry's list of a person's buildings and land, or of one property's owners."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal

from bozza.core.money import money_text
from bozza.core.reading import Field, Reading
from bozza.countries.it.papers.boxed.entries import TICK, amount_in, codes_in
from bozza.countries.it.papers.boxed.fields import TAX_CODE
from bozza.documents.kind import FieldSpec, Kind
from bozza.documents.layout import Span, lines, mentions, source_text
from bozza.documents.source import Page, Source
from bozza.i18n import tr

NAME = "it.visura"

_Line = tuple[Page, Span]

_MONEY = r"(\d[\d.]*,\d\d)(?!\d)"
_CATEGORY = re.compile(r"\b([A-F]) ?/ ?0?(\d\d?)\b(?!/)")
_CADASTRAL = re.compile(rf"rendita[^\d]{{0,25}}{_MONEY}", re.IGNORECASE)
_IN_EURO = re.compile(rf"(?:euro|€) ?:? ?{_MONEY}", re.IGNORECASE)
_OF_LAND = {
    name: re.compile(rf"{word}[^\d]{{0,15}}{_MONEY}", re.IGNORECASE)
    for name, word in (("owners_income", "dominicale"), ("farming_income", "agrario"))
}
_TOWN = re.compile(r"codice(?: comune)?:? ?([A-M]\d{3})\b|\(([A-M]\d{3})\)", re.IGNORECASE)
_RIGHT = re.compile(r"(nuda propriet|propriet|usufrutto|abitazione)\D{0,30}?(\d+) ?/ ?([1-9]\d*)", re.IGNORECASE)
_SUMMARY = re.compile(r"\btotal[ei]\b|riepilogo", re.IGNORECASE)


def _recognise(source: Source) -> float:
    text = source_text(source)
    titled = re.search(r"\bvisura\b", "\n".join(text.splitlines()[:12]), re.IGNORECASE)
    return 0.9 if titled and mentions(text, "catasto", "catastal") and mentions(text, "rendita", "dominicale") else 0


def _extract(source: Source) -> list[Reading]:
    """Each property is an item, followed by an `owner` item for each holder listed after it."""
    text = [(page, line) for page in source.pages for line in lines(page.words)]
    items = list(_items(text))
    codes = [code for page, line in text for code in codes_in(page, line.words)]
    fields = {"tax_code": codes[0]} if codes else {}
    if mentions("\n".join(line.text for _, line in text[:12]), "visura storica"):
        fields["history"] = Field(value=TICK, sure=True)
    return [Reading(kind=NAME, fields=fields, items=tuple(items))]


def _items(text: Sequence[_Line]) -> Iterator[dict[str, Field]]:
    town: dict[str, Field] = {}
    of_land = False
    for index, (page, line) in enumerate(text):
        if found := _TOWN.search(line.text):
            town = {"town": line.part(*found.span()).field(page, (found[1] or found[2]).upper())}
        if re.search(r"catasto (?:dei )?(terreni|fabbricati)|dominicale", line.text, re.IGNORECASE):
            of_land = "fabbricati" not in line.text.lower()
        if _SUMMARY.search(line.text):
            continue
        if right := _RIGHT.search(line.text):
            yield _owner(text, index, right)
        elif unit := _building(text, index) or (_land(text, index) if of_land else None):
            yield unit | town


def _amount(page: Page, line: Span, found: re.Match[str]) -> Field:
    return line.part(*found.span(1)).field(page, money_text(amount_in(found[1]) or Decimal()))


def _building(text: Sequence[_Line], index: int) -> dict[str, Field] | None:
    """The income follows its label, or closes a table's row that has the category."""
    page, line = text[index]
    found = _CADASTRAL.search(line.text)
    if not found and _CATEGORY.search(line.text):
        found = _IN_EURO.search(line.text) or re.search(rf"{_MONEY}\D*$", line.text)
    if not found:
        return None
    unit = {"item": Field(value="building", sure=True), "cadastral_income": _amount(page, line, found)}
    for at, near in (text[index], *text[index + 1 : index + 2], *reversed(text[max(index - 3, 0) : index])):
        if category := _CATEGORY.search(near.text):
            return unit | {"category": near.part(*category.span()).field(at, category[1] + category[2])}
    return unit


def _land(text: Sequence[_Line], index: int) -> dict[str, Field] | None:
    page, line = text[index]
    item = {"item": Field(value="land", sure=True)}
    if owners := _OF_LAND["owners_income"].search(line.text):
        item["owners_income"] = _amount(page, line, owners)
        for at, near in text[index : index + 3]:
            if farming := _OF_LAND["farming_income"].search(near.text):
                return item | {"farming_income": _amount(at, near, farming)}
        return item
    in_a_row = list(_IN_EURO.finditer(line.text))
    if len(in_a_row) == len(_OF_LAND):
        return item | {name: _amount(page, line, found) for name, found in zip(_OF_LAND, in_a_row, strict=True)}
    return None


def _owner(text: Sequence[_Line], index: int, right: re.Match[str]) -> dict[str, Field]:
    """The holder's code is on the line of the right, or just above it."""
    page, line = text[index]
    share = (Decimal(100) * int(right[2]) / int(right[3])).quantize(Decimal("0.01")).normalize()
    span = line.part(*right.span())
    owner = {
        "item": Field(value="owner", sure=True),
        "right": span.field(page, "bare" if right[1].lower().startswith("nuda") else "full"),
        "share": span.field(page, f"{share:f}"),
    }
    above = reversed(text[max(index - 3, 0) : index + 1])
    return owner | next(({"tax_code": code} for at, near in above for code in codes_in(at, near.words)), {})


KIND = Kind(
    name=NAME,
    label=tr("Land registry extract"),
    recognise=_recognise,
    extract=_extract,
    fields={"tax_code": TAX_CODE, "history": FieldSpec(tr("With past states"), "code")},
    holder=("tax_code",),
)
