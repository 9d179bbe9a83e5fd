"""Building works, furniture and energy saving: each year claims one instalment, at the rate of the year of payment."""

from collections import defaultdict

from bozza.countries.it.form730.claims import Claim, paid_early
from bozza.countries.it.form730.sheet import RefusalError, Sheet
from bozza.i18n import tr
from bozza.rules.graph import line, step
from bozza.rules.parameters import Table
from bozza.rules.term import ZERO, Term, capped, figure, less, not_negative, percent, total

_MAIN_HOME = "3"


def _year_paid(sheet: Sheet, year_cell: str, instalment_cell: str) -> int:
    if year := sheet.code(year_cell):
        return int(year)
    return sheet.year + 1 - int(sheet.code(instalment_cell) or sheet.required_code(year_cell))


def _rate(sheet: Sheet, period: Table, rate_code_cell: str) -> Term:
    higher = period.get("main_home_rate")
    return higher if higher and sheet.code(rate_code_cell) == _MAIN_HOME else period["rate"]


def _instalment(sheet: Sheet, spend: Term, rate: Term, years: Term, paid: int) -> Claim:
    running = paid <= sheet.year and years > sheet.year - paid
    counts = sheet.in_force("ceiling") and sheet.law("ceiling")["works_from"] <= paid
    return Claim(spend / years if running else ZERO, rate, ceiling=counts, early=paid_early(sheet, paid))


def _no_credit(row: str, paid: int) -> RefusalError:
    text = tr("The kind of works in row {row} earns no credit when paid in {paid}. Check its code and year.").format(
        row=row, paid=paid
    )
    return RefusalError("unsupported_code", text)


@step
def _renovations(sheet: Sheet) -> list[tuple[Term, Claim]]:
    """Each row's eligible spend and its claim. Rows for one property and one year share the cap."""
    used: dict[tuple[object, ...], Term] = defaultdict(lambda: ZERO)
    found = []
    for row in sheet.rows("E41"):
        law = sheet.coded("works", f"{row}.2", sheet.code(f"{row}.2") or "ordinary")
        paid = _year_paid(sheet, f"{row}.1", f"{row}.8")
        if not (period := law.band(paid)):
            raise _no_credit(row, paid)
        spend = sheet.number(f"{row}.9")
        if cap := law.get("cap"):
            pool = sheet.code(f"{row}.10") or row, paid, cap.value
            spend = capped(spend, not_negative(less(cap, sheet.number(f"{row}.earlier"), used[pool])))
            used[pool] = figure(used[pool].value + spend.value)
        found.append((spend, _instalment(sheet, spend, _rate(sheet, period, f"{row}.7"), period["years"], paid)))
    return found


@line(None, "TUIR art. 16-bis; D.L. 63/2013 art. 16(1)", tr("Eligible spend on renovation"))
def renovation_eligible_spend(sheet: Sheet) -> Term:
    return total(spend for spend, _ in _renovations(sheet))


def renovation_claims(sheet: Sheet) -> list[Claim]:
    return [claim for _, claim in _renovations(sheet)]


@step
def furniture_claims(sheet: Sheet) -> list[Claim]:
    law, claims = sheet.law("furniture"), []
    for row in sheet.rows("E57"):
        for instalment, amount in ((f"{row}.1", f"{row}.2"), (f"{row}.3", f"{row}.4")):
            paid = sheet.year + 1 - int(sheet.code(instalment) or 1)
            if (spend := sheet.number(amount)) and (period := law.band(paid)):
                claims.append(_instalment(sheet, capped(spend, period["cap"]), law["rate"], law["years"], paid))
    return claims


@step
def energy_claims(sheet: Sheet) -> list[Claim]:
    return [_energy_claim(sheet, row) for row in sheet.rows("E61")]


def _energy_claim(sheet: Sheet, row: str) -> Claim:
    """Here the cap is on the credit, not on the spend."""
    law, kind = sheet.law("energy"), sheet.coded("energy", f"{row}.1", sheet.required_code(f"{row}.1"))
    paid = _year_paid(sheet, f"{row}.2", f"{row}.7")
    period = law.band(paid) or kind.band(paid)
    if not period or (kind.get("last_year") or figure(paid)) < paid:
        raise _no_credit(row, paid)
    stated = sheet.code(f"{row}.rate")
    rate = percent(stated) if stated else _rate(sheet, period, f"{row}.6")
    spend, cap = sheet.number(f"{row}.8"), kind.get("credit_cap")
    if cap and rate:
        spend = capped(spend, cap / rate)
    return _instalment(sheet, spend, rate, law["years"], paid)
