"""Checks of a draft's cells against one another. Each finding has a stable code."""

from collections.abc import Callable

from bozza.core.errors import BozzaError
from bozza.countries.it.form730.buildings import LET
from bozza.countries.it.form730.cells import groups, locate
from bozza.countries.it.form730.claims import university_cap
from bozza.countries.it.form730.findings import finding
from bozza.countries.it.form730.forbidden import CHECKS, Found
from bozza.countries.it.form730.pay import PENSIONS, gross_pay
from bozza.countries.it.form730.sheet import YEAR_DAYS, Sheet
from bozza.countries.it.form730.values import parse_cell
from bozza.countries.it.law.regions import region_of_province
from bozza.rules.dossier import Cells
from bozza.rules.result import Finding

_WORK = ("2", "3", "4", "8", "9")
_WITHHELD = ("C9.1", "C10", "C11", "C12", "C13")
_GIFT_CODES = {"E8": ("61", "71", "76"), "E26": ("7",)}


def malformed(cells: Cells) -> list[Finding]:
    """The other checks make sense only once there are none of these."""
    found = []
    for cell, value in cells.items():
        if value and (at := locate(cell)) and at.group not in groups():
            found.append(finding("not_on_form", cell))
        try:
            parse_cell(cell, str(value))
        except BozzaError:
            found.append(finding("bad_value", cell))
    return found


def inconsistencies(sheet: Sheet) -> list[Finding]:
    return [finding(code, cell) for check in _CHECKS for code, cell in check(sheet)]


def _rows(sheet: Sheet) -> Found:
    """What the cells' table says of each row."""
    for name, group in groups().items():
        for row in sheet.filled_rows.get(name, ()):
            yield from (("row_incomplete", f"{row}.{n}") for n in group.required if not sheet.code(f"{row}.{n}"))
            for number, column in group.columns.items():
                cell = f"{row}.{number}"
                if column.excludes and sheet.ticked(cell) and sheet.ticked(f"{row}.{column.excludes}"):
                    yield "cells_exclusive", cell
                if column.within and sheet.number(cell) > sheet.sum(*(f"{row}.{n}" for n in column.within)):
                    yield "credit_overused" if name[0] in "FGW" else "over_its_base", cell


def _days(sheet: Sheet) -> Found:
    for cell, pay in (("C5.1", gross_pay(sheet, *_WORK)), ("C5.2", gross_pay(sheet, *PENSIONS))):
        if bool(pay) != bool(sheet.number(cell)):
            yield "days_missing" if pay else "days_without_income", cell
    if sheet.sum("C5.1", "C5.2") > YEAR_DAYS:
        yield "days_over_year", "C5.2"
    rented = [f"{row}.2" for row in sheet.rows("E71")] + ["E72.1"] * len(sheet.rows("E72"))
    if sum(sheet.days(cell).value for cell in rented) > YEAR_DAYS:
        yield "days_over_year", rented[0]


def _payroll(sheet: Sheet) -> Found:
    earned = sheet.column("C1", "3") + sheet.column("C6", "2")
    most, work = sheet.law("most_withheld"), gross_pay(sheet, "2", "3", "4")
    yield from (("withheld_too_high", cell) for cell in _WITHHELD if sheet.number(cell) > earned * most[cell])
    if sheet.in_force("wedge_credit") and work and not sheet.number("C14.6") and sheet.code("C14.5") != "2":
        yield "wedge_missing", "C14.6"
    # Each CU is rounded on its own, so the two totals may differ by a euro for each row.
    if sheet.number("C14.6") > gross_pay(sheet, *_WORK) + len(sheet.rows("C1")):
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
        if option and use not in (LET if option == "1" else ("3", "11")):
            yield "flat_tax_use", f"{row}.11"
        if use in LET and not sheet.code(f"{row}.6"):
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
    if sheet.rows("E57") and not sheet.rows("E41"):
        yield "furniture_without_works", "E57.2"
    if sheet.ticked("scope.superbonus") and not sheet.has("E41", "E56", "E61"):
        yield "row_incomplete", "E41.9"


def _domicile(sheet: Sheet) -> Found:
    region, town = sheet.code("domicile.region"), sheet.code("domicile.town")
    province = sheet.rates.province(town) if region and town else None
    if province and region_of_province(province) not in (None, region):
        yield "region_mismatch", "domicile.region"


_CHECKS: tuple[Callable[[Sheet], Found], ...] = (
    _rows, _days, _payroll, _family, _buildings, _expenses, _gifts, _works, _domicile, *CHECKS,
)  # fmt: skip
