"""Which part of a bill is a health or veterinary cost, and which part of that may be paid in cash."""

from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

TRACEABLE_ARTICLE = "L. 160/2019 art. 1(679-680)"
# Medicines and devices may be paid in cash, and a ticket is always owed to the public service.
_WITHOUT_TRACE = ("medicine", "vet_medicine", "device", "ticket")
# These follow the care that they are charged on.
_ACCESSORY = ("stamp_duty", "tax")
_VAT_ROUNDING = Decimal("0.02")


class Charge(NamedTuple):
    """A line of a bill. `sure` is about its nature."""

    nature: str
    amount: Decimal
    sure: bool = True


class Part(NamedTuple):
    """Some of a bill's total."""

    amount: Decimal
    sure: bool


def _left_out(*, at_pharmacy: bool) -> tuple[str, ...]:
    return ("other", "vet_medicine") if at_pharmacy else ("other",)


def _sum(charges: Sequence[Charge], natures: Sequence[str]) -> Decimal:
    return sum((charge.amount for charge in charges if charge.nature in natures), Decimal())


def care_part(total: Decimal, charges: Sequence[Charge], *, at_pharmacy: bool) -> Part:
    """The total, with its VAT and stamp duty, less what is not care. A pharmacy's animal medicines go apart."""
    left_out = _left_out(at_pharmacy=at_pharmacy)
    excluded, summed = _sum(charges, left_out), sum((charge.amount for charge in charges), Decimal())
    adds_up = abs(summed - total) <= (0 if at_pharmacy else _VAT_ROUNDING)
    if at_pharmacy:
        amount = summed - excluded if excluded or not charges else total
        return Part(within(total, amount), adds_up and all(charge.sure for charge in charges))
    if excluded and all(charge.nature in (*left_out, *_ACCESSORY) for charge in charges):
        excluded = total
    known = all(charge.sure for charge in charges if charge.nature in left_out)
    return Part(within(total, total - excluded), known and (adds_up or not excluded))


def cash_part(care: Decimal, charges: Sequence[Charge], public: bool | None, *, at_pharmacy: bool) -> Part:
    """What counts if it was paid in cash. `public` says whether the provider is public or accredited, if known."""
    counted = [each for each in charges if each.nature not in (*_left_out(at_pharmacy=at_pharmacy), *_ACCESSORY)]
    goods = [each for each in counted if each.nature in _WITHOUT_TRACE]
    if public or not care or (at_pharmacy and goods == counted):
        return Part(care, True)
    if goods and goods == counted:
        return Part(care, all(each.sure for each in goods))
    # A pharmacy may have given its service under agreement with the public service.
    sure = public is False and not at_pharmacy and all(each.sure for each in goods)
    return Part(within(care, _sum(goods, _WITHOUT_TRACE)), sure)


def within(total: Decimal, part: Decimal) -> Decimal:
    """The nearest amount between zero and the total, which is negative on a refund."""
    return sorted((Decimal(0), part, total))[1]
