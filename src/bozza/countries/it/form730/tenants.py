"""The credit for renting one's home (TUIR art. 16), the only one that is paid out when it exceeds the tax."""

from bozza.countries.it.form730.benefits import wedge_credit
from bozza.countries.it.form730.brackets import gross_tax
from bozza.countries.it.form730.buildings import main_home_deduction
from bozza.countries.it.form730.family import family_credits
from bozza.countries.it.form730.income import reference_income
from bozza.countries.it.form730.pay import work_pay
from bozza.countries.it.form730.sheet import Sheet
from bozza.countries.it.form730.work import income_credits
from bozza.i18n import tr
from bozza.rules.graph import line
from bozza.rules.term import ZERO, Term, capped, larger, less, not_negative, total


@line("37", "TUIR art. 16", tr("Credit for tenants"))
def tenant_credit(sheet: Sheet) -> Term:
    leases = [(row, sheet.required_code(f"{row}.1"), f"{row}.2", f"{row}.3") for row in sheet.rows("E71")]
    leases += [(row, "moved", f"{row}.1", f"{row}.2") for row in sheet.rows("E72") if work_pay(sheet)]
    return total(
        sheet.held(yearly, days, share) for row, kind, days, share in leases if (yearly := _yearly(sheet, row, kind))
    )


def _yearly(sheet: Sheet, row: str, kind: str) -> Term:
    sheet.because(tr("A fixed amount for each band of income, in proportion to days and share."))
    # Unlike the other credits, this one counts the main home as income.
    band = sheet.coded("tenant", f"{row}.1", kind).band(reference_income(sheet) + main_home_deduction(sheet))
    if not band:
        return ZERO
    if of_rent := band.get("of_rent"):
        return capped(larger(band["amount"], sheet.number(f"{row}.4") * of_rent), band["most"])
    return band["amount"]


@line(None, "TUIR art. 16(1-sexies)", tr("Tenant credit paid out"))
def tenant_refund(sheet: Sheet) -> Term:
    """The further credit for employment comes off the tax first, like the others (Redditi PF, rows RN8 and RN12)."""
    if not (credit := tenant_credit(sheet)):
        return ZERO
    room = not_negative(less(gross_tax(sheet), family_credits(sheet), income_credits(sheet), wedge_credit(sheet)))
    return not_negative(less(credit, room))
