"""A till receipt or an invoice as a list of entries: some words, and the amounts printed beside or under them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property, lru_cache

from bozza.core.dates import find_dates
from bozza.core.money import money_text, parse_amount
from bozza.core.reading import Field
from bozza.documents.kinds.receipt.wording import CURRENCY, Role, plain, role_of
from bozza.documents.layout import Span, lines, phrases
from bozza.documents.source import Page

_SIGN = rf"(?P<minus>(?<![\w-])[-−–](?: ?(?:{CURRENCY}) ?)?)?"
_START = r"(?<![\d/])(?<!\d[.,:])"
_END = r"(?!\d|[.,/:]\d| ?%)(?P<trailing>-(?!\S))?"
_GROUPED = r"[1-9]\d{0,2}(?:[.,'’\u202f]\d{3}){1,3}"
_WITH_CENTS = re.compile(
    rf"{_SIGN}{_START}(?:(?P<whole>{_GROUPED}|\d{{1,7}})(?: ?[.,]|[.,] (?=\d\d(?:$| \D{{1,3}}$)))"
    rf"|(?:(?<=\s)|(?<=RM))\.)(?P<cents>\d\d){_END}",
    re.IGNORECASE,
)
# Faint print loses its decimal point, but the last figures beside a total or a payment can only be money.
_POINTLESS = re.compile(rf"{_SIGN}{_START}(?P<whole>\d{{1,5}}) (?P<cents>\d\d){_END}$", re.IGNORECASE)
_SETTLING = ("subtotal", "total", "final", "tender", "change")
# Without cents a number is money only beside a currency, or when it closes the line in groups of thousands.
_WHOLE = re.compile(
    rf"{_SIGN}{_START}(?P<sign>(?:{CURRENCY})[ .]{{0,2}})?(?P<whole>{_GROUPED}|\d{{1,6}})(?P<cents>){_END}"
    rf"(?(sign)(?! \d)|(?= ?(?:{CURRENCY})|(?<=[.,]\d{{3}})$))",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Amount:
    """`start` and `end` place it in the text of its line."""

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

    def reads_the_same_again(self) -> bool:
        if self.span.exact:
            return True
        again = read_again(self.span, self.page)
        return again is not None and abs(self.value) in {abs(each.value) for each in amounts_in(again, self.page)}


@dataclass(frozen=True)
class TillRow:
    """`text` is what is left of the line without its amounts."""

    text: str
    amounts: tuple[Amount, ...]
    span: Span
    page: Page

    @cached_property
    def label(self) -> str:
        return plain(re.sub(CURRENCY, " ", self.text, flags=re.IGNORECASE))

    @cached_property
    def role(self) -> Role:
        return role_of(self.label)

    @property
    def amount(self) -> Amount:
        """The rightmost: quantities and unit prices come before it."""
        return self.amounts[-1]


def read_again(span: Span, page: Page) -> Span | None:
    from bozza.documents.ocr import second_look

    words = second_look(page, span.box)
    return Span(tuple(words)) if words else None


def amounts_in(line: Span, page: Page) -> list[Amount]:
    text = _joined_thousands(line)
    for found in find_dates(text):
        text = text[: found.start] + "#" * (found.end - found.start) + text[found.end :]
    amounts = []
    matches = list(_WITH_CENTS.finditer(text))
    if not matches and not line.exact and (faint := _POINTLESS.search(text)) and role_of(plain(text)) in _SETTLING:
        matches = [faint]
    for match in matches or _WHOLE.finditer(text):
        value = parse_amount(f"{re.sub(r'[^0-9]', '', match['whole'] or '0')}.{match['cents'] or 0}")
        signed = -value if match["minus"] or match["trailing"] else value
        amounts.append(Amount(signed, line.part(*match.span()), page, *match.span()))
    return amounts


def _joined_thousands(line: Span) -> str:
    """The line's text with a narrow space in `1 234,56`. A quantity stands further from its price."""
    text = line.words[0].text
    for before, word in zip(line.words, line.words[1:], strict=False):
        close = word.origin != "ocr" and word.box.left - before.box.right < 0.4 * word.box.height
        grouped = close and re.fullmatch(r"\d{1,3} \d{3}[.,]\d\d", f"{before.text} {word.text}")
        text += ("\u202f" if grouped else " ") + word.text
    return text


def entries(pages: Sequence[Page]) -> list[TillRow]:
    """Every line in reading order, including those without an amount."""
    return [entry for page in pages for entry in _entries_on(page)]


@lru_cache(maxsize=2)
def _entries_on(page: Page) -> tuple[TillRow, ...]:
    """Cached, because several kinds in turn are shown the same page."""
    found: list[TillRow] = []
    for line in lines(page.words):
        amounts = amounts_in(line, page)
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
        if role_of(plain(line.text[before.end : amount.start])) != "item":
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
        headings = [heading for heading in headings if role_of(plain(heading.text)) != "item"] or headings
    if len(headings) == 1:
        return [TillRow(above.text, values.amounts, Span(above.span.words + values.span.words), values.page)]

    def headed(amount: Amount) -> TillRow:
        heading = amount.heading(headings)
        return TillRow(heading.text, (amount,), Span(heading.words + amount.span.words), values.page)

    return [headed(amount) for amount in values.amounts]
