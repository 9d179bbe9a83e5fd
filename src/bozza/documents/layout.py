"""Page geometry: words into lines and phrases, labels, and what lies beside them.

Distances are in heights of the text, because a photo's points say nothing about the size of its paper.
"""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import Protocol

from rapidfuzz import fuzz
from rapidfuzz.distance import Levenshtein

from bozza.core.reading import Box, Field
from bozza.documents.labelled.words import bare_words, plain
from bozza.documents.source import Page, Source, Word

SURE_CONFIDENCE = 0.9

_LOOKALIKES = str.maketrans("01l", "oii")
_LETTERS_PER_ERROR = 8
_SHORT_LABEL = 6


def fold(text: str) -> str:
    """Lower-case letters and digits only: no accents, spaces or punctuation."""
    return "".join(bare_words(text))


@dataclass(frozen=True)
class Span:
    """Words in reading order: a line, a phrase or a label. Never empty."""

    words: tuple[Word, ...]

    @cached_property
    def text(self) -> str:
        return " ".join(word.text for word in self.words)

    @cached_property
    def box(self) -> Box:
        return Box.around(word.box for word in self.words)

    @property
    def exact(self) -> bool:
        return all(word.origin != "ocr" for word in self.words)

    @property
    def confidence(self) -> float:
        return min(word.confidence for word in self.words)

    def part(self, start: int, end: int) -> "Span":
        """The words that `text[start:end]` touches, for the box of a regular expression's match."""
        touched, position = [], 0
        for word in self.words:
            if position < end and start < position + len(word.text):
                touched.append(word)
            position += len(word.text) + 1
        return Span(tuple(touched))

    def field(self, page: Page, value: str | None = None, *, sure: bool | None = None) -> Field:
        """Unless told, it is sure when exact or when OCR was confident of every character."""
        return Field(
            value=self.text if value is None else value,
            sure=self.confidence >= SURE_CONFIDENCE if sure is None else sure,
            page=page.number,
            box=Box(*(round(edge, 1) for edge in self.box)),
        )


class _Spanned(Protocol):
    @property
    def span(self) -> Span: ...


class Wording:
    """Something on a page that is known by the words of its span."""

    @property
    def text(self: _Spanned) -> str:
        return self.span.text

    @cached_property
    def plain(self: _Spanned) -> str:
        return plain(self.span.text)


def same_row(one: Box, other: Box) -> bool:
    (_, top, _, bottom), (_, other_top, _, other_bottom) = one, other
    return min(bottom, other_bottom) - max(top, other_top) > 0.5 * min(bottom - top, other_bottom - other_top)


def lines(words: Iterable[Word]) -> tuple[Span, ...]:
    """Rows across the whole page, top to bottom."""
    return _lines(tuple(words))


@lru_cache(maxsize=32)
def _lines(words: tuple[Word, ...]) -> tuple[Span, ...]:
    # A row grows rightwards from its last word, so that it follows a curled receipt.
    rows: list[list[Word]] = []
    ends: list[Box] = []
    for word in sorted(words, key=lambda word: word.box.left):
        box = word.box
        _, top, _, bottom = box
        level = [index for index, end in enumerate(ends) if top < end.bottom and end.top < bottom]
        step, index = min(((_step(ends[index], box), index) for index in level), default=(math.inf, 0))
        if step < math.inf:
            rows[index].append(word)
            ends[index] = box
        else:
            rows.append([word])
            ends.append(box)
    rows.sort(key=lambda row: sum(word.box.middle_y for word in row) / len(row))
    return tuple(Span(tuple(row)) for row in rows)


def _step(last: Box, following: Box) -> float:
    """How badly a word continues a row; infinite if it cannot."""
    if not same_row(last, following):
        return math.inf
    small, large = sorted((last.height, following.height))
    if large > 3 * small or last.right - following.left > max(small, 0.5 * last.width):
        return math.inf
    return abs(last.middle_y - following.middle_y) + 0.02 * (following.left - last.right)


def phrases(words: Iterable[Word], gap: float = 1.0) -> list[Span]:
    """Lines cut wherever words lie more than `gap` text heights apart: the cells of a table, the labels of a form."""
    found = []
    for line in lines(words):
        run = [line.words[0]]
        for before, word in pairwise(line.words):
            if word.box.left - before.box.right > gap * min(word.box.height, before.box.height):
                found.append(Span(tuple(run)))
                run = []
            run.append(word)
        found.append(Span(tuple(run)))
    return found


def page_text(page: Page) -> str:
    return "\n".join(line.text for line in lines(page.words))


def source_text(source: Source) -> str:
    return "\n".join(map(page_text, source.pages))


@lru_cache(maxsize=4096)
def _skeleton(text: str) -> str:
    return fold(text).translate(_LOOKALIKES)


def _occurrences(label: str, text: str) -> list[tuple[int, int]]:
    """Where a text's skeleton holds a label, allowing one error in eight letters and none in its numbers."""
    wanted = _skeleton(label)
    errors = len(wanted) // _LETTERS_PER_ERROR
    exact = [match.span() for match in re.finditer(wanted, text)] if wanted and wanted in text else []
    if exact or not errors or len(text) < len(wanted) - errors:
        return exact
    near = fuzz.partial_ratio_alignment(wanted, text, score_cutoff=100 * (1 - errors / len(wanted)) - 1)
    if near is None:
        return []
    # The alignment is as long as the label, so a lost or added letter leaves its ends a little off.
    shifts = range(-errors, errors + 1)
    slices = [(max(near.dest_start + a, 0), min(near.dest_end + b, len(text))) for a in shifts for b in shifts]
    distance, _, start, end = min((Levenshtein.distance(wanted, text[a:b]), b - a, a, b) for a, b in slices)
    numbers_hold = all(_skeleton(number) in text[start:end] for number in re.findall(r"\d+", label))
    return [(start, end)] if distance <= errors and numbers_hold else []


def mentions(text: str, *labels: str) -> bool:
    """Whether any label occurs, ignoring case, accents, spaces, punctuation and small OCR errors.

    A label may match inside a word, so give short ones to `find`.
    """
    return any(_occurrences(label, _skeleton(text)) for label in labels)


def find(words: Iterable[Word], *labels: str) -> list[Span]:
    """Each place, top to bottom, where a line holds one of the labels, matched as by `mentions`.

    A label of under six letters must not be part of a longer word.
    """
    found: dict[Span, None] = {}
    for line in lines(words):
        letters = [_skeleton(word.text) for word in line.words]
        owners = [index for index, word in enumerate(letters) for _ in word]
        for label in labels:
            for start, end in _occurrences(label, "".join(letters)):
                span = Span(line.words[owners[start] : owners[end - 1] + 1])
                if len(fold(label)) >= _SHORT_LABEL or _is_whole(label, span.text):
                    found[span] = None
    return list(found)


def _is_whole(label: str, text: str) -> bool:
    """OCR often glues a value to its label, as in `IVA22%`."""
    return _skeleton(label) in (_skeleton(text), _skeleton(re.split(r"[\d:]", text, maxsplit=1)[0]))


def within(words: Iterable[Word], box: Box) -> list[Word]:
    """The words whose middle lies in the box."""
    return [
        word
        for word in words
        if box.left <= word.box.middle_x <= box.right and box.top <= word.box.middle_y <= box.bottom
    ]


def right_of(words: Iterable[Word], box: Box) -> list[Span]:
    """The phrases on the same row, nearest first."""
    beside = [word for word in words if word.box.middle_x > box.right and same_row(word.box, box)]
    return sorted(phrases(beside), key=lambda phrase: phrase.box.left)


def below(words: Iterable[Word], box: Box, reach: float = 3.0) -> list[Span]:
    """The phrases that start at most `reach` heights under the box and share some of its width, nearest first."""
    limit = box.bottom + reach * box.height
    under = [word for word in words if word.box.middle_y > box.bottom and word.box.top <= limit]
    return [phrase for phrase in phrases(under) if phrase.box.left < box.right and box.left < phrase.box.right]
