"""A CU's own sums. One that holds vouches for what OCR read; one that must hold and does not raises a doubt."""

from collections.abc import Iterator, Mapping
from datetime import date
from decimal import Decimal
from typing import NamedTuple

INCOMES = (1, 2, 3, 4, 5)
_CREDITS = (362, 363, 367, 368, 369, 370, 384)
_ROUNDING = Decimal("0.011")
_LOWEST_RATE, _HIGHEST_RATE = Decimal("0.225"), Decimal("0.43")
_DAYS_IN_A_LEAP_YEAR = 366


class Verdict(NamedTuple):
    """The boxes that a sum confirms, and those that one contradicts and none confirms."""

    confirmed: set[int]
    contradicted: set[int]


class _Sum(NamedTuple):
    boxes: tuple[int, ...]
    holds: bool
    binding: bool = False


def check(values: Mapping[int, str], tax_year: int | None) -> Verdict:
    sums = [*_money_sums(values), *_day_sums(values, tax_year)]
    confirmed = {box for each in sums if each.holds for box in each.boxes}
    contradicted = {box for each in sums if each.binding and not each.holds for box in each.boxes}
    return Verdict(confirmed & values.keys(), (contradicted - confirmed) & values.keys())


def _money_sums(values: Mapping[int, str]) -> Iterator[_Sum]:
    amounts = {box: Decimal(value) for box, value in values.items() if "." in value}

    def total(*boxes: int) -> Decimal:
        return sum((amounts.get(box, Decimal()) for box in boxes), Decimal())

    def equal(box: int, *parts: int) -> _Sum:
        return _Sum((box, *parts), box in amounts and abs(total(box) - total(*parts)) < _ROUNDING)

    yield from (equal(374, *_CREDITS), equal(21, 375), equal(719, 1, 2))
    yield from (equal(531 + kind, first + kind) for kind in range(len(INCOMES)) for first in (538, 539))
    if 361 in amounts and 375 in amounts:
        # A summary may leave out the total of the credits. Whole euros are allowed for, since some payers round.
        credits = (374,) if 374 in amounts else _CREDITS
        gap = abs(total(361) - total(*credits) - total(375))
        if gap < _ROUNDING or gap > 1:
            yield _Sum((361, *credits, 375), gap < _ROUNDING, binding=bool(total(*credits)))
    income = total(*INCOMES)
    if total(361) and not _LOWEST_RATE * income - 1 <= total(361) <= _HIGHEST_RATE * income + 1:
        yield _Sum((*INCOMES, 361), holds=False, binding=bool(income))
    for box, most in ((21, Decimal("0.6")), (22, Decimal("0.05")), (26, Decimal("0.05")), (27, Decimal("0.05"))):
        if income > 1000 and total(box) > most * income + 100:
            yield _Sum((box, *INCOMES), holds=False, binding=True)


def _day_sums(values: Mapping[int, str], tax_year: int | None) -> Iterator[_Sum]:
    yield from (_Sum((6, box), holds=True) for box in (721, 726) if 6 in values and values[6] == values.get(box))
    for box in (6, 7, 721):
        if values.get(box, "").isdigit() and int(values[box]) > _DAYS_IN_A_LEAP_YEAR:
            yield _Sum((box,), holds=False, binding=True)
    days = {box: date.fromisoformat(value) for box, value in values.items() if box in (8, 9) and "-" in value}
    if tax_year:
        # Only a date inside the year has a say in the count, and so only such a date is confirmed by it.
        inside = {box: day for box, day in days.items() if day.year == tax_year}
        span = (inside.get(9, date(tax_year, 12, 31)) - inside.get(8, date(tax_year, 1, 1))).days + 1
        yield from (_Sum((box, *inside), values.get(box) == str(span)) for box in (6, 7))
