"""Quadro A: income from land."""

from collections.abc import Iterable

from bozza.countries.it.form730.sheet import Sheet
from bozza.i18n import tr
from bozza.rules.graph import line
from bozza.rules.term import ZERO, Term, by_slices, capped, figure, less, total

_CONTROLLED_RENT = "2"
_LET = (_CONTROLLED_RENT, "3")
_WITHOUT_OWNERSHIP = ("4",)
_FAMILY_FARM = "6"
# A partnership works out its members' income: it is entered as it counts.
_PARTNER = ("5", "10", "11")
_UNTAXED_PARTNER, _FARMING_PARTNER = "10", "11"
_CROP_LOST, _YOUNG_TENANT = ("2", "6"), ("4", "6")
_AS_BUILDING = "2"


@line("1/2", "TUIR art. 25-34; D.Lgs. 23/2011 art. 8(1)", tr("Income from land"))
def land_income(sheet: Sheet) -> Term:
    ordinary = [sheet.number("land.income")]
    farmers: list[Term] = []
    for rows in _plots(sheet):
        sheet.because(
            tr("Cadastral incomes are revalued; on land that is not let, IMU replaces IRPEF on the owner's income.")
        )
        imu_free = any(sheet.ticked(f"{row}.9") for row in rows)
        let = [row for row in rows if sheet.required_code(f"{row}.2") in _LET and not sheet.ticked(f"{row}.10")]
        ordinary.append(_let(sheet, let))
        for row in rows:
            if row not in let:
                income = _row(sheet, row, imu_free=imu_free)
                (farmers if _is_farmer(sheet, row) else ordinary).append(income)
    return total((*ordinary, _farmers_share(sheet, total(farmers))))


def _plots(sheet: Sheet) -> list[list[str]]:
    plots: list[list[str]] = []
    for row in sheet.rows("A1"):
        if plots and sheet.ticked(f"{row}.8"):
            plots[-1].append(row)
        else:
            plots.append([row])
    return plots


def _is_farmer(sheet: Sheet, row: str) -> bool:
    return sheet.ticked(f"{row}.10") and sheet.code(f"{row}.2") != _FARMING_PARTNER


def _row(sheet: Sheet, row: str, *, imu_free: bool) -> Term:
    title = sheet.code(f"{row}.2")
    if title in _PARTNER:
        return ZERO if title == _UNTAXED_PARTNER else sheet.sum(f"{row}.1", f"{row}.3")
    if sheet.code(f"{row}.7") in _CROP_LOST:
        return ZERO
    if title in _LET:
        return _owners(sheet, row)
    taxed = imu_free and title not in _WITHOUT_OWNERSHIP
    farming = _revalued(sheet, row, "3", "farming")
    # A member of a family farm, and one who farms with others, enter their own part for the whole period.
    if farming and title != _FAMILY_FARM and sheet.code(f"{row}.7") != "3":
        farming = sheet.held(farming, f"{row}.4", f"{row}.5")
    return total((_owners(sheet, row) if taxed else ZERO, farming))


def _owners(sheet: Sheet, row: str) -> Term:
    if sheet.code(f"{row}.11") == _AS_BUILDING:
        yearly = sheet.number(f"{row}.1") * sheet.law("land")["indoor_crops"]
    else:
        yearly = _revalued(sheet, row, "1", "owner")
    return sheet.held(yearly, f"{row}.4", f"{row}.5") if yearly else ZERO


def _revalued(sheet: Sheet, row: str, column: str, kind: str) -> Term:
    law, income = sheet.law("land"), sheet.number(f"{row}.{column}")
    if not income:
        return ZERO
    if sheet.code(f"{row}.7") not in _YOUNG_TENANT:
        income *= law[kind]
    return income if sheet.ticked(f"{row}.10") and not sheet.code(f"{row}.11") else income * law["further"]


def _let(sheet: Sheet, rows: list[str]) -> Term:
    """A controlled rent counts in place of the owner's income when it is well below it."""
    kept = [row for row in rows if sheet.code(f"{row}.7") not in _CROP_LOST]
    income = total(_owners(sheet, row) for row in kept)
    if all(sheet.code(f"{row}.2") != _CONTROLLED_RENT for row in rows):
        return income
    rent = _rents(sheet, rows, kept)
    if kept != rows:
        sheet.law("land_rent_with_loss")
    whole = total(_owners(sheet, row) for row in rows)
    return capped(rent, income) if rent < whole * sheet.law("land")["controlled_rent_under"] else income


def _rents(sheet: Sheet, rows: Iterable[str], kept: list[str]) -> Term:
    return total(
        sheet.shared_by(figure(sheet.required_code(f"{row}.6", "money")), f"{row}.5")
        if sheet.code(f"{row}.2") == _CONTROLLED_RENT
        else _owners(sheet, row)
        for row in rows
        if row in kept or sheet.code(f"{row}.2") == _CONTROLLED_RENT
    )


def _farmers_share(sheet: Sheet, income: Term) -> Term:
    if not income:
        return ZERO
    bands = sheet.law("farmers").slices()
    if not (exempt := sheet.number("F15")):
        return by_slices(income, bands)
    sheet.law("farming_partner")
    # F15 is what stayed out, and in the second band that is half of what filled it.
    first = bands[0][0] or ZERO
    before = exempt if exempt <= first else first + (exempt - first) * 2
    return less(by_slices(income + before, bands), by_slices(before, bands))
