"""Credits for work, pension and other income (TUIR art. 13)."""

from typing import NamedTuple

from bozza.countries.it.form730.family import on_scale, top_up
from bozza.countries.it.form730.income import reference_income
from bozza.countries.it.form730.miscellaneous import own_work_income
from bozza.countries.it.form730.pay import pension_pay, rows_of_work, sport_pay, work_pay
from bozza.countries.it.form730.sheet import YEAR_DAYS, Sheet
from bozza.i18n import tr
from bozza.rules.graph import line, step
from bozza.rules.parameters import Parameter
from bozza.rules.term import ZERO, Term, figure, larger, part, total

_FIXED_TERM = "2"
_DAYS_OVERLAP = tr("Days of work and pension exceed 365: those of pension were cut to fit.")


class Entitlement(NamedTuple):
    """The parts of one credit, before the days are applied. Only `by_days` is in proportion to the days."""

    by_days: Term = ZERO
    minimum: Term = ZERO
    top_up: Term = ZERO

    def alone(self) -> Term:
        return total((larger(self.by_days, self.minimum) if self.by_days < self.minimum else self.by_days, self.top_up))


class Credits(NamedTuple):
    """The credits for work, pension and other income."""

    work: Term = ZERO
    pension: Term = ZERO
    other: Term = ZERO


def _entitlement(law: Parameter, income: Term, days: Term, minimum: str = "minimum") -> Entitlement:
    band = law.band(income)
    if not band or not days:
        return Entitlement()
    return Entitlement(part(on_scale(band, income), days, YEAR_DAYS), band.get(minimum) or ZERO, top_up(law, income))


def work_entitlement(sheet: Sheet, income: Term) -> Entitlement:
    if not work_pay(sheet):
        return Entitlement()
    if sport_pay(sheet):
        sheet.law("sport_benefits")
    law = sheet.law("work_credit")
    has_minimum = law.rows("bands")[0].covers(income)
    fixed_term = has_minimum and any(sheet.code(f"{row}.2") == _FIXED_TERM for row in rows_of_work(sheet))
    return _entitlement(law, income, sheet.number("C5.1"), "fixed_term_minimum" if fixed_term else "minimum")


def _pension_entitlement(sheet: Sheet, income: Term) -> Entitlement:
    if not pension_pay(sheet):
        return Entitlement()
    days = sheet.number("C5.2")
    if work_pay(sheet) and days + sheet.number("C5.1") > YEAR_DAYS:
        sheet.warn(_DAYS_OVERLAP)
        days = figure(YEAR_DAYS) - sheet.number("C5.1")
    return _entitlement(sheet.law("pension_credit"), income, days)


def _work_and_pension(sheet: Sheet, income: Term) -> Credits:
    """They add up over different days, but neither their minimums nor their top-ups do."""
    work, pension = work_entitlement(sheet, income), _pension_entitlement(sheet, income)
    if not (work.by_days and pension.by_days):
        return Credits(work.alone(), pension.alone())
    if work.by_days < work.minimum or pension.by_days < pension.minimum or (work.top_up and pension.top_up):
        sheet.law("credits_combined")
    if work.by_days + pension.by_days < larger(work.minimum, pension.minimum):
        return Credits(work=work.minimum) if work.minimum > pension.minimum else Credits(pension=pension.minimum)
    pension_top_up = ZERO if work.top_up else pension.top_up
    return Credits(total((work.by_days, work.top_up)), total((pension.by_days, pension_top_up)))


def _other(sheet: Sheet, income: Term) -> Term:
    is_alimony = {sheet.ticked(f"{row}.1") for row in sheet.rows("C6") if sheet.number(f"{row}.2")}
    credit = ZERO
    if False in is_alimony or own_work_income(sheet):
        credit = _entitlement(sheet.law("other_income_credit"), income, figure(YEAR_DAYS)).alone()
    if True in is_alimony:
        sheet.law("alimony_credit")
        alimony = _entitlement(sheet.law("pension_credit"), income, figure(YEAR_DAYS)).by_days
        credit = alimony if alimony > credit else credit
    return credit


@step
def _credits(sheet: Sheet) -> Credits:
    income = reference_income(sheet)
    by_days, other = _work_and_pension(sheet, income), _other(sheet, income)
    together = by_days.work + by_days.pension
    sheet.because(
        tr("It falls as the reference income rises; those for work and pension are in proportion to the days.")
    )
    if other and together:
        sheet.law("credits_combined")
        sheet.because(
            tr("The credit for other income does not add to those for work and pension: the larger one counts.")
        )
    return Credits(other=other) if other > together else by_days


@line("25", "TUIR art. 13(1), (1.1)", tr("Credit for employment"))
def employment_credit(sheet: Sheet) -> Term:
    return _credits(sheet).work if work_pay(sheet) else ZERO


@line("26", "TUIR art. 13(3), (3-bis)", tr("Credit for a pension"))
def pension_credit(sheet: Sheet) -> Term:
    return _credits(sheet).pension if pension_pay(sheet) else ZERO


@line("27", "TUIR art. 13(5), (5-bis), (5-ter)", tr("Credit for other income"))
def other_income_credit(sheet: Sheet) -> Term:
    return _credits(sheet).other if sheet.column("C6", "2") or own_work_income(sheet) else ZERO


def income_credits(sheet: Sheet) -> Term:
    return total((employment_credit(sheet), pension_credit(sheet), other_income_credit(sheet)))
