"""From the gross tax to the net tax, and whether that is enough for the surcharges to be due."""

from bozza.countries.it.form730 import expenses, family, work
from bozza.countries.it.form730.benefits import wedge_credit
from bozza.countries.it.form730.brackets import gross_tax
from bozza.countries.it.form730.campione import after_campione_cut
from bozza.countries.it.form730.cells import groups, locate
from bozza.countries.it.form730.income import total_income
from bozza.countries.it.form730.pay import defence_credit
from bozza.countries.it.form730.sheet import Sheet
from bozza.countries.it.form730.tax_credits import foreign_credit, tax_credits
from bozza.countries.it.form730.tenants import tenant_credit, tenant_refund
from bozza.i18n import tr
from bozza.rules.graph import line, step
from bozza.rules.term import ZERO, Term, capped, less, not_negative, total

FOR_COSTS = (
    expenses.expense_credit,
    expenses.renovation_credit,
    expenses.furniture_credit,
    expenses.energy_credit,
    expenses.sundry_credit,
)
CREDITS = (
    family.spouse_credit,
    family.children_credit,
    family.other_family_credit,
    work.employment_credit,
    work.pension_credit,
    work.other_income_credit,
    *FOR_COSTS,
    wedge_credit,
    defence_credit,
    tenant_credit,
    expenses.guide_dog_credit,
    expenses.scholarship_credit,
)


@line("48", "TUIR art. 11(3)", tr("Total credits"))
def total_credits(sheet: Sheet) -> Term:
    return total(credit(sheet) for credit in CREDITS)


def credits_lost(sheet: Sheet) -> int:
    """What the credits exceed the tax by, or 0 if that is not known."""
    credits, refunded, gross = (sheet.line(rule).value for rule in (total_credits, tenant_refund, gross_tax))
    return 0 if credits is None or refunded is None or gross is None else max(credits - refunded - gross, 0)


def _after_credits(sheet: Sheet) -> Term:
    return not_negative(less(gross_tax(sheet), total_credits(sheet)))


def _used_before_net(sheet: Sheet) -> Term:
    claimed = tax_credits(sheet).before_net
    return capped(claimed, _after_credits(sheet)) if claimed else ZERO


@line("50", "TUIR art. 11(3)", tr("Net tax"))
def net_tax(sheet: Sheet) -> Term:
    sheet.because(tr("Credits beyond the tax are lost."))
    return after_campione_cut(sheet, less(_after_credits(sheet), _used_before_net(sheet)), total_income)


@step
def used_after_net(sheet: Sheet) -> Term:
    if not sheet.has_quadro("G"):
        return ZERO
    net, claimed = net_tax(sheet), tax_credits(sheet)
    foreign = foreign_credit(sheet, net)
    room = not_negative(less(net, foreign))
    if foreign and claimed.after_net > room:
        sheet.law("credits_order")
    return total((foreign, capped(claimed.after_net, room), claimed.refundable))


@line(
    None,
    "TUIR art. 11(4), 26, 165; L. 448/1998 art. 7",
    tr("Tax credits used (quadro G)"),
)
def other_credits_used(sheet: Sheet) -> Term:
    sheet.because(
        tr(
            "Those for a first home lower the net tax, the others the difference. What is left usually passes "
            "to next year."
        )
    )
    return total((_used_before_net(sheet), used_after_net(sheet)))


@step
def surcharges_are_due(sheet: Sheet) -> bool:
    """Open cells leave this certain as long as they cannot bring the net tax down to the threshold.

    Of quadro G, only the credit for foreign tax can cancel the surcharges.
    """
    threshold, net = sheet.law("surcharges")["net_tax_over"], sheet.line(net_tax)
    rows = {at.row: at.group for name in net.provisional_on if (at := locate(name))}
    reach = sum(groups()[group].reach or net.value or 0 for group in rows.values())
    if net.value is not None and not sheet.rows("G4") and threshold < net.value - reach:
        sheet.note(net.name)
        return True
    if _after_credits(sheet) - foreign_credit(sheet, net_tax(sheet)) > threshold:
        return True
    sheet.because(tr("It is not due when no IRPEF is."))
    return False
