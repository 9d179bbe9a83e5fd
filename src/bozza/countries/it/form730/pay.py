"""Quadro C: what counts of pay and pensions, after exempt parts and with benefits over their limits."""

from bozza.countries.it.form730.buildings import building_income, main_home_deduction
from bozza.countries.it.form730.flat_pay import bonuses, tips
from bozza.countries.it.form730.land import land_income
from bozza.countries.it.form730.miscellaneous import other_income
from bozza.countries.it.form730.sheet import Sheet
from bozza.i18n import tr
from bozza.rules.graph import line, step
from bozza.rules.term import ZERO, Term, less, not_negative, total

_PENSION, _COMMUNITY_WORK, _CROSS_BORDER, _ORPHAN = "1", "3", "4", "7"
PENSIONS = (_PENSION, _ORPHAN)
_SPORT = ("8", "9")
_CHILD = ("F1", "F", "D")


def rows_of_work(sheet: Sheet) -> list[str]:
    return [row for row in sheet.rows("C1", "1", "3") if sheet.code(f"{row}.1") not in PENSIONS]


def gross_pay(sheet: Sheet, *kinds: str) -> Term:
    """Rows C1 to C3 of these kinds. A row without a kind is work."""
    rows = sheet.rows("C1", "1", "3")
    return total(sheet.number(f"{row}.3") for row in rows if (sheet.code(f"{row}.1") or "2") in kinds)


def _beyond_exempt(sheet: Sheet, name: str, *kinds: str) -> Term:
    pay = gross_pay(sheet, *kinds)
    return not_negative(pay - sheet.law("exempt_pay")[name]) if pay else ZERO


def sport_pay(sheet: Sheet) -> Term:
    return _beyond_exempt(sheet, "sport", *_SPORT)


@step
def moved_pay(sheet: Sheet) -> Term:
    """What the return adds to the pay on the CUs, or takes from it."""
    return total((bonuses(sheet).moved, tips(sheet).moved, _fringe_benefits(sheet), _relocation(sheet)))


def _fringe_benefits(sheet: Sheet) -> Term:
    """Over the limit they are taxed whole. An employer whose own benefits are over it has taxed them already."""
    if not (rows := sheet.rows("C17")):
        return ZERO
    law, basic, with_children = sheet.law("fringe_benefits"), sheet.column("C17", "1"), sheet.column("C17", "2")
    has_children = any(sheet.code(f"{row}.1") in _CHILD for row in sheet.rows("FAM2", "1"))
    granted = basic + with_children
    if granted > law["limit"] and bool(with_children) != has_children:
        sheet.law("fringe_and_family")
    if granted <= law["with_children" if with_children or has_children else "limit"]:
        return ZERO
    amounts = ((sheet.sum(f"{row}.1", f"{row}.2"), bool(sheet.number(f"{row}.2"))) for row in rows)
    return total(amount for amount, higher in amounts if amount <= law["with_children" if higher else "limit"])


def _relocation(sheet: Sheet) -> Term:
    if not (refunded := sheet.number("C18")) or not sheet.in_force("relocation"):
        return ZERO
    if (excess := refunded - sheet.law("relocation")["exempt"]) <= 0:
        return ZERO
    if (taxed := sheet.given("payroll.relocation_taxed")) is None:
        sheet.law("relocation_excess")
    return not_negative(less(excess, taxed or ZERO))


@step
def _regular_pay(sheet: Sheet) -> Term:
    exempted = _beyond_exempt(sheet, "cross_border", _CROSS_BORDER), sport_pay(sheet)
    return not_negative(total((gross_pay(sheet, "2"), *exempted, moved_pay(sheet))))


@step
def taxed_community_work(sheet: Sheet) -> Term:
    """On a low income it was taxed for good at source, and stays out."""
    if not (pay := gross_pay(sheet, _COMMUNITY_WORK)):
        return ZERO
    earned = _regular_pay(sheet), pension_pay(sheet), sheet.column("C6", "2")
    rest = total((*earned, land_income(sheet), building_income(sheet), other_income(sheet)))
    return pay if rest - main_home_deduction(sheet) > sheet.law("community_work")["other_income_up_to"] else ZERO


@step
def work_pay(sheet: Sheet) -> Term:
    return total((_regular_pay(sheet), taxed_community_work(sheet)))


@step
def pension_pay(sheet: Sheet) -> Term:
    return total((gross_pay(sheet, _PENSION), _beyond_exempt(sheet, "orphan", _ORPHAN)))


@line("4", "TUIR art. 49-52", tr("Work and pension income"))
def earned_income(sheet: Sheet) -> Term:
    if moved_pay(sheet):
        sheet.because(
            tr("It allows for bonuses, tips and benefits that are over their limits, or whose taxation was changed.")
        )
    return total((work_pay(sheet), pension_pay(sheet), sheet.column("C6", "2")))


@line(
    None,
    "D.Lgs. 95/2017 art. 45(2)",
    tr("Credit for police and armed forces"),
)
def defence_credit(sheet: Sheet) -> Term:
    if not (claimed := sheet.sum("C15.1", "C15.2")):
        return ZERO
    if sheet.sum("C15.2", "C15.3"):
        sheet.law("defence_unused")
    room = not_negative(less(sheet.law("defence_credit")["most"], sheet.number("C15.3")))
    return room if claimed > room else claimed
