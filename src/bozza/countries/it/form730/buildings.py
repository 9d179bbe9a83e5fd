"""Quadro B: income from buildings, and the flat tax on rents (cedolare secca)."""

from typing import NamedTuple

from bozza.countries.it.form730.miscellaneous import has_flat_tax
from bozza.countries.it.form730.sheet import Sheet
from bozza.i18n import tr
from bozza.rules.graph import line, step
from bozza.rules.term import ZERO, Term, larger, total

_MAIN_HOME = ("1", "5")
_PARTLY_LET_HOME = ("11", "12")
_ABRUZZO_LEASE = "14"
LET = ("3", "4", "8", *_PARTLY_LET_HOME, _ABRUZZO_LEASE)
_AGREED_RENT = ("8", "12")
# A partnership works out its members' income: it is entered as it counts.
_TAXED_PARTNER, _UNTAXED_PARTNER = "16", "17"
_DESTROYED = "1"
_OWN_PART_OF_RENT = ("5", "8")
_VACANT = "2"
_CONTROLLED_RENT = "4"
_NO_IMU, _HOME_PAYS_IMU, _SAME_TOWN = "1", "2", "3"


class Building(NamedTuple):
    """What one row of quadro B yields."""

    income: Term = ZERO
    is_main_home: bool = False
    flat_tax_rate: Term | None = None


@step
def _buildings(sheet: Sheet) -> list[Building]:
    sublets = (_sublet(sheet, row) for row in sheet.rows("D4") if has_flat_tax(sheet, row))
    return [*(_building(sheet, row) for row in sheet.rows("B1")), *sublets]


def _sublet(sheet: Sheet, row: str) -> Building:
    rate = sheet.law("flat_tax")["rate" if sheet.code(f"{row}.2") == "1" else "further_short_lets"]
    return Building(sheet.number(f"{row}.4"), flat_tax_rate=rate)


def _building(sheet: Sheet, row: str) -> Building:
    law, use, imu = sheet.law("buildings"), sheet.required_code(f"{row}.2"), sheet.code(f"{row}.12")
    special, rent = sheet.code(f"{row}.7"), sheet.number(f"{row}.6")
    if use in (_TAXED_PARTNER, _UNTAXED_PARTNER) or special == _DESTROYED:
        return Building(sheet.number(f"{row}.1") if use == _TAXED_PARTNER else ZERO)
    cadastral = sheet.held(sheet.number(f"{row}.1") * law["revaluation"], f"{row}.3", f"{row}.4")
    if special not in _OWN_PART_OF_RENT:
        rent = sheet.shared_by(rent, f"{row}.4")
    if use in _PARTLY_LET_HOME:
        sheet.law("partly_let_home")
    if use in _MAIN_HOME or (use in _PARTLY_LET_HOME and rent <= cadastral):
        return Building() if imu == _HOME_PAYS_IMU else Building(cadastral, is_main_home=True)
    if use in LET:
        return _let(sheet, row, cadastral, rent)
    if imu not in (_NO_IMU, _SAME_TOWN):
        return Building()
    if use == _VACANT:
        cadastral = cadastral * sheet.law("vacant_home")["thirds"] / 3
    return Building(cadastral * law["same_town"] if imu == _SAME_TOWN else cadastral)


def _let(sheet: Sheet, row: str, cadastral: Term, rent: Term) -> Building:
    use, option = sheet.code(f"{row}.2"), sheet.code(f"{row}.11")
    if cadastral > rent:
        sheet.law("let_building")
    income = larger(cadastral, rent)
    if option:
        rate = (
            "further_short_lets"
            if option == "3"
            else "agreed_rent"
            if option == "1" and use in _AGREED_RENT
            else "rate"
        )
        return Building(income, flat_tax_rate=sheet.law("flat_tax")[rate])
    # With no rent received, the cadastral income is taxed all the same.
    if use == _CONTROLLED_RENT and rent:
        return Building(rent)
    reduced = use in (*_AGREED_RENT, _ABRUZZO_LEASE)
    return Building(income * sheet.law("buildings")["agreed_rent"] if reduced else income)


@line("3", "TUIR art. 37, 41; D.Lgs. 23/2011 art. 8", tr("Income from buildings"))
def building_income(sheet: Sheet) -> Term:
    sheet.because(tr("Cadastral income is revalued; on a building that is not let, IMU usually replaces IRPEF."))
    return total(each.income for each in _buildings(sheet) if each.flat_tax_rate is None)


@line("12", "TUIR art. 10(3-bis)", tr("Main-home deduction"))
def main_home_deduction(sheet: Sheet) -> Term:
    return total(each.income for each in _buildings(sheet) if each.is_main_home)


@line("6", "D.Lgs. 23/2011 art. 3(2)", tr("Rents under the flat tax"))
def flat_tax_base(sheet: Sheet) -> Term:
    return total(each.income for each in _buildings(sheet) if each.flat_tax_rate is not None)


@line(None, "D.Lgs. 23/2011 art. 3; D.L. 50/2017 art. 4", tr("Flat tax on rents"))
def flat_tax(sheet: Sheet) -> Term:
    return total(each.income * each.flat_tax_rate for each in _buildings(sheet) if each.flat_tax_rate is not None)
