"""Performance bonuses (C4) and tips (C16): the return may change how the employer taxed them."""

from typing import NamedTuple

from bozza.countries.it.form730.sheet import Sheet
from bozza.i18n import tr
from bozza.rules.graph import line, step
from bozza.rules.term import ZERO, Term, capped, larger, less, not_negative, rounded, total


class FlatPay(NamedTuple):
    """How a bonus or tips end up being taxed.

    `flat` ends up at the flat rate. `moved` joins the income from work, or leaves it when negative.

    Flat tax withheld becomes `withholding` under ordinary tax; else `balance` is what is due less what was withheld.
    """

    flat: Term = ZERO
    moved: Term = ZERO
    withholding: Term = ZERO
    balance: Term = ZERO


def _ticked(sheet: Sheet, group: str, column: str) -> bool:
    return any(sheet.ticked(f"{row}.{column}") for row in sheet.rows(group))


def _settled(sheet: Sheet, group: str, flat: Term, paid_besides: Term, rate: Term) -> FlatPay:
    """While the employer's choice stands, the tax that it withheld is final."""
    taxed = sheet.column(group, "3")
    if flat.value == taxed.value:
        return FlatPay(flat)
    return FlatPay(flat, less(taxed, flat), balance=less(rounded(flat * rate), sheet.column(group, "4"), paid_besides))


@step
def bonuses(sheet: Sheet) -> FlatPay:
    if not sheet.rows("C4"):
        return FlatPay()
    taxed, benefits, withheld = (sheet.column("C4", column) for column in "354")
    if _ticked(sheet, "C4", "9"):
        return FlatPay(moved=total((taxed, benefits)), withholding=withheld)
    room = not_negative(less(_bonus_limit(sheet), sheet.column("C4", "6")))
    taxed_benefits = benefits - room if benefits > room else ZERO
    if _ticked(sheet, "C4", "7"):
        return FlatPay(moved=total((taxed, taxed_benefits)), withholding=withheld)
    wanted = total((taxed, sheet.column("C4", "2") if _ticked(sheet, "C4", "8") else ZERO))
    room = not_negative(less(room, benefits))
    if taxed > room or taxed_benefits:
        sheet.law("bonuses_over_limit")
    pay = _settled(sheet, "C4", capped(wanted, room), sheet.number("F5.5"), sheet.law("bonuses")["rate"])
    return pay._replace(moved=total((pay.moved, taxed_benefits)))


def _bonus_limit(sheet: Sheet) -> Term:
    """A higher limit holds only as far as the sums of the employers who grant it go."""
    law = sheet.law("bonuses")
    limit = law["limit_1"]
    for code in "23":
        rows = [row for row in sheet.rows("C4") if sheet.code(f"{row}.1") == code]
        granted = total(sheet.number(f"{row}.{column}") for row in rows for column in "2356")
        if granted > limit:
            limit = larger(limit, capped(granted, law[f"limit_{code}"]))
    return limit


@step
def tips(sheet: Sheet) -> FlatPay:
    if not sheet.rows("C16"):
        return FlatPay()
    taxed = sheet.column("C16", "3")
    if _ticked(sheet, "C16", "5") or _ticked(sheet, "C16", "7"):
        return FlatPay(moved=taxed, withholding=sheet.column("C16", "4"))
    if not (wanted := total((taxed, sheet.column("C16", "2") if _ticked(sheet, "C16", "6") else ZERO))):
        return FlatPay()
    law = sheet.law("tips")
    if not (earned := sheet.column("C16", "1")):
        sheet.wonder(sheet.question_for(f"{sheet.rows('C16')[0]}.1", "money"))
    if wanted > (limit := rounded(earned * law["of_sector_income"]) if earned else wanted):
        sheet.law("tips_over_limit")
    return _settled(sheet, "C16", capped(wanted, limit), ZERO, law["rate"])


@line(
    None,
    "L. 208/2015 art. 1(182)",
    tr("Balance of the flat tax on bonuses"),
)
def bonus_tax_balance(sheet: Sheet) -> Term:
    sheet.because(tr("There is a balance only if the return changes the sums that the employer taxed."))
    old_credit = less(sheet.number("F3.13"), sheet.number("F3.14"))
    return less(bonuses(sheet).balance, old_credit, sheet.column("F4", "9"))
