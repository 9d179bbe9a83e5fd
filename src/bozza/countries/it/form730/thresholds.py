"""Two rules that every tax shares: small amounts are not paid, and an advance comes in one part or two."""

from bozza.countries.it.form730.sheet import Sheet
from bozza.i18n import tr
from bozza.rules.term import ZERO, Term, capped


def payable(sheet: Sheet, amount: Term) -> Term:
    if amount and abs(amount.value) <= sheet.law("small_amounts")["up_to"].value:
        sheet.because(tr("So little is neither paid nor refunded."))
        return ZERO
    return amount


def advance_on(sheet: Sheet, base: Term, waived: str, lowered: str) -> tuple[Term, Term]:
    """The whole advance, and its first part."""
    law = sheet.law("advance")
    sheet.because(
        tr("The advance equals the tax not withheld: none if tiny, all in November if small, else in two parts.")
    )
    if base < law["least"] or sheet.ticked(waived):
        return ZERO, ZERO
    if (lower := sheet.given(lowered)) is not None:
        base = capped(base, lower)
    if base.value == law["in_two_from"].value:
        sheet.law("advance_at_threshold")
    return base, base * law["first"] if base >= law["in_two_from"] else ZERO
