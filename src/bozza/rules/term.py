"""Arithmetic that writes its own formula, so that an explanation cannot drift from its value."""

from collections.abc import Iterable
from decimal import ROUND_DOWN, Decimal
from functools import lru_cache

from bozza.core.money import whole_euros

_SUM, _PRODUCT, _FIGURE = range(3)
_FOUR_PLACES = Decimal("0.0001")
# A quotient such as 1/3 is cut at 28 digits. Dropping that error first keeps an exact half, or an exact ratio, exact.
_NOISE = Decimal("1e-15")


class Term:
    """A value and the formula that gives it, in `+ - * /`, `%`, `min`, `max`, `round` and `trunc4`."""

    __slots__ = ("_binding", "formula", "value")

    def __init__(self, value: Decimal, formula: str, binding: int = _FIGURE) -> None:
        self.value = value
        self.formula = formula
        self._binding = binding

    def __add__(self, other: "Term | int") -> "Term":
        other = _term(other)
        return Term(self.value + other.value, f"{self.formula} + {other._within(_SUM)}", _SUM)

    def __sub__(self, other: "Term | int") -> "Term":
        other = _term(other)
        return Term(self.value - other.value, f"{self.formula} - {other._within(_PRODUCT)}", _SUM)

    def __mul__(self, other: "Term | int") -> "Term":
        other = _term(other)
        return Term(self.value * other.value, f"{self._within(_PRODUCT)} * {other._within(_PRODUCT)}", _PRODUCT)

    def __truediv__(self, other: "Term | int") -> "Term":
        other = _term(other)
        return Term(self.value / other.value, f"{self._within(_PRODUCT)} / {other._within(_FIGURE)}", _PRODUCT)

    def __lt__(self, other: "Term | int") -> bool:
        return self.value < (other.value if isinstance(other, Term) else other)

    def __le__(self, other: "Term | int") -> bool:
        return self.value <= (other.value if isinstance(other, Term) else other)

    def __gt__(self, other: "Term | int") -> bool:
        return self.value > (other.value if isinstance(other, Term) else other)

    def __ge__(self, other: "Term | int") -> bool:
        return self.value >= (other.value if isinstance(other, Term) else other)

    def __bool__(self) -> bool:
        return bool(self.value)

    def rounded(self) -> int:
        whole = int(self.value)
        return whole if whole == self.value else whole_euros(self.value.quantize(_NOISE))

    def _within(self, binding: int) -> str:
        return f"({self.formula})" if self._binding < binding or self.formula[0] == "-" else self.formula


ZERO = Term(Decimal(0), "0")


def figure(number: Decimal | int | str) -> Term:
    if isinstance(number, Decimal):
        return Term(number, f"{number:f}") if number else ZERO
    return _plain(number)


@lru_cache(maxsize=4096, typed=True)
def _plain(number: int | str) -> Term:
    """Terms never change, and a return reads the same few figures again and again."""
    return ZERO if number == 0 else Term(Decimal(number), str(number))


def percent(number: Decimal | int | str) -> Term:
    value = Decimal(number)
    return Term(value / 100, f"{value:f}%")


def _term(operand: Term | int) -> Term:
    return operand if isinstance(operand, Term) else _plain(operand)


def total(terms: Iterable[Term]) -> Term:
    """The sum, leaving out plain zeros."""
    kept = [term for term in terms if term.formula != "0"]
    if len(kept) < 2:
        return kept[0] if kept else ZERO
    formula = " + ".join([kept[0].formula, *[term._within(_SUM) for term in kept[1:]]])
    return Term(sum([term.value for term in kept[1:]], kept[0].value), formula, _SUM)


def less(start: Term, *terms: Term) -> Term:
    """`start` minus the terms, leaving out plain zeros."""
    for term in terms:
        if term.formula != "0":
            start -= term
    return start


def smaller(first: Term, second: Term) -> Term:
    return Term(min(first.value, second.value), f"min({first.formula}, {second.formula})")


def larger(first: Term, second: Term) -> Term:
    return Term(max(first.value, second.value), f"max({first.formula}, {second.formula})")


def capped(term: Term, cap: Term) -> Term:
    """Like `smaller`, but the formula shows the cap only when it bites."""
    return smaller(term, cap) if term > cap else term


def not_negative(term: Term) -> Term:
    return larger(ZERO, term) if term.value < 0 else term


def rounded(term: Term) -> Term:
    """In whole euros, as an amount that the form has a column for."""
    return term if term.value == term.value.to_integral() else Term(Decimal(term.rounded()), f"round({term.formula})")


def trunc4(ratio: Term) -> Term:
    """Cut, not round, to four decimals."""
    return Term(ratio.value.quantize(_NOISE).quantize(_FOUR_PLACES, ROUND_DOWN), f"trunc4({ratio.formula})")


def part(term: Term, some: Term, whole: int) -> Term:
    """`term * some / whole`, such as days out of 365; the formula is left alone when `some` is the whole."""
    return term if some.value == whole else term * some / whole


def by_slices(amount: Term, bands: Iterable[tuple[Term | None, Term]]) -> Term:
    """A progressive tax. Each band is its upper edge, `None` for the last, and the rate on that slice."""
    slices, lower = [], ZERO
    for upper, rate in bands:
        if upper is None or amount <= upper:
            slices.append(less(amount, lower) * rate)
            break
        slices.append(less(upper, lower) * rate)
        lower = upper
    return total(slices)
