"""Checks of a draft's cells against one another. Each finding has a stable code."""

from collections.abc import Callable, Iterator

from bozza.core.errors import BozzaError
from bozza.countries.it.form730.claims import university_cap
from bozza.countries.it.form730.findings import finding
from bozza.countries.it.form730.income import pension_pay, work_pay
from bozza.countries.it.form730.sheet import YEAR_DAYS, Sheet
from bozza.countries.it.form730.values import parse_cell
from bozza.countries.it.law.regions import region_of_province
from bozza.rules.dossier import Cells
from bozza.rules.result import Finding

# What a check yields: the finding's code, and the cell that it is about.
Found = Iterator[tuple[str, str | None]]

_REQUIRED = {
    "FAM2": "1", "B1": "1 2", "C1": "1 3", "C6": "2", "D3": "1 2", "E7": "1 2", "E8": "1 2", "E26": "1 2",
    "E41": "1 9", "E61": "1 2 8", "E71": "1", "F11": "1 2",
}  # fmt: skip
# No rate of the tax or surcharge is above this share of the income, in %.
_MOST_WITHHELD = {"C9.1": 43, "C10": 4, "C11": 2, "C12": 2, "C13": 2}
_GIFT_CODES = {"E8": ("61", "71", "76"), "E26": ("7",)}


def malformed(cells: Cells) -> list[Finding]:
    """The other checks make sense only once there are none of these."""
    found = []
    for cell, value in cells.items():
        try:
            parse_cell(cell, str(value))
        except BozzaError:
            found.append(finding("bad_value", cell))
    return found


def inconsistencies(sheet: Sheet) -> list[Finding]:
    return [finding(code, cell) for check in _CHECKS for code, cell in check(sheet)]


def _rows(sheet: Sheet) -> Found:
    for group, columns in _REQUIRED.items():
        cells = (f"{row}.{number}" for row in sheet.rows(group) for number in columns.split())
        yield from (("row_incomplete", cell) for cell in cells if not sheet.code(cell))


def _days(sheet: Sheet) -> Found:
    for cell, pay in (("C5.1", work_pay(sheet)), ("C5.2", pension_pay(sheet))):
        if bool(pay) != bool(sheet.number(cell)):
            yield "days_missing" if pay else "days_without_income", cell
    if sheet.sum("C5.1", "C5.2") > YEAR_DAYS:
        yield "days_over_year", "C5.2"
    if sheet.column("E71", "2") + sheet.number("E72.1") > YEAR_DAYS:
        yield "days_over_year", "E71.2"
    days = 0
    for row in sheet.rows("B1"):
        days = sheet.days(f"{row}.3").rounded() + (days if sheet.ticked(f"{row}.8") else 0)
        if days > YEAR_DAYS:
            yield "days_over_year", f"{row}.3"


def _payroll(sheet: Sheet) -> Found:
    earned = sheet.column("C1", "3") + sheet.column("C6", "2")
    yield from (
        ("withheld_too_high", cell) for cell, most in _MOST_WITHHELD.items() if sheet.number(cell) * 100 > earned * most
    )
    if sheet.in_force("wedge_credit") and work_pay(sheet) and not sheet.number("C14.6") and sheet.code("C14.5") != "2":
        yield "wedge_missing", "C14.6"
    # Each CU is rounded on its own, so the two totals may differ by a euro for each row.
    if sheet.number("C14.6") > work_pay(sheet) + len(sheet.rows("C1")):
        yield "wedge_over_work", "C14.6"
    if sheet.number("C5.1") and sheet.number("C14.8") > sheet.number("C5.1"):
        yield "wedge_over_work", "C14.8"
    for code, paid in (("C14.1", "C14.2"), ("C14.9", "C14.10")):
        if sheet.code(code) and (sheet.code(code) == "1") != bool(sheet.number(paid)):
            yield "paid_code_mismatch", code


def _family(sheet: Sheet) -> Found:
    for row in sheet.rows("FAM2"):
        share = sheet.code(f"{row}.7")
        if sheet.code(f"{row}.1") in ("F1", "F", "D") and share not in ("", "0", "50", "100", "C"):
            yield "child_share", f"{row}.7"
        if sheet.code(f"{row}.6") and sheet.number(f"{row}.10") > sheet.number(f"{row}.6"):
            yield "credit_months", f"{row}.10"
        if share == "C" and sheet.number("FAM1.6") >= 12:
            yield "lone_parent_with_spouse", f"{row}.7"


def _buildings(sheet: Sheet) -> Found:
    at_lower_rate = False
    for row in sheet.rows("B1"):
        use, option = sheet.code(f"{row}.2"), sheet.code(f"{row}.11")
        if option and use not in (("3", "4", "8", "11", "12") if option == "1" else ("3", "11")):
            yield "flat_tax_use", f"{row}.11"
        if use in ("3", "4", "8", "11", "12") and not sheet.code(f"{row}.6"):
            yield "row_incomplete", f"{row}.6"
        if option == "2" and at_lower_rate and not sheet.ticked(f"{row}.8"):
            yield "short_let_rate", f"{row}.11"
        at_lower_rate |= option == "2"


def _expenses(sheet: Sheet) -> Found:
    if (health := sheet.sum("E1.1", "E1.2", "E2")) and health <= sheet.law("health")["franchise"]:
        yield "under_franchise", "E1.2"
    for row in (*sheet.rows("E7"), *sheet.rows("E8")):
        if sheet.in_force(name := f"expense.{sheet.code(f'{row}.1')}"):
            law, amount = sheet.law(name), f"{row}.2"
            cap, franchise = law.get("cap") or university_cap(sheet, row), law.get("franchise")
            if cap and sheet.number(amount) > cap:
                yield "over_cap", amount
            if franchise and sheet.number(amount) <= franchise:
                yield "under_franchise", amount


def _gifts(sheet: Sheet) -> Found:
    rows = ((group, row, sheet.code(f"{row}.1")) for group in _GIFT_CODES for row in sheet.rows(group))
    claimed = {code: f"{row}.2" for group, row, code in rows if code in _GIFT_CODES[group]}
    cells = [cell for cell in (*claimed.values(), "E36.1") if sheet.number(cell)]
    if len(cells) > 1:
        yield "gift_reliefs_mixed", cells[-1]


def _works(sheet: Sheet) -> Found:
    for group, year, instalment in (("E41", "1", "8"), ("E61", "2", "7")):
        for row in sheet.rows(group):
            paid, number = sheet.number(f"{row}.{year}"), sheet.number(f"{row}.{instalment}")
            if paid > sheet.year or (paid and number and (paid + number).value != sheet.year + 1):
                yield "instalment_mismatch", f"{row}.{instalment}"
    for row in sheet.rows("E41"):
        name, paid = f"works.{sheet.code(f'{row}.2') or 'ordinary'}", sheet.number(f"{row}.1")
        period = sheet.law(name).band(paid) if paid and sheet.in_force(name) else None
        if period and paid + period["years"] <= sheet.year:
            yield "instalments_ended", f"{row}.9"
    if sheet.rows("E57") and not sheet.rows("E41"):
        yield "furniture_without_works", "E57.2"


def _old_credits(sheet: Sheet) -> Found:
    for credit, used in (("F3.1", "F3.2"), ("F3.5", "F3.6"), ("F3.8", "F3.9"), ("F3.11", "F3.12")):
        if sheet.number(used) > sheet.number(credit):
            yield "credit_overused", used


def _domicile(sheet: Sheet) -> Found:
    region, town = sheet.code("domicile.region"), sheet.code("domicile.town")
    province = sheet.rates.province(town) if region and town else None
    if province and region_of_province(province) not in (None, region):
        yield "region_mismatch", "domicile.region"


_CHECKS: tuple[Callable[[Sheet], Found], ...] = (
    _rows, _days, _payroll, _family, _buildings, _expenses, _gifts, _works, _old_credits, _domicile,
)  # fmt: skip
