"""From the total income to the gross tax."""

from bozza.countries.it.form730.buildings import flat_tax_base, main_home_deduction
from bozza.countries.it.form730.deductions import deductions
from bozza.countries.it.form730.income import reference_income, total_income
from bozza.countries.it.form730.land import land_income
from bozza.countries.it.form730.miscellaneous import choir_fees, other_income
from bozza.countries.it.form730.pay import earned_income, pension_pay
from bozza.countries.it.form730.sheet import YEAR_DAYS, Sheet
from bozza.i18n import tr
from bozza.rules.graph import line
from bozza.rules.term import ZERO, Term, by_slices, less, not_negative


@line("14", "TUIR art. 3(1)", tr("Taxable income"))
def taxable_income(sheet: Sheet) -> Term:
    return not_negative(less(total_income(sheet), main_home_deduction(sheet), deductions(sheet)))


def tax_on(sheet: Sheet, income: Term) -> Term:
    return by_slices(income, sheet.law("brackets").slices())


@line("16", "TUIR art. 11", tr("Gross tax"))
def gross_tax(sheet: Sheet) -> Term:
    taxable = taxable_income(sheet)
    if taxable and _owes_no_tax(sheet):
        sheet.because(tr("No tax is due on a small property income alone, or on a small full-year pension alone."))
        return ZERO
    sheet.because(tr("Each slice of income pays its own rate."))
    if not (taxable and (at_source := choir_fees(sheet).taxed_at_source)):
        return tax_on(sheet, taxable)
    # Fees that were taxed at source fill the lower brackets all the same.
    sheet.law("choir_fees_taxed")
    return tax_on(sheet, taxable + at_source) - at_source * sheet.law("choir_fees")["rate"]


def _owes_no_tax(sheet: Sheet) -> bool:
    law, income = sheet.law("no_tax"), total_income(sheet)
    if income <= law["property"]:
        return not (earned_income(sheet) or other_income(sheet) or flat_tax_base(sheet)) or _has_small_pension(sheet)
    return income - main_home_deduction(sheet) <= law["pension"] + law["land_with_pension"] and _has_small_pension(
        sheet
    )


def _has_small_pension(sheet: Sheet) -> bool:
    law, pension, land = sheet.law("no_tax"), pension_pay(sheet), land_income(sheet)
    nothing_else = reference_income(sheet) <= pension + land
    if not (pension and nothing_else and land <= law["land_with_pension"] and (days := sheet.number("C5.2"))):
        return False
    return pension * YEAR_DAYS / days <= law["pension"]
