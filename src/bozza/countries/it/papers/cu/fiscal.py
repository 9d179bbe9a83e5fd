"""The filled fiscal boxes on one page of a CU."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from bozza.core.money import money_text
from bozza.core.reading import Box, Field
from bozza.countries.it.papers.boxed.entries import TICK, amount_in, codes_in, dates_in, is_tick, reads_true
from bozza.countries.it.papers.boxed.lettering import AMOUNT
from bozza.countries.it.papers.boxed.slots import Slot, fill_from_ink, overwritten, read_slots
from bozza.countries.it.papers.cu.boxes import BOXES, meanings
from bozza.countries.it.papers.cu.parts import OTHER_INCOME, Part, headings, part_at
from bozza.countries.it.papers.cu.placing import AGREES, NAMES, Placed, likeness, place
from bozza.documents.kind import FieldType
from bozza.documents.layout import Span
from bozza.documents.source import Page

# Below 100 every part has the same numbers. From 801 comes severance pay.
FIRST_OWN_NUMBER = 100
# The relatives' rows have been numbered from 601 and from 631, as have some amounts.
_FAMILY_ROWS = range(601, 641)
# Any ink in these is a tick.
_TICK_BOXES = (10, 444, 706)
_FIRST_LATER_ROW = 631
_FIRST_SEVERANCE_BOX = 800


class FilledBox(NamedTuple):
    """A fiscal box that holds a value.

    `field.sure` is about the characters, and `placed` about the box that they are in.
    """

    number: int
    field: Field
    placed: bool


@dataclass
class FiscalPage:
    """What was found on one page of a CU. `seen` holds the number of every fiscal box on the page, filled or not."""

    slots: list[Slot]
    entries: list[FilledBox] = field(default_factory=list)
    seen: set[int] = field(default_factory=set)
    family: Box | None = None
    unplaced: bool = False
    other_income: dict[Part, list[Slot]] = field(default_factory=dict)


def read_fiscal(page: Page) -> FiscalPage:
    found = FiscalPage(overwritten(page, read_slots(page)))
    fiscal = _fiscal_slots(page, found)
    for slot, placed in zip(fiscal, place(fiscal), strict=True):
        if placed:
            found.seen.add(placed.number)
            if placed.number in BOXES:
                fill_from_ink(page, slot, fiscal)
        if not slot.words or (placed and placed.number >= _FIRST_SEVERANCE_BOX):
            continue
        value = _value(page, slot.entry, placed.number) if placed else None
        if placed and value:
            if value.value.strip("0."):
                found.entries.append(FilledBox(placed.number, value, placed.sure))
        elif _has_money(slot) or _has_a_code(slot, placed):
            found.unplaced = True
    return found


def _has_money(slot: Slot) -> bool:
    return any(AMOUNT.fullmatch(word.text) and amount_in(word.text) for word in slot.words)


def _has_a_code(slot: Slot, placed: Placed | None) -> bool:
    known = placed.number in BOXES if placed else any(likeness(slot, number) >= NAMES for number in BOXES)
    return known and bool(re.search(r"[1-9?]", slot.entry.text))


def _fiscal_slots(page: Page, found: FiscalPage) -> list[Slot]:
    """Walk down the page. Headings lead out of the fiscal part, and a box that only it has leads back in."""
    titles = headings(page)
    fiscal: list[Slot] = []
    last_heading, part = None, None
    for slot in found.slots:
        heading = next((each for each in reversed(titles) if each.top <= slot.area.bottom), None)
        if heading != last_heading:
            last_heading, part = heading, part_at(titles, slot.area.bottom)
        part = _part_after(slot, part)
        if part is Part.FISCAL and not _restarts(slot, fiscal):
            fiscal.append(slot)
        elif part is Part.FAMILY:
            found.family = Box.around(
                [found.family or slot.area, slot.area._replace(left=0, right=page.width, bottom=slot.area.bottom + 10)]
            )
        elif part in OTHER_INCOME:
            found.other_income.setdefault(part, []).append(slot)
        elif part in (None, Part.FISCAL) and _has_money(slot) and slot.number:
            found.unplaced = True
    return fiscal


def _part_after(slot: Slot, part: Part | None) -> Part | None:
    number = slot.number or 0
    if part in (*OTHER_INCOME, Part.NOTES):
        return part
    if number in _FAMILY_ROWS and not _has_money(slot) and (part is Part.FAMILY or number >= _FIRST_LATER_ROW):
        return Part.FAMILY
    exact = slot.marker is not None and slot.marker.origin != "ocr"
    if number >= FIRST_OWN_NUMBER and (
        likeness(slot, number) >= AGREES or (exact and (number in BOXES or _has_money(slot)))
    ):
        return Part.FISCAL
    if part in (None, Part.PERSONAL) and _named_as_fiscal(slot):
        return Part.FISCAL
    return part


def _named_as_fiscal(slot: Slot) -> bool:
    if slot.number:
        return likeness(slot, slot.number) >= (AGREES if _has_money(slot) else NAMES)
    return _has_money(slot) and any(likeness(slot, number) >= NAMES for number in BOXES)


def _restarts(slot: Slot, before: list[Slot]) -> bool:
    """A low number after high ones belongs to another part, even if that part's heading went unseen."""
    low = slot.marker is not None and slot.marker.origin != "ocr" and (slot.number or 0) < FIRST_OWN_NUMBER
    after_high = any((other.number or 0) >= FIRST_OWN_NUMBER and other.area.left < slot.area.right for other in before)
    return low and after_high and likeness(slot, slot.number) < AGREES


def _value(page: Page, entry: Span, number: int) -> Field | None:
    """A box that has moved, or that is not in the table, is taken as it comes."""
    if number in _TICK_BOXES and entry.text == "?":
        return entry.field(page, TICK, sure=False)
    types = {box.type for box in meanings(number)}
    if (not types or "tax_code" in types) and (codes := codes_in(page, entry.words, firms=True)):
        return codes[0]
    if types == {"tax_code"}:
        return None
    if len(entry.words) > 1 and entry.words[0].text == str(number) and not entry.exact:
        entry = Span(entry.words[1:])
    return value_of(page, entry, types.pop() if len(types) == 1 else None)


def value_of(page: Page, entry: Span, expected: FieldType | None) -> Field | None:
    """What is in a box, which is sure only if it has the shape expected."""
    shape, text = _canonical(page, entry, expected)
    if text is None or ((shape == "date") != (expected == "date") and expected):
        return None
    fits = shape is not None and (expected in (None, shape) or (expected, shape) == ("code", "integer"))
    return entry.field(page, text, sure=fits and reads_true(page, entry.words))


def _canonical(page: Page, entry: Span, expected: FieldType | None) -> tuple[FieldType | None, str | None]:
    """The shape of an entry, unless it is malformed, and its value."""
    text = entry.text
    if expected != "money" and (dates := dates_in(page, entry)):
        return "date", dates[0].value
    if is_tick(text):
        return "code", TICK
    if expected not in ("money", "date") and re.fullmatch(r"\d( \d){0,3}|\d{1,4}", text):
        return "integer", str(int(text.replace(" ", "")))
    if expected != "date" and (amount := amount_in(text)) is not None:
        # A CU's amounts have cents. Without them a comma or some digits were lost, or this is no amount.
        return "money" if re.search(r"[., ]\d\d$", text) else None, money_text(amount)
    return "code", text if (expected == "code" or (entry.exact and not expected)) and re.fullmatch(
        r"[A-Z\d]{1,3}", text
    ) else None
