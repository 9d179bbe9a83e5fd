"""Amounts in running text, however their thousands and cents are marked."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from bozza.core.dates import find_dates
from bozza.core.money import money_text
from bozza.core.reading import Field
from bozza.documents.labelled.again import is_legible
from bozza.documents.layout import Span
from bozza.documents.source import Page

CURRENCY = r"€|\$|£|\b(?:euro?|myr|chf|usd|gbp|rm|rp)(?![a-z])"
# Put for a space that is known to lie inside a number.
NARROW_SPACE = "\u202f"

# OCR takes commas for points and points for commas. Money has at most two decimals, so the groups decide.
_FIGURE = re.compile(
    rf"(?P<minus>(?<![\w-])[-−–](?: ?(?:{CURRENCY}) ?)?)?(?<![\d/])(?<!\d[.,:])"
    r"(?:(?P<whole>[1-9]\d{0,2}(?:(?:[,.]\d\d)+[,.]\d{3}|(?:(?:[.,'’]|,?\u202f)\d{3})+)|\d{1,11})"
    r"|(?:(?<=\s)|(?<=RM))(?=\.\d\d))"
    r"(?:(?: ?[.,]|[.,] (?=\d\d(?:$| \D{1,3}$)))(?P<cents>\d\d)|[.,](?P<tenths>\d))?"
    r"(?!\d|[.,/:]\d| ?%)(?P<trailing>-(?!\S))?",
    re.IGNORECASE,
)
_CURRENCY_BEFORE = re.compile(rf"(?:{CURRENCY})[ .]{{0,2}}$", re.IGNORECASE)
_CURRENCY_AFTER = re.compile(rf" ?(?:{CURRENCY})", re.IGNORECASE)
_LARGEST = 10**12


class Figure(NamedTuple):
    """A number that could be money, and the slice of the text that spells it."""

    value: Decimal
    start: int
    end: int
    has_cents: bool


def figures(text: str) -> Iterator[Figure]:
    """Every number that is neither a percentage nor part of a date or a time."""
    for found in find_dates(text):
        text = text[: found.start] + "#" * (found.end - found.start) + text[found.end :]
    for match in _FIGURE.finditer(text):
        whole = re.sub(r"\D", "", match["whole"] or "0")
        value = Decimal(f"{whole}.{match['cents'] or match['tenths'] or 0}")
        if value < _LARGEST:
            yield Figure(-value if match["minus"] or match["trailing"] else value, *match.span(), bool(match["cents"]))


# Every kind in turn asks this of the same lines and cells.
@lru_cache(maxsize=512)
def money(text: str) -> tuple[tuple[str, int, int], ...]:
    """Those with cents. Failing any, those beside a currency, or that close the text in groups of thousands."""
    found = list(figures(text))
    chosen = [each for each in found if each.has_cents] or [each for each in found if _is_marked(text, each)]
    return tuple((money_text(each.value), each.start, each.end) for each in chosen)


def _is_marked(text: str, figure: Figure) -> bool:
    spelling, after = text[figure.start : figure.end], text[figure.end :]
    if _CURRENCY_BEFORE.search(text[: figure.start]) or re.search(CURRENCY, spelling, re.IGNORECASE):
        return not re.match(r" \d", after)
    return bool(_CURRENCY_AFTER.match(after) or (not after and re.search(r"[.,]\d{3}$", spelling)))


@dataclass(frozen=True)
class Amount:
    """Money on a page. `start` and `end` place it in the text of its line."""

    value: Decimal
    span: Span
    page: Page
    start: int
    end: int

    def field(self, *, sure: bool, value: Decimal | None = None) -> Field:
        return self.span.field(self.page, money_text(self.value if value is None else value), sure=sure)

    def heading(self, headings: Sequence[Span]) -> Span:
        """The one over it, or else the nearest sideways."""
        box = self.span.box
        return min(headings, key=lambda each: max(each.box.left - box.right, box.left - each.box.right))

    def is_legible(self) -> bool:
        return is_legible(self.span, self.page, money_text(self.value), _any_figure)


def _any_figure(text: str) -> Iterator[tuple[str, int, int]]:
    return ((money_text(each.value), each.start, each.end) for each in figures(text))


def amounts_in(line: Span, page: Page) -> list[Amount]:
    found = money(_joined_thousands(line))
    return [Amount(Decimal(value), line.part(start, end), page, start, end) for value, start, end in found]


def _joined_thousands(line: Span) -> str:
    """The line's text with a narrow space in `1 234,56`. A quantity stands further from its price."""
    text = line.words[0].text
    for before, word in pairwise(line.words):
        close = word.origin != "ocr" and word.box.left - before.box.right < 0.4 * word.box.height
        grouped = close and re.fullmatch(r"\d{1,3} \d{3}[.,]\d\d", f"{before.text} {word.text}")
        text += (NARROW_SPACE if grouped else " ") + word.text
    return text
