"""The parts of a CU for self-employment and for short lets. Each payment is an item, with its own box numbers."""

from collections.abc import Iterator, Sequence

from bozza.core.reading import Field
from bozza.countries.it.papers.boxed.lettering import AMOUNT
from bozza.countries.it.papers.boxed.slots import Slot
from bozza.countries.it.papers.cu.fiscal import value_of
from bozza.countries.it.papers.cu.parts import Part
from bozza.documents.kind import FieldType
from bozza.documents.source import Page

_ITEMS = {Part.SELF_EMPLOYMENT: "self_employment", Part.SHORT_LETS: "short_let"}
# The boxes that are no amounts and matter: the cause of a payment; a let's year, days, and `not the owner`.
_CODES: dict[Part, dict[int, FieldType]] = {
    Part.SELF_EMPLOYMENT: {1: "code", 6: "code"},
    Part.SHORT_LETS: {4: "integer", 5: "integer", 21: "code"},
}
# The second let on a page has boxes 101 to 122, and so on.
_BOXES_TO_A_LET = 100


def payments(page: Page, part: Part, slots: Sequence[Slot]) -> Iterator[dict[str, Field]]:
    """An amount that could not be given to a box is `unplaced`."""
    rows: dict[int, dict[str, Field]] = {}
    paid: set[int] = set()
    for slot in (slot for slot in slots if slot.words):
        row, number = divmod(slot.number or 0, _BOXES_TO_A_LET) if part is Part.SHORT_LETS else (0, slot.number or 0)
        is_amount = any(AMOUNT.fullmatch(word.text) for word in slot.words)
        if not (is_amount or number in _CODES[part]):
            continue
        value = value_of(page, slot.entry, "money" if is_amount else _CODES[part][number])
        if value and not value.value.strip("0."):
            continue
        fields, name = rows.setdefault(row, {}), f"box_{number}"
        if value and number and name not in fields and is_amount != (number in _CODES[part]):
            # No label is at hand to back a scanned box number.
            fields[name] = value if slot.marker and slot.marker.origin != "ocr" else value.doubted()
        elif is_amount:
            fields["unplaced"] = slot.entry.field(page, sure=False)
        if is_amount:
            paid.add(row)
    for row in sorted(paid):
        yield {"item": Field(value=_ITEMS[part], sure=True), **rows[row]}
