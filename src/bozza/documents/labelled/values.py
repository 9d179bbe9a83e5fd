"""A value where it is printed, the words that say what it is, and whether to trust it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from bozza.core.dates import find_dates
from bozza.core.reading import Field
from bozza.documents.labelled.again import Finder, is_undamaged, read_again
from bozza.documents.labelled.grid import Grid, Phrase, has_words
from bozza.documents.labelled.words import Labels, plain
from bozza.documents.layout import SURE_CONFIDENCE, Span, fold

_CONTEXT = 90
_SENTENCE_END = re.compile(r"(?<=[a-z\d)]{4})\. (?=[A-Z][a-z])")


@dataclass(frozen=True, eq=False)
class Printed:
    """A value found in a cell, with the words around it.

    `since` is where the value before it in the cell ends. `lead`, `heading` and `trail` are plain text.
    """

    value: str
    cell: Phrase
    start: int
    end: int
    since: int = 0

    @cached_property
    def span(self) -> Span:
        return self.cell.span.part(self.start, self.end)

    @property
    def spelling(self) -> str:
        return self.cell.text[self.start : self.end]

    @cached_property
    def _before(self) -> str:
        return _SENTENCE_END.split(self.cell.text[max(self.since, self.start - _CONTEXT) : self.start])[-1]

    @cached_property
    def label_cell(self) -> Phrase | None:
        if has_words(self.cell.text[: self.start]):
            return self.cell
        return next((cell for cell in self.cell.to_left if has_words(cell.text)), None)

    @property
    def lead(self) -> str:
        """The words before it in its sentence, or else the nearest words on its left."""
        if self.label_cell is self.cell:
            return plain(self._before)
        return self.label_cell.plain if self.label_cell else ""

    @property
    def adjacent(self) -> bool:
        """Whether no other number stands between it and its lead."""
        between = self.cell.to_left[: self.cell.column - self.label_cell.column - 1] if self.label_cell else []
        return self.label_cell is self.cell or not any(re.search(r"\d", cell.text) for cell in between)

    @cached_property
    def heading(self) -> str:
        """The words at the top of its column of numbers, on one line or two."""
        column = self.cell.above(self.span.box)
        first = next((cell for cell in column if _is_heading(cell)), None)
        if first is None or self.label_cell is self.cell:
            return ""
        second = next(column, None)
        wrapped = second and _is_heading(second) and second.touches(first, 0.35)
        return f"{second.plain} {first.plain}" if second and wrapped else first.plain

    @cached_property
    def caption(self) -> str:
        """The words right above it."""
        over = next(self.cell.above(self.span.box), None)
        return over.plain if over and over.touches(self.cell) else ""

    @property
    def trail(self) -> str:
        return plain(_SENTENCE_END.split(self.cell.text[self.end : self.end + 2 * _CONTEXT])[0])

    def is_labelled(self, label: Labels) -> bool:
        """Whether the label stands just before it or, failing words of its own, just above."""
        if self.adjacent and label.search(self.lead):
            return True
        return self.label_cell is not self.cell and bool(label.search(self.caption))

    @cached_property
    def legible(self) -> bool:
        """Exact, or read with confidence and read the same way a second time."""
        if self.span.exact:
            return True
        twice = self.span.confidence >= SURE_CONFIDENCE and fold(self.spelling) in fold(self.second_reading)
        return twice and is_undamaged(self.span, self.cell.page)

    @cached_property
    def second_reading(self) -> str:
        return read_again(self.span, self.cell.page) if self.cell.page else ""

    def field(self, value: str | None = None, *, sure: bool | None = None) -> Field:
        value, sure = value or self.value, self.legible if sure is None else sure
        return self.span.field(self.cell.page, value, sure=sure) if self.cell.page else Field(value=value, sure=sure)


def _is_heading(cell: Phrase) -> bool:
    return has_words(cell.text) and not find_dates(cell.text)


def in_cells(cells: Iterable[Phrase], finder: Finder) -> list[Printed]:
    """In reading order."""
    found = []
    for cell in cells:
        since = 0
        for value, start, end in finder(cell.text):
            found.append(Printed(value, cell, start, end, since))
            since = end
    return found


def agreed(candidates: Sequence[Printed], *, confirmed: bool = False) -> Field | None:
    """The first, which is sure if the others say the same and it is legible or something else confirms it."""
    if not candidates:
        return None
    alike = len({each.value for each in candidates}) == 1
    return candidates[0].field(sure=alike and (confirmed or any(each.legible for each in candidates)))


def after_label(grid: Grid, label: Labels) -> Iterator[list[tuple[Phrase, int]]]:
    """For each cell that starts with the label, the places where its value may start, the likeliest first."""
    for cell in grid.cells:
        if not label.match(cell.plain):
            continue
        ends = [word.end() for word in re.finditer(r"[^\W_]+", cell.text[:_CONTEXT])]
        end = max((end for end in ends if label.fullmatch(plain(cell.text[:end]))), default=None)
        if end is None:
            continue
        if has_words(cell.text[end:]):
            yield [(cell, end)]
            continue
        beside = [other for other in cell.to_right if other.plain][:1]
        under = next(cell.below(), None)
        yield [(other, 0) for other in beside + ([under] if under and under.touches(cell) else [])]


def present(**fields: Field | None) -> dict[str, Field]:
    return {name: field for name, field in fields.items() if field}
