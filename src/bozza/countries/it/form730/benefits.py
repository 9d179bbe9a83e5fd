"""What employees get besides the work credit: the supplement, the two cuts of the tax wedge, and the 2024 bonus."""

from bozza.countries.it.form730.brackets import gross_tax, tax_on
from bozza.countries.it.form730.expenses import early_credits
from bozza.countries.it.form730.family import children, family_credits
from bozza.countries.it.form730.flat_pay import bonuses, tips
from bozza.countries.it.form730.income import reference_income
from bozza.countries.it.form730.pay import moved_pay, work_pay
from bozza.countries.it.form730.sheet import YEAR_DAYS, Sheet
from bozza.countries.it.form730.work import employment_credit, work_entitlement
from bozza.i18n import tr
from bozza.rules.graph import line
from bozza.rules.term import ZERO, Term, capped, figure, less, not_negative, part, total

_NOT_EMPLOYMENT = "2"


def _exempt_pay(sheet: Sheet) -> Term:
    return sheet.sum("C14.3", "C14.4")


def _income(sheet: Sheet) -> Term:
    """The limits of these benefits also count the exempt pay of researchers and impatriates."""
    return total((reference_income(sheet), _exempt_pay(sheet)))


def _tax_on_work_exceeds_credit(sheet: Sheet, credit_lowered_by: Term) -> bool:
    pay = work_pay(sheet)
    if flat := total((bonuses(sheet).flat, tips(sheet).flat)):
        sheet.law("supplement_bonuses")
    if tax_on(sheet, pay + flat) > work_entitlement(sheet, pay).alone() - credit_lowered_by:
        return True
    sheet.because(tr("The tax on work income alone does not exceed its credit."))
    return False


@line(None, "D.L. 3/2020 art. 1", tr("Supplement due"))
def supplement_due(sheet: Sheet) -> Term:
    if not work_pay(sheet) or (income := _income(sheet)) > sheet.law("supplement")["up_to"]:
        sheet.because(tr("It is only for employees on a low income."))
        return ZERO
    law, days = sheet.law("supplement"), sheet.number("C5.1")
    if not days or not _tax_on_work_exceeds_credit(
        sheet, part(sheet.law("supplement_test")["amount"], days, YEAR_DAYS)
    ):
        return ZERO
    if income <= law["in_full_up_to"]:
        sheet.because(tr("It is due in full, in proportion to the days."))
        return part(law["amount"], days, YEAR_DAYS)
    sheet.because(tr("On this income it is due only as far as certain credits exceed the gross tax."))
    listed = total((family_credits(sheet), employment_credit(sheet), early_credits(sheet)))
    unused = not_negative(less(listed, gross_tax(sheet)))
    if unused and days < YEAR_DAYS:
        sheet.law("supplement_part_year")
    return part(capped(unused, law["amount"]), days, YEAR_DAYS)


def _employment_pay(sheet: Sheet) -> Term:
    if sport := sheet.number("C14.7"):
        sheet.law("sport_benefits")
        sport = not_negative(sport - sheet.law("exempt_pay")["sport"])
    return total((sheet.number("C14.6"), sport))


def _employment_days(sheet: Sheet, benefit: str) -> Term:
    """The days of true employment, if the benefit is for this year and income; else zero."""
    if sheet.in_force(benefit) and sheet.law(benefit).covers(_income(sheet)):
        if sheet.code("C14.5") != _NOT_EMPLOYMENT and _employment_pay(sheet):
            return figure(sheet.required_code("C14.8"))
        sheet.because(tr("Row C14 shows no employment income."))
    else:
        sheet.because(tr("It is not due for this year and income."))
    return ZERO


@line("65", "L. 207/2024 art. 1(4), (5)", tr("Exempt sum due"))
def exempt_sum_due(sheet: Sheet) -> Term:
    if not (days := _employment_days(sheet, "exempt_sum")):
        return ZERO
    sheet.because(tr("One rate on the whole income, chosen by what a full year would have paid."))
    if exempt := _exempt_pay(sheet):
        sheet.law("exempt_sum_impatriates")
    if moved := moved_pay(sheet):
        sheet.law("moved_pay_in_wedge")
    pay = not_negative(total((_employment_pay(sheet), moved)))
    yearly = (pay + exempt) * YEAR_DAYS / days
    return pay * next(band["rate"] for band in sheet.law("exempt_sum").rows("bands") if band.covers(yearly))


@line("34", "L. 207/2024 art. 1(6)", tr("Further credit for employment"))
def wedge_credit(sheet: Sheet) -> Term:
    if not (days := _employment_days(sheet, "wedge_credit")):
        return ZERO
    law, income = sheet.law("wedge_credit"), _income(sheet)
    yearly = law["amount"]
    if income > law["in_full_up_to"]:
        yearly = yearly * (law["up_to"] - income) / (law["up_to"] - law["in_full_up_to"])
    return part(yearly, days, YEAR_DAYS)


@line(None, "D.L. 113/2024 art. 2-bis", tr("Christmas bonus due"))
def christmas_bonus_due(sheet: Sheet) -> Term:
    """One parent of a family may have it, so it is given only to one who claims it or was paid it."""
    if not sheet.in_force("christmas_bonus") or not (
        sheet.ticked("C14.christmas") or sheet.number("C14.christmas_paid")
    ):
        return ZERO
    law = sheet.law("christmas_bonus")
    sheet.because(tr("It is for low-paid employees with a child."))
    if law.covers(_income(sheet)) and children(sheet) and _tax_on_work_exceeds_credit(sheet, ZERO):
        return part(law["amount"], sheet.number("C5.1"), YEAR_DAYS)
    return ZERO
