"""Every line of the result, in the order of the 730-3."""

from collections.abc import Collection

from bozza.core.model import Problem
from bozza.countries.it.form730 import (
    balances,
    benefits,
    brackets,
    buildings,
    expenses,
    flat_incomes,
    income,
    levies,
    settlement,
    tax,
    tenants,
    wealth,
    works,
)
from bozza.countries.it.form730.deductions import deductions
from bozza.countries.it.form730.flat_pay import bonus_tax_balance
from bozza.countries.it.form730.gains import capital_gains_tax
from bozza.countries.it.form730.land import land_income
from bozza.countries.it.form730.miscellaneous import other_income
from bozza.countries.it.form730.municipal import municipal_advance, municipal_surtax
from bozza.countries.it.form730.pay import earned_income
from bozza.countries.it.form730.payments import payments
from bozza.countries.it.form730.regional import regional_surtax
from bozza.countries.it.form730.scope import check_scope
from bozza.countries.it.form730.sheet import RefusalError, Sheet
from bozza.countries.it.law.municipal import MunicipalRates
from bozza.countries.it.law.years import law_of
from bozza.rules.dossier import Cells
from bozza.rules.result import Computation, Line

# Raise this when a rule changes a result. A change to the law's files shows in their digest.
_REVISION = 3

RULES = (
    land_income,
    buildings.building_income,
    earned_income,
    other_income,
    buildings.flat_tax_base,
    income.total_income,
    buildings.main_home_deduction,
    deductions,
    brackets.taxable_income,
    income.reference_income,
    brackets.gross_tax,
    expenses.expense_base_19,
    expenses.expense_cap,
    works.renovation_eligible_spend,
    *tax.CREDITS,
    tax.total_credits,
    tax.net_tax,
    tax.other_credits_used,
    tenants.tenant_refund,
    balances.withholdings,
    balances.difference,
    benefits.supplement_due,
    benefits.exempt_sum_due,
    benefits.christmas_bonus_due,
    balances.irpef_balance,
    regional_surtax,
    balances.regional_balance,
    municipal_surtax,
    balances.municipal_balance,
    municipal_advance,
    buildings.flat_tax,
    balances.flat_tax_balance,
    bonus_tax_balance,
    flat_incomes.separate_tax_advance,
    flat_incomes.substitute_tax_m,
    capital_gains_tax,
    wealth.ivafe,
    wealth.ivie,
    wealth.crypto_stamp_tax,
    *settlement.SETTLED,
    settlement.kept_for_f24,
    settlement.outcome,
    settlement.irpef_advance_second,
    settlement.flat_tax_advance_second,
    levies.substitute_advance_second,
    settlement.november_payment,
)


def lines_of(sheet: Sheet) -> dict[str, Line]:
    """Raises `RefusalError` for a case out of scope."""
    check_scope(sheet)
    return {rule.name: sheet.line(rule) for rule in RULES}


def compute(year: int, cells: Cells, rates: MunicipalRates, open_cells: Collection[str] = ()) -> Computation:
    law = law_of(year)
    version = f"730/{year + 1}.{_REVISION}+{law.digest[:12]}"
    sheet = Sheet(law, cells, rates, open_cells)
    try:
        lines = lines_of(sheet)
    except RefusalError as refusal:
        unknown = (Line(name=rule.name, label=rule.label, value=None, number=rule.number) for rule in RULES)
        return Computation(
            rule_version=version, lines={line.name: line for line in unknown}, refusal=Problem.of(refusal)
        )
    if sheet.open_to_all:
        lines = {name: _also_provisional(line, sheet.open_to_all) for name, line in lines.items()}
    questions = tuple(sheet.questions.values())
    return Computation(rule_version=version, lines=lines, payments=payments(sheet), questions=questions)


def _also_provisional(line: Line, open_cells: Collection[str]) -> Line:
    """No rule reads these, but their answer could take the whole return out of scope."""
    return line.model_copy(update={"provisional_on": tuple(sorted({*line.provisional_on, *open_cells}))})
