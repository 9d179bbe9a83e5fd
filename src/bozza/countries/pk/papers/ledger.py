"""The rows of a bank statement, as far as they confirm its opening and closing balances."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import pairwise

from bozza.core.dates import find_dates
from bozza.countries.pk.papers.paper import amounts, number
from bozza.countries.pk.rupees import looks_like_money
from bozza.documents.labelled.grid import Grid, Phrase, has_words
from bozza.documents.labelled.values import Printed
from bozza.documents.labelled.words import any_of

_COLUMNS = tuple(map(any_of, (r"\bdate\b", r"\bbal", r"debit|withdraw|\bdr\b|\bamount|\bout\b")))
_NARRATIVE = any_of(r"descri|particular|narra|detail|remark|transaction|credit|deposit|\bcr\b")
_MONTH_FIRST = re.compile(r"\b\d\d?/\d\d/\d{4}\b")
_SUMMARY = any_of(r"opening|closing")


@dataclass(frozen=True)
class Movement:
    """One row of a bank statement."""

    date: str
    sizes: frozenset[Decimal]
    balance: Printed

    def follows(self, balance: Decimal) -> bool:
        return abs(number(self.balance) - balance) in self.sizes


def heading_row(grid: Grid) -> int | None:
    for index, row in enumerate(grid.rows):
        wrapped = [
            below for below in grid.rows[index + 1 : index + 2] if len(row) > 2 and _has_no_digits([*row, *below])
        ]
        text = " ".join(cell.plain for each in (row, *wrapped) for cell in each)
        if all(column.search(text) for column in (*_COLUMNS, _NARRATIVE)) and not _SUMMARY.search(text):
            return index
    return None


def _has_no_digits(cells: Sequence[Phrase]) -> bool:
    return not any(char.isdigit() for cell in cells for char in cell.text)


def movements(grid: Grid, top: int) -> list[Movement]:
    """The rows under the heading, oldest first, whichever way they are printed."""
    titles = grid.rows[top]
    column = next((cell for cell in titles if _COLUMNS[1].search(cell.plain)), titles[-1])
    found = []
    for row in grid.rows[top + 1 :]:
        text = " ".join(cell.text for cell in row)
        figures = [each for each in amounts(row) if each.cell is row[-1] or not has_words(each.cell.text)]
        if len(figures) < 2 or not ((days := find_dates(text)) or _MONTH_FIRST.search(text)):
            continue
        balance = figures[-1]
        if column is not titles[-1]:
            balance = min(figures, key=lambda each: abs(each.span.box.right - column.span.box.right))
        # Where the balance is written as money, bare digits are a reference.
        alike = [each for each in figures if looks_like_money(each.spelling) or not looks_like_money(balance.spelling)]
        sizes = frozenset(abs(number(each)) for each in alike if each is not balance)
        found.append(Movement(days[0].date.isoformat() if days else "", sizes, balance))
    return max(found, found[::-1], key=lambda order: (_links(order), bool(order) and order[0].date < order[-1].date))


def _links(order: Sequence[Movement]) -> int:
    return sum(later.follows(number(earlier.balance)) for earlier, later in pairwise(order))
