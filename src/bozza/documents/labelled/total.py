"""Which amount is the total. A label proposes it; the paper's own arithmetic makes it sure."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import accumulate, pairwise

from bozza.core.reading import Field
from bozza.documents.labelled.amounts import Amount
from bozza.documents.labelled.entries import TillRow

_LABEL_WEIGHTS = {"final": 4, "total": 3, "subtotal": 1, "amount": 1}
_TOTALS = ("final", "total")
_LARGEST_ROUNDING = Decimal("0.05")


@dataclass(frozen=True)
class _Figures:
    """The entries that have an amount. Signs are dropped, since tills print cash and change either way."""

    entries: Sequence[TillRow]

    def of(self, *roles: str) -> list[Decimal]:
        return [_value(entry) for entry in self.entries if entry.role in roles and _value(entry)]

    def naming(self, value: Decimal, roles: Iterable[str]) -> list[int]:
        return [n for n, entry in enumerate(self.entries) if entry.role in roles and _value(entry) == value]

    def paid(self) -> set[Decimal]:
        """What changed hands: a payment, or all of them together, less any change."""
        tendered = self.of("tender")
        change = next(iter(self.of("change")), 0)
        return {given - change for given in (*tendered, sum(tendered, Decimal())) if given > change}

    def is_sum_above(self, value: Decimal) -> bool:
        """Whether the items, or a subtotal and the charges after it, come to this."""
        for end in self.naming(value, (*_LABEL_WEIGHTS, "tender")):
            running = Decimal()
            for entry in reversed(self.entries[:end]):
                if entry.role in (*_LABEL_WEIGHTS, "net"):
                    if running and running + _value(entry) == value:
                        return True
                elif entry.role != "count":
                    running += _signed(entry)
            items = [_signed(entry) for entry in self.entries[:end] if _is_priced_item(entry)]
            if value in accumulate(reversed(items)):
                return True
        return False

    def is_net_plus_tax(self, value: Decimal) -> bool:
        pairs = (pair for entry in self.entries for pair in pairwise(amount.value for amount in entry.amounts))
        return any(one + other == value and one and other for one, other in pairs)

    def is_repeated(self, value: Decimal) -> bool:
        return sum(any(abs(amount.value) == value for amount in entry.amounts) for entry in self.entries) > 1

    def weight(self, value: Decimal) -> tuple[int, int]:
        """Between equals the later wins, since a total follows what it sums."""
        named = self.naming(value, _LABEL_WEIGHTS)
        label = max((_LABEL_WEIGHTS[self.entries[n].role] for n in named), default=0)
        checks = 3 * (value in self.paid()) + self.is_sum_above(value) + self.is_net_plus_tax(value)
        grown = any(other < value for other in self.of(*_TOTALS)) and self.is_sum_above(value)
        return label + checks + bool(label and grown) + self.is_repeated(value), max(named, default=0)


def _value(entry: TillRow) -> Decimal:
    return abs(entry.amount.value)


def _signed(entry: TillRow) -> Decimal:
    return -_value(entry) if entry.role == "discount" else entry.amount.value


def _is_priced_item(entry: TillRow) -> bool:
    return entry.role in ("item", "discount") and not is_quantity(entry)


def is_quantity(entry: TillRow) -> bool:
    """A line such as `2 x 7,45`, which gives the unit price of the item beside it."""
    if len(entry.amounts) == 1 and re.search(r"\b(?:prezzo|prz|pr|p) unit", entry.label):
        return True
    words = set(entry.label.replace("x", " ").split()) - {"n", "nr", "pz", "q", "ta", "qta", "stk", "cad", "a"}
    return len(entry.amounts) == 1 and any(mark in entry.text.lower() for mark in "x×*@") and "".join(words).isdigit()


def find_total(entries: Sequence[TillRow]) -> Field | None:
    figures = _Figures([entry for entry in entries if entry.amounts and not _is_tax_summary(entry)])
    candidates = set(figures.of(*_LABEL_WEIGHTS, "tender")) | figures.paid()
    printed = {abs(amount.value): amount for entry in figures.entries for amount in entry.amounts}
    if not (candidates := candidates & printed.keys()):
        return max(printed.items())[1].field(sure=False) if printed else None
    best = max(sorted(candidates), key=figures.weight)
    named = figures.naming(best, _TOTALS) or figures.naming(best, _LABEL_WEIGHTS)
    amount = figures.entries[named[-1]].amount if named else printed[best]
    sure = _is_supported(figures, best, amount) and not _is_contested(figures, best)
    return amount.field(sure=sure, value=amount.value if named else best)


def _is_tax_summary(entry: TillRow) -> bool:
    """`Total 95.17 5.71` closes a table of net amounts and taxes."""
    return entry.role in _TOTALS and _value(entry) < max(abs(amount.value) for amount in entry.amounts)


def _is_supported(figures: _Figures, best: Decimal, amount: Amount) -> bool:
    paid, summed = best in figures.paid(), figures.is_sum_above(best)
    if figures.naming(best, _TOTALS):
        checked = paid or summed or figures.is_net_plus_tax(best) or figures.is_repeated(best)
        return checked or amount.span.exact
    alone = amount.span.exact and len(figures.entries) == 1
    return alone or (paid and (summed or bool(figures.naming(best, _LABEL_WEIGHTS))))


def _is_contested(figures: _Figures, best: Decimal) -> bool:
    paid = figures.paid()
    if paid and best not in paid and (figures.of("change") or max(paid) < best + 1):
        return True
    if best not in paid and any(value != best and value < 1 for value in figures.of("rounding")):
        return True
    last = max(figures.naming(best, _TOTALS), default=-1)
    for rival in set(figures.of(*_TOTALS)) - {best}:
        # An earlier total is only a step on the way if this one was paid, or grew out of it.
        step = max(figures.naming(rival, _TOTALS)) < last and (
            best in paid or (rival < best and figures.is_sum_above(best))
        )
        if not step or rival in paid or abs(rival - best) <= _LARGEST_ROUNDING:
            return True
    return False
