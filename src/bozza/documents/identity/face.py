"""What is printed on a card for people to read."""

import re
from collections.abc import Iterator, Sequence
from datetime import date
from functools import cached_property, lru_cache
from itertools import islice, takewhile

from bozza.core.dates import MONTHS
from bozza.core.reading import Field
from bozza.documents.identity import labels
from bozza.documents.labelled.dates import dates
from bozza.documents.labelled.grid import Grid, Phrase
from bozza.documents.labelled.names import name_at, name_field
from bozza.documents.labelled.values import Printed, agreed, in_cells, present
from bozza.documents.layout import fold
from bozza.documents.source import Page

_DATES = ("date_of_birth", "date_of_issue", "date_of_expiry")
_MOST_WORDS = 220
_LONGEST_VALIDITY = 15
_MONEY = re.compile(r"(?<![\d.,])\d+[.,]\d\d(?![\d.,/-])|€|\b(?:Rs|PKR)\b")
_TWO_MONTHS = re.compile(r"(?<![a-z])([a-z]{3,4}) ?/ ?([a-z]{3,4})(?![a-z])", re.IGNORECASE)
_NUMBER = re.compile(r"\b(?=(?:[A-Z]*\d){5})[A-Z\d]{7,12}\b")


# Each kind of card asks this in turn.
@lru_cache(maxsize=1)
def is_card_sized(page: Page) -> bool:
    """Letters, forms and receipts mention cards too, but have more words, or prices."""
    return 0 < len(page.words) <= _MOST_WORDS and sum(bool(_MONEY.search(word.text)) for word in page.words) < 2


def card_dates(text: str) -> Iterator[tuple[str, int, int]]:
    """Also `12 AUG/AOUT 74`, `01 01 1980` and `01,01.1980`. The text keeps its length, so that positions hold."""
    dotted = re.sub(r"\b(\d\d)[ ,](\d\d)[ .,](?=(?:19|20)\d\d\b)", r"\1.\2.", text)
    for pair in _TWO_MONTHS.finditer(text):
        month = next((each for each in pair.groups()[::-1] if each.lower() in MONTHS), "")
        day, year = re.search(r"\d\d? ?$", text[: pair.start()]), re.match(r" ?\d{2,4}", text[pair.end() :])
        if month and day and year:
            for value, _, _ in dates(f"{day[0]} {month} {year[0]}"):
                yield value, day.start(), pair.end() + year.end()
    yield from dates(dotted)


class Face:
    """Finds names, dates and numbers by the labels printed on a card."""

    def __init__(self, pages: Sequence[Page]) -> None:
        self.sheet = Grid(pages, paragraphs=False)
        self.cells = [cell for cell in self.sheet.cells if not re.search(r"<.*<|\w{27}", cell.text)]
        self.text = "\n".join(cell.text for cell in self.cells)

    @cached_property
    def labels(self) -> dict[Phrase, tuple[str, int]]:
        return {cell: label for cell in self.cells if (label := labels.split(cell.text))}

    @property
    def labelled(self) -> set[str]:
        return {name for name, _ in self.labels.values()} - {"other"}

    @cached_property
    def dates(self) -> list[Printed]:
        return in_cells(self.cells, card_dates)

    @cached_property
    def by_order(self) -> dict[str, str]:
        """What the dates would be if there were no labels."""
        values = sorted({each.value for each in self.dates})
        if len(values) == 2:
            born = int(values[1][:4]) - int(values[0][:4]) > _LONGEST_VALIDITY
            return {_DATES[0]: values[0]} if born else dict(zip(_DATES[1:], values, strict=True))
        return dict(zip(_DATES, values, strict=True)) if len(values) == len(_DATES) else {}

    def fields(self) -> dict[str, Field]:
        names = {name: self.name(name) for name in ("surname", "given_names")}
        return present(**names, **self._dates(), gender=self._gender(), document_number=self._number())

    def name(self, label: str) -> Field | None:
        for places in self._places(label):
            if names := [found for cell, start in places if (found := name_at(cell, start))]:
                if more := self._next_line(names[0].cell):
                    return names[0].field(f"{names[0].value} {more.value}", sure=False)
                # With words both under the label and beside it, one of them is a label that we do not know.
                return name_field(names[0]) if len(names) == 1 else names[0].field(sure=False)
        return None

    def _next_line(self, cell: Phrase) -> Printed | None:
        """A second surname, or the rest of a long name."""
        following = next(cell.below(), None)
        if not following or not following.touches(cell, 0.6) or following.span.confidence < 0.8:
            return None
        return None if any(each in self.labels for each in (following, *following.to_left)) else name_at(following, 0)

    def _places(self, label: str) -> Iterator[list[tuple[Phrase, int]]]:
        """Where the value of each such label may start: in its cell, beside it, or under it and its translation."""
        for cell, (name, end) in self.labels.items():
            if name != label:
                continue
            if fold(cell.text[end:]):
                yield [(cell, end)]
                continue
            column = (other for other in islice(cell.below(), 2) if self.labels.get(other, ("",))[0] != label)
            under = [other for other in islice(column, 1) if other.touches(cell) and other not in self.labels]
            beside = list(takewhile(lambda other: other not in self.labels, cell.to_right[:1]))
            if beside and cell.text.endswith(":"):
                under = []
            aligned = under and abs(under[0].span.box.left - cell.span.box.left) < 2 * cell.span.box.height
            yield [(other, 0) for other in (under + beside if aligned else beside + under)]

    def _label_of(self, found: Printed) -> str | None:
        column = (cell for cell in islice(found.cell.above(found.span.box), 1) if cell.touches(found.cell))
        own = labels.split(found.cell.text[found.since : found.start].strip())
        near = [own, *map(self.labels.get, (*found.cell.to_left[:1], *column))]
        if found.cell.to_left[:1] and re.search(r"\d", found.cell.to_left[0].text[2:]):
            del near[1]
        return next((label[0] for label in near if label and label[0] in _DATES), None)

    def _dates(self) -> dict[str, Field | None]:
        """By their labels, and by their order: birth, issue, expiry. Where both agree, either may be hard to read."""
        by_label = {name: [each for each in self.dates if self._label_of(each) == name] for name in _DATES}
        by_order = self.by_order
        complete = len(by_order) == len(_DATES)
        taken = {each.value for found in by_label.values() for each in found}
        fields: dict[str, Field | None] = {}
        for name, found in by_label.items():
            if field := agreed(found):
                fields[name] = field if not complete or by_order[name] == field.value else field.doubted()
            elif by_order.get(name) not in (None, *taken):
                field = agreed([each for each in self.dates if each.value == by_order[name]])
                fields[name] = field if field is None or (complete and taken) else field.doubted()
        if (born := fields.get("date_of_birth")) and born.value > date.today().isoformat():
            fields["date_of_birth"] = born.model_copy(update={"value": f"19{born.value[2:]}", "sure": False})
        return fields

    def _gender(self) -> Field | None:
        for places in self._places("gender"):
            for cell, start in places:
                if match := re.match(r"\W*(M|F|X)(?:ale|emale)?\b", cell.text[start:], re.IGNORECASE):
                    found = Printed(match[1].upper(), cell, start + match.start(1), start + match.end())
                    return found.field(sure=found.span.confidence >= 0.9)
        return None

    def _number(self) -> Field | None:
        for places in self._places("document_number"):
            for cell, start in places:
                if match := _NUMBER.search(cell.text, start):
                    found = Printed(match[0], cell, *match.span())
                    # Without a check digit or a known shape, nothing tells O from 0.
                    clear = not re.search("[OI]|[A-Z][01]|^[01][A-Z]", match[0])
                    return found.field(sure=found.span.exact or (clear and found.legible))
        loose = in_cells(self.cells, lambda text: ((match[0], *match.span()) for match in _NUMBER.finditer(text)))
        likeliest = min(loose, key=lambda each: (abs(len(each.value) - 9), each.value.isdigit()), default=None)
        return likeliest.field(sure=False) if likeliest else None
