"""From the gross tax to the net tax, and whether that is enough for the surcharges to be due."""

from bozza.countries.it.form730 import expenses, family, work
from bozza.countries.it.form730.benefits import wedge_credit
from bozza.countries.it.form730.cells import groups, locate
from bozza.countries.it.form730.income import gross_tax
from bozza.countries.it.form730.sheet import Sheet
from bozza.countries.it.form730.tenants import tenant_credit
from bozza.i18n import tr
from bozza.rules.graph import line, step
from bozza.rules.term import Term, less, not_negative, total

CREDITS = (
    family.spouse_credit,
    family.children_credit,
    family.other_family_credit,
    work.employment_credit,
    work.pension_credit,
    work.other_income_credit,
    expenses.expense_credit,
    expenses.renovation_credit,
    expenses.furniture_credit,
    expenses.energy_credit,
    wedge_credit,
    tenant_credit,
    expenses.guide_dog_credit,
)


@line("48", "TUIR art. 11(3)", tr("Total credits"))
def total_credits(sheet: Sheet) -> Term:
    return total(credit(sheet) for credit in CREDITS)


@line("50", "TUIR art. 11(3)", tr("Net tax"))
def net_tax(sheet: Sheet) -> Term:
    sheet.because(tr("Credits beyond the tax are lost."))
    return not_negative(less(gross_tax(sheet), total_credits(sheet)))


@step
def surcharges_are_due(sheet: Sheet) -> bool:
    """Open cells leave this certain as long as they cannot bring the net tax down to the threshold."""
    threshold, net = sheet.law("surcharges")["net_tax_over"], sheet.line(net_tax)
    rows = {at.row: at.group for name in net.provisional_on if (at := locate(name))}
    reach = sum(groups()[group].reach or net.value or 0 for group in rows.values())
    if net.value is not None and threshold < net.value - reach:
        sheet.note(net.name)
        return True
    if net_tax(sheet) > threshold:
        return True
    sheet.because(tr("It is not due when no IRPEF is."))
    return False
