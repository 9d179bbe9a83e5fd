"""Costs that are claimed over several years, at the rate of the year of payment."""

from typing import NamedTuple

from bozza.countries.it.form730.claims import Claim, paid_early
from bozza.countries.it.form730.sheet import Sheet, question
from bozza.i18n import tr
from bozza.rules.parameters import Parameter, Table
from bozza.rules.term import ZERO, Term

_FULL_SUPERBONUS, _MAIN_HOME = "1", "3"
_NO_CREDIT = tr(
    "The kind of cost in row {row} earns no credit when paid in {paid}. Check its code: in which year was it paid?"
)


class Timing(NamedTuple):
    """The columns of a group that tell how a cost is spread. `superbonus` lists the rate codes that claim it."""

    year: str
    rate: str
    number: str
    option: str
    superbonus: str = "12"


class Schedule(NamedTuple):
    """The rate and the years over which a cost is claimed.

    `first` is the year of the first instalment, which is that of payment but for one option.
    """

    rate: Term
    years: Term
    paid: int
    first: int
    superbonus: bool = False

    def runs_in(self, year: int) -> bool:
        return self.first <= year and self.years > year - self.first


TIMING = {
    "E41": Timing("1", "7", "8", "8A"),
    "E56": Timing("2", "4", "5", "5A", "1234"),
    "E61": Timing("2", "6", "7", "7A"),
}


def year_paid(sheet: Sheet, row: str, timing: Timing) -> int:
    if not sheet.code(f"{row}.{timing.year}") and (number := sheet.code(f"{row}.{timing.number}")):
        return sheet.year + 1 - int(number)
    return int(sheet.required_code(f"{row}.{timing.year}"))


def schedule(
    sheet: Sheet, row: str, timing: Timing, kind: Parameter, period: Table | None, years: Term | None = None
) -> Schedule:
    """`period` has the ordinary rate for the year of payment, if there is one, and the years unless they are given."""
    paid, code = year_paid(sheet, row, timing), sheet.code(f"{row}.{timing.rate}")
    if kind.says("superbonus") and ((code and code in timing.superbonus) or not kind.rows("bands")):
        if boosted := sheet.law("superbonus").band(paid):
            return _superbonus(sheet, row, timing, boosted, paid)
        period = None
    if not period:
        text = _NO_CREDIT.format(row=row, paid=paid)
        sheet.ask(question(f"{row}.{timing.year}", "integer", text, minimum=1950, maximum=sheet.year))
    higher = period.get("main_home_rate") if code == _MAIN_HOME else None
    return Schedule(higher or period["rate"], years or period["years"], paid, paid)


def _superbonus(sheet: Sheet, row: str, timing: Timing, period: Table, paid: int) -> Schedule:
    law, rate = sheet.law("superbonus"), period.get("reduced_rate")
    if rate is None or sheet.required_code(f"{row}.{timing.rate}") == _FULL_SUPERBONUS:
        rate = law["rate"]
    # The option for 2022 skipped that year's return, and shows only in the instalment's number.
    if period.says("option_starts_late") and sheet.code(f"{row}.{timing.number}") == str(sheet.year - paid):
        return Schedule(rate, law["option_years"], paid, paid + 1, superbonus=True)
    ticked = period.says("option_by_tick") and sheet.ticked(f"{row}.{timing.option}")
    return Schedule(rate, law["option_years"] if ticked else period["years"], paid, paid, superbonus=True)


def instalment(sheet: Sheet, spend: Term, plan: Schedule) -> Claim:
    counts = sheet.in_force("ceiling") and sheet.law("ceiling")["works_from"] <= plan.paid
    share = spend / plan.years if plan.runs_in(sheet.year) else ZERO
    return Claim(share, plan.rate, ceiling=counts, early=paid_early(sheet, plan.paid))


def raised_cap(sheet: Sheet, cap: Term, plan: Schedule, quake_cell: str) -> Term:
    return cap * sheet.law("superbonus")["quake_cap"] if plan.superbonus and sheet.ticked(quake_cell) else cap
