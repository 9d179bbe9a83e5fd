"""The filled cells on one page of a 730, under their names on the form."""

import re
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from bozza.core.reading import Field
from bozza.countries.it.form730.cells import column, groups, is_cell, locate
from bozza.countries.it.papers.boxed.entries import TICK, amount_in, codes_in, dates_in, is_tick, reads_true
from bozza.countries.it.papers.boxed.lettering import AMOUNT
from bozza.countries.it.papers.boxed.slots import Slot, fill_from_ink, read_slots
from bozza.countries.it.papers.form730.wording import LABELS
from bozza.documents.layout import Span, phrases, same_row
from bozza.documents.source import Page, Word

ROW_NAME = r"[A-GILMTW][1-9]\d?(?:\.\d\d?)?"

_MONEY = re.compile(rf"{AMOUNT.pattern}|\d{{1,3}}(?:\.\d{{3}})+")
_PRINTED_CENTS = re.compile(r"[.,]?[0Oo]{2}")
# In points: how far a row's name can be from a line of its boxes, and a row from the one that numbers its columns.
_ROW_REACH = 32
_TABLE_REACH = 220
_MOST_COLUMNS = 30
_AGREES, _NAMES = 60, 80


class Filled(NamedTuple):
    """A value on a printed 730, with its cell's name.

    `name` is None for an amount that could not be given to a cell.
    """

    name: str | None
    field: Field


def with_whole_amounts(page: Page) -> Page:
    """Join each amount to the `,00` that the form pre-prints after it, and drop those of empty cells."""
    cents = [word for word in page.words if _PRINTED_CENTS.fullmatch(word.text)]
    words = [_row_name_in_capitals(word) for word in page.words if word not in cents]
    for end in cents:
        run: list[Word] = []
        while before := _digits_before(run[0] if run else end, words, gap=0.8 if run else 1.2):
            words.remove(before)
            run.insert(0, before)
        if run:
            text = "".join(word.text for word in run).rstrip(",")
            words.append(
                run[-1]._replace(text=f"{text},00", box=Span(tuple(run)).box, confidence=Span(tuple(run)).confidence)
            )
    return page.model_copy(update={"words": tuple(words)})


def _row_name_in_capitals(word: Word) -> Word:
    return (
        word._replace(text=word.text.upper()) if word.origin == "ocr" and re.fullmatch(r"c\d\d?", word.text) else word
    )


def _digits_before(word: Word, words: Sequence[Word], gap: float) -> Word | None:
    for other in words:
        near = -0.3 < (word.box.left - other.box.right) / other.box.height < gap and same_row(other.box, word.box)
        if near and other.box.height > 0.75 * word.box.height and re.fullmatch(r"[-−]|[-−]?\d[\d.]*,?", other.text):
            return other
    return None


def read_cells(page: Page) -> Iterator[Filled]:
    slots = read_slots(page, ROW_NAME)
    rows = [slot for slot in slots if slot.marker and not slot.number]
    for slot in slots:
        row = _row_of(slot, rows)
        if row and slot.number and _type_of(f"{row}.{slot.number}") not in (None, "money"):
            fill_from_ink(page, slot, slots)
        for entry in phrases(slot.words, gap=2):
            value = _value(page, entry)
            name, placed = _name(slot, entry, row, slots) if row and value else (None, False)
            if value and (name or (rows and _MONEY.fullmatch(entry.text))):
                yield Filled(name, entry.field(page, value.value, sure=placed and value.sure))
            elif row and slot.number and entry.text == "?":
                yield Filled(None, entry.field(page))


def _type_of(cell: str) -> str | None:
    return column(cell).type if is_cell(cell) else None


def lacks_a_code(cells: Collection[str]) -> bool:
    """Whether a row has an amount without a column that it always has, as when OCR skips a lone digit."""
    places = {place for cell in cells if _type_of(cell) == "money" and (place := locate(cell))}
    return any(
        f"{place.row}.{needed}" not in cells
        for place in places
        if place.group in groups()
        for needed in groups()[place.group].required
    )


def _row_of(slot: Slot, rows: Sequence[Slot]) -> str | None:
    """The nearest name on the left. A row of two lines may have its name between them."""

    def distance(row: Slot) -> tuple[float, float]:
        apart = abs(row.area.middle_y - slot.area.middle_y)
        return (0 if apart < 1.2 * max(row.area.height, slot.area.height) else apart), -row.area.left

    on_the_left = [row for row in rows if row.area.left <= slot.area.left and distance(row)[0] < _ROW_REACH]
    nearest = min(on_the_left, key=distance, default=None)
    return nearest.marker.text if nearest and nearest.marker else None


def _name(slot: Slot, entry: Span, row: str, slots: Sequence[Slot]) -> tuple[str | None, bool]:
    """The cell, and whether that is certain."""
    place = locate(row)
    columns = groups()[place.group].columns if place and place.group in groups() else {}
    for_money = [number for number, each in columns.items() if each.type == "money"]
    is_amount = bool(AMOUNT.fullmatch(entry.text))
    if "." in row or ("" in columns and (is_amount or (entry.exact and not slot.number))):
        return row, True
    if slot.marker and slot.number:
        if slot.number > _MOST_COLUMNS:
            return None, False
        name = f"{row}.{slot.number}"
        labelled = name in LABELS and slot.label.likeness(LABELS[name]) >= _AGREES
        return name, slot.marker.origin != "ocr" or labelled or (is_amount and for_money == [str(slot.number)])
    named = [
        name for name, label in LABELS.items() if name.startswith(f"{row}.") and slot.label.likeness(label) >= _NAMES
    ]
    if named:
        return max(named, key=lambda name: slot.label.likeness(LABELS[name])), len(
            {LABELS[name] for name in named}
        ) == len(named)
    if above := _column_above(entry, row, slots):
        return f"{row}.{above.text}", above.origin != "ocr"
    return (f"{row}.{for_money[0]}", True) if is_amount and len(for_money) == 1 else (None, False)


def _column_above(entry: Span, row: str, slots: Sequence[Slot]) -> Word | None:
    """Of a table of like rows, only the first has its columns numbered."""
    rows = [slot for slot in slots if slot.marker and not slot.number]
    for slot in reversed(slots):
        over = (
            slot.area.left <= entry.box.middle_x < slot.area.right and 0 < entry.box.top - slot.area.top < _TABLE_REACH
        )
        if over and slot.number and _group(_row_of(slot, rows)) == _group(row):
            return slot.marker
    return None


def _group(row: str | None) -> str | None:
    place = locate(row or "")
    return place.group if place else None


def _value(page: Page, entry: Span) -> Field | None:
    if found := codes_in(page, entry.words, firms=True) or dates_in(page, entry):
        return found[0]
    text = TICK if is_tick(entry.text) else number_in(entry.text)
    if text is None and re.fullmatch(r"[A-Z]\d{3}|[A-Z]", entry.text):
        text = entry.text
    return entry.field(page, text, sure=reads_true(page, entry.words)) if text and text != "0" else None


def number_in(text: str) -> str | None:
    """Whole euros have no decimals; a share may."""
    amount = amount_in(re.sub(r"(?<=^\d) (?=\d( \d)*$)|(?<=\d \d) (?=\d)|%", "", text))
    return None if amount is None else f"{amount.normalize():f}"
