"""Telling the small numbers that name a form's boxes from the figures that fill them."""

import re
from collections.abc import Sequence
from statistics import median

from bozza.core.reading import Box
from bozza.countries.it.papers.boxed.lettering import AMOUNT, overlap
from bozza.documents.layout import Span, same_row
from bozza.documents.source import Page, Word

NUMBER = r"[(\[]?(?:[1-9]\d{0,2}|0(?!00)\d\d)[.)\]]?:?"
_NUMBER = re.compile(NUMBER)
_CAPTION_WORD = re.compile(r"punto|p\.|col\.?|colonna|rigo|casella", re.IGNORECASE)
# How far apart, in points, the numbers of neighbouring boxes can be.
_WIDEST_BOX = 300
# Under this, a form numbers no boxes, and its few numbers are entries.
_FEWEST_NUMBERS_TO_A_LABEL = 0.4


def is_scanned(page: Page) -> bool:
    """Whether the form's own print came from OCR. What was filled in may still be exact."""
    return 2 * sum(word.origin == "ocr" for word in page.words) > len(page.words)


def without_caption_words(page: Page) -> Page:
    """`Punto 21 Ritenute` is `21 Ritenute`, but `nel punto 1` is part of a label."""

    def opens_a_line(word: Word) -> bool:
        return not any(
            other.text.isalpha() and 0 < word.box.left - other.box.right < word.box.height
            for other in page.words
            if same_row(other.box, word.box)
        )

    dropped = {
        word
        for word in page.words
        if _CAPTION_WORD.fullmatch(word.text) and word.text != "punto" and opens_a_line(word)
    }
    return page.model_copy(update={"words": tuple(word for word in page.words if word not in dropped)})


def by_their_ink(page: Page, figures: list[Word]) -> list[Word]:
    if not page.image or all(word.origin != "ocr" for word in figures):
        return figures
    from bozza.countries.it.papers.boxed.ink import measured, unglued

    parts = [part for word in figures for part in (unglued(page, word) if word.origin == "ocr" else [word])]
    return [measured(page, word) if word.origin == "ocr" else word for word in parts]


def box_numbers(page: Page, figures: Sequence[Word], prose: Sequence[Span], names: Sequence[Word]) -> list[Word]:
    """`365` may be a box's number or its days. On a form the number is smaller or higher; in a list it comes first."""
    origin = "ocr" if is_scanned(page) else "text"
    numbers = [word for word in figures if word.origin == origin and _NUMBER.fullmatch(word.text)]
    amounts = [word for word in figures if AMOUNT.fullmatch(word.text)]
    captioned = [word for word in numbers if caption(word, prose, figures)]
    openers = [*numbers, *(run.words[-1] for run in prose)]
    in_line = sum(any(level(opener, amount) for opener in openers) for amount in amounts)
    entries = [word for word in figures if word not in captioned and word not in names]
    listed = sum(any(level(number, entry) for entry in entries) for number in captioned)
    by_amounts = 2 * in_line > len(amounts) and len(numbers) < 4 * len(amounts) + 2 * len(captioned)
    if by_amounts or 4 * listed > len(numbers):
        first = [word for word in numbers if not any(level(other, word) for other in (*numbers, *names))]
        return [
            word
            for word in numbers
            if word in captioned or (word in first and any(level(word, other) for other in figures))
        ]
    if not numbers:
        return []
    too_tall = 1.45 * median(word.box.height for word in numbers)
    if amounts and len(numbers) < _FEWEST_NUMBERS_TO_A_LABEL * len(prose):
        too_tall = min(too_tall, 0.9 * median(word.box.height for word in amounts))
    small = [
        word
        for word in numbers
        if word.box.height < too_tall
        and not any(_is_beneath(word.box, other.box) for other in numbers)
        and not ends_a_label(word, prose, numbers)
    ]
    return [word for word in numbers if word in small or any(_counts_on(word, other) for other in small)]


def _counts_on(word: Word, number: Word) -> bool:
    """Blur makes a small number look tall, but it still starts as high as its neighbour, and follows it."""
    if not (word.origin == "ocr" and word.text.isdecimal() and number.text.isdecimal()):
        return False
    apart = word.box.left - number.box.left
    in_turn = int(word.text) - int(number.text) == (1 if apart > 0 else -1)
    return in_turn and abs(apart) < _WIDEST_BOX and abs(word.box.top - number.box.top) < 0.35 * number.box.height


def close_their_boxes(numbers: Sequence[Word], figures: Sequence[Word]) -> bool:
    """Whether the numbers stand at the right of their boxes: amounts then open the rows, and none closes one."""
    opening = closing = 0
    for box in (word.box for word in figures if AMOUNT.fullmatch(word.text)):
        row = [each.box.left for each in numbers if -0.5 < (box.middle_y - each.box.middle_y) / box.height < 2]
        opening += bool(row) and min(row) > box.right
        closing += bool(row) and max(row) < box.right
    return opening > 0 and not closing and all(word.origin != "ocr" for word in numbers)


def level(left: Word, right: Word) -> bool:
    if left.box.right >= right.box.left or left.box.bottom <= right.box.top or right.box.bottom <= left.box.top:
        return False
    small, large = sorted((left.box.height, right.box.height))
    return abs(left.box.middle_y - right.box.middle_y) < 0.3 * small and large < 1.35 * small


def _is_beneath(value: Box, number: Box) -> bool:
    return (
        0 < value.left - number.left < _WIDEST_BOX
        and value.height > 0.95 * number.height
        and value.bottom - number.bottom > 0.5 * value.height
        and value.top - number.top < (1.5 if value.height < 1.2 * number.height else 2) * value.height
    )


def ends_a_label(word: Word, prose: Sequence[Span], numbers: Sequence[Word]) -> bool:
    """A figure that a label wrapped onto a line of its own, just above the row's numbers."""
    box = word.box
    wrapped = any(
        overlap(run.box, box) > 0
        and 0 < box.middle_y - run.box.middle_y < 1.4 * run.box.height
        and box.height < 1.1 * run.box.height
        for run in prose
    )
    return wrapped and any(
        0 < box.left - other.box.right < _WIDEST_BOX
        and 0.8 < (other.box.top - box.top) / box.height < 2.2
        and other.box.height < 1.3 * box.height
        for other in numbers
    )


def caption(marker: Word, prose: Sequence[Span], figures: Sequence[Word] = ()) -> Span | None:
    """The label that follows a number on its own line."""
    following = [run for run in prose if level(marker, run.words[0])]
    nearest = min(following, key=lambda run: run.box.left, default=None)
    if nearest and not any(level(marker, word) and word.box.left < nearest.box.left for word in figures):
        return nearest
    return None
