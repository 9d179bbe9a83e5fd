"""Quadro E: what each expense may claim after its own franchise and cap, before any limit for high incomes."""

from collections import defaultdict
from typing import NamedTuple

from bozza.countries.it.form730.deductions import within_income
from bozza.countries.it.form730.income import reference_income
from bozza.countries.it.form730.land import land_income
from bozza.countries.it.form730.mortgage import mortgage_code
from bozza.countries.it.form730.sheet import Sheet
from bozza.i18n import tr
from bozza.rules.graph import step
from bozza.rules.parameters import Parameter
from bozza.rules.term import ZERO, Term, capped, figure, less, not_negative, total

_CODE_ASSUMED = tr("The mortgage in E7 has no code: it is taken as signed between 2022 and 2024.")
_STATE_ASSUMED = tr(
    "The university in row {row} is taken as a state one. If not, it has a cap: give the course and its place "
    "in that row."
)
_YOUNG_ASSUMED = tr(
    "The lease in E14 is taken as signed under the age of 35. If not, its caps are halved: give the age in that row."
)
_UNIVERSITY = "13"
_ZONES = {"1": "north", "2": "centre", "3": "south"}


class Claim(NamedTuple):
    """This year's spend and its rate. The ticks are those of the expenses in the law's file."""

    spend: Term
    rate: Term
    ceiling: bool = False
    phased: bool = False
    cut: bool = False
    early: bool = False


@step
def health_claims(sheet: Sheet) -> list[Claim]:
    law = sheet.law("health")
    ordinary = total((sheet.sum("E1.1", "E1.2"), capped(sheet.number("E2"), law["non_dependants_cap"])))
    aids = sheet.number("E3")
    spend = total((not_negative(ordinary - law["franchise"]) if ordinary else ZERO, aids))
    if ordinary + aids > law["spread_over"] and sheet.ticked("E1.spread"):
        spend /= law["years"]
    claims = [Claim(spend, law["rate"])] if ordinary or aids else []
    spread = [(row, sheet.number(f"{row}.2")) for row in (*sheet.rows("E5"), *sheet.rows("E6"))]
    if vehicle := sheet.number("E4.2"):
        spread.append(("E4", capped(vehicle, sheet.law("disability_vehicle")["cap"])))
    return claims + [_spread_claim(sheet, row, amount) for row, amount in spread]


def _spread_claim(sheet: Sheet, row: str, amount: Term) -> Claim:
    law, instalment = sheet.law("health"), int(sheet.number(f"{row}.1").value)
    if not instalment and not row.startswith("E6"):
        return Claim(amount, law["rate"])
    spend = amount / law["years"] if law["years"] >= instalment else ZERO
    return Claim(spend, law["rate"], early=paid_early(sheet, sheet.year - instalment + 1))


def paid_early(sheet: Sheet, year_paid: int) -> bool:
    return sheet.law("supplement_list")["paid_by"] >= year_paid


@step
def coded_claims(sheet: Sheet) -> list[Claim]:
    """Rows E7 to E14."""
    spent: dict[str, list[Term]] = defaultdict(list)
    laws: dict[str, Parameter] = {}
    for row in (*sheet.rows("E7"), *sheet.rows("E8")):
        if amount := sheet.number(f"{row}.2"):
            code = _code(sheet, row)
            laws[code] = sheet.coded("expense", f"{row}.1", code)
            spent[code].append(_university_fees(sheet, row, amount) if code == _UNIVERSITY else amount)
    pools: dict[str, Term] = defaultdict(lambda: ZERO)
    claims = []
    # Lower caps go first, so that a higher one in the same pool keeps what they leave.
    for code in sorted(spent, key=lambda code: ((laws[code].get("cap") or ZERO).value, int(code))):
        law, pool = laws[code], laws[code].word("pool") or code
        spend = _allowed(sheet, law, spent[code], pools[pool])
        pools[pool] = figure(pools[pool].value + spend.value)
        claims.append(Claim(spend, law["rate"], *map(law.says, ("ceiling", "phased", "cut", "early"))))
    return claims + _leasing_claims(sheet)


def _leasing_claims(sheet: Sheet) -> list[Claim]:
    if not sheet.sum("E14.3", "E14.4"):
        return []
    law, signed = sheet.law("leasing"), sheet.code("E14.1")
    if signed and not law.covers(int(signed[:4])):
        return []
    amounts = {"rent": sheet.number("E14.3"), "redemption": sheet.number("E14.4")}
    if not sheet.code("E14.aged_35") and any(amount > law[f"{name}_from_35"] for name, amount in amounts.items()):
        sheet.warn(_YOUNG_ASSUMED)
    age = "_from_35" if sheet.ticked("E14.aged_35") else ""
    spend = total(capped(amount, law[f"{name}{age}"]) for name, amount in amounts.items())
    return [Claim(spend, law["rate"], ceiling=True, phased=True, cut=True)]


def _code(sheet: Sheet, row: str) -> str:
    if row.startswith("E7") and not sheet.code(f"{row}.1"):
        sheet.warn(_CODE_ASSUMED)
        return str(mortgage_code(2024))
    return sheet.required_code(f"{row}.1")


def university_cap(sheet: Sheet, row: str) -> Term | None:
    """Only a private university has one."""
    if sheet.code(f"{row}.1") != _UNIVERSITY:
        return None
    course, zone = sheet.code(f"{row}.course"), sheet.code(f"{row}.zone")
    if not (course and zone):
        return None
    sheet.law("private_university_year")
    return sheet.law("private_university").rows("courses")[int(course) - 1][_ZONES[zone]]


def _university_fees(sheet: Sheet, row: str, fees: Term) -> Term:
    if sheet.code(f"{row}.course") or sheet.code(f"{row}.zone"):
        sheet.required_code(f"{row}.course")
        sheet.required_code(f"{row}.zone")
    if cap := university_cap(sheet, row):
        return capped(fees, cap)
    if any(
        fees > course[zone] for course in sheet.law("private_university").rows("courses") for zone in _ZONES.values()
    ):
        sheet.warn(_STATE_ASSUMED.format(row=row))
    return fees


def _allowed(sheet: Sheet, law: Parameter, amounts: list[Term], used_by_pool: Term) -> Term:
    """The cap comes first, then the franchise."""
    spend, cap, franchise = total(amounts), law.get("cap"), law.get("franchise")
    if spend < (law.get("least") or ZERO) or (law.get("up_to") and not law.covers(reference_income(sheet))):
        return ZERO
    if share := law.get("of_income"):
        spend = within_income(sheet, spend, share)
    if law.says("within_land_income"):
        return capped(spend, not_negative(less(land_income(sheet), used_by_pool)))
    if cap and law.says("each_row"):
        spend = total(capped(amount, cap) for amount in amounts)
    elif cap:
        spend = capped(spend, not_negative(less(cap, used_by_pool)))
    return not_negative(spend - franchise) if franchise else spend
