"""A till receipt or an invoice as a list of entries: some words, and the amounts printed beside or under them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property, lru_cache

from bozza.documents.labelled.amounts import CURRENCY, Amount, amounts_in
from bozza.documents.labelled.roles import Role, languages_of, role_of
from bozza.documents.labelled.words import plain
from bozza.documents.layout import Span, lines, page_text, phrases
from bozza.documents.source import Page

# Faint print loses its decimal point, but the last figures beside a total or a payment can only be money.
_POINTLESS = re.compile(r"(?<![\d/])(?<!\d[.,:])(\d{1,5}) (\d\d)$")
_SETTLING = ("subtotal", "total", "final", "tender", "change")


@dataclass(frozen=True)
class TillRow:
    """One printed row of a till receipt or an invoice, with its amounts.

    `text` is what is left of the line without its amounts.
    """

    text: str
    amounts: tuple[Amount, ...]
    span: Span
    page: Page

    @cached_property
    def label(self) -> str:
        return plain(re.sub(CURRENCY, " ", self.text, flags=re.IGNORECASE))

    @cached_property
    def role(self) -> Role:
        return _role(self.label, self.page)

    @property
    def amount(self) -> Amount:
        """The rightmost: quantities and unit prices come before it."""
        return self.amounts[-1]


@lru_cache(maxsize=8)
def languages_on(page: Page) -> frozenset[str]:
    return languages_of(plain(page_text(page)).split())


def _role(text: str, page: Page) -> Role:
    return role_of(plain(text), languages_on(page))


def _faint(line: Span, page: Page) -> list[Amount]:
    match = None if line.exact or re.search(r"\d[.,]\d\d", line.text) else _POINTLESS.search(line.text)
    if not match or _role(line.text, page) not in _SETTLING:
        return []
    return [Amount(Decimal(f"{match[1]}.{match[2]}"), line.part(*match.span()), page, *match.span())]


def entries(pages: Sequence[Page]) -> list[TillRow]:
    """Every line in reading order, including those without an amount."""
    return [entry for page in pages for entry in _entries_on(page)]


@lru_cache(maxsize=2)
def _entries_on(page: Page) -> tuple[TillRow, ...]:
    """Cached, because several kinds in turn are shown the same page."""
    found: list[TillRow] = []
    for line in lines(page.words):
        amounts = _faint(line, page) or amounts_in(line, page)
        entry = _entry(line, page, amounts, 0, len(line.text))
        if amounts and not re.search(r"[a-z]{2}|\d{9}", entry.label) and found and _heads(found[-1], entry):
            found += _under_headings(found.pop(), entry)
        else:
            found += _side_by_side(entry)
    return tuple(found)


def _entry(line: Span, page: Page, amounts: Sequence[Amount], start: int, end: int) -> TillRow:
    cuts = [start, *(edge for amount in amounts for edge in (amount.start, amount.end)), end]
    text = " ".join(line.text[left:right] for left, right in zip(cuts[::2], cuts[1::2], strict=True))
    return TillRow(" ".join(text.split()), tuple(amounts), line.part(start, end), page)


def _side_by_side(entry: TillRow) -> Iterator[TillRow]:
    """`Net 10.00 VAT 2.20 Total 12.20` is three entries."""
    line, start, first = entry.span, 0, 0
    for index, (before, amount) in enumerate(zip(entry.amounts, entry.amounts[1:], strict=False), start=1):
        if _role(line.text[before.end : amount.start], entry.page) != "item":
            yield _entry(line, entry.page, entry.amounts[first:index], start, before.end)
            start, first = before.end, index
    yield _entry(line, entry.page, entry.amounts[first:], start, len(line.text))


def _heads(above: TillRow, values: TillRow) -> bool:
    near = values.span.box.top - above.span.box.bottom < 2.5 * above.span.box.height
    quantity = re.search(r"\d ?[x×*@]", values.text, re.IGNORECASE)
    bare = not above.amounts and not re.search(r"\d[.,]", above.text)
    return near and bare and not quantity and above.role != "item"


def _under_headings(above: TillRow, values: TillRow) -> list[TillRow]:
    headings = phrases(above.span.words)
    if len(headings) == 1 or len(values.amounts) == 1:
        headings = [heading for heading in headings if _role(heading.text, values.page) != "item"] or headings
    if len(headings) == 1:
        return [TillRow(above.text, values.amounts, Span(above.span.words + values.span.words), values.page)]

    def headed(amount: Amount) -> TillRow:
        heading = amount.heading(headings)
        return TillRow(heading.text, (amount,), Span(heading.words + amount.span.words), values.page)

    return [headed(amount) for amount in values.amounts]
