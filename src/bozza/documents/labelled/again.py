"""A value without a check digit is trusted from OCR only if it comes out the same in several views of the ink."""

from collections.abc import Callable, Iterable

from bozza.documents.layout import SURE_CONFIDENCE, Span, lines
from bozza.documents.source import Page

# Gives each value in a text in canonical form, with the start and end of its spelling.
Finder = Callable[[str], Iterable[tuple[str, int, int]]]


def read_again(span: Span, page: Page) -> str:
    from bozza.documents.ocr import second_look

    return " ".join(word.text for line in lines(span.words) for word in second_look(page, line.box))


def is_undamaged(span: Span, page: Page | None) -> bool:
    from bozza.documents.ocr import digits_hold

    return page is not None and all(digits_hold(page, word) for word in span.words)


def is_legible(span: Span, page: Page, value: str, finder: Finder) -> bool:
    """Exact, or read with confidence and found again by `finder`, whatever its sign."""
    if span.exact or span.confidence < SURE_CONFIDENCE:
        return span.exact
    twice = any(again.lstrip("-") == value.lstrip("-") for again, _, _ in finder(read_again(span, page)))
    return twice and is_undamaged(span, page)
