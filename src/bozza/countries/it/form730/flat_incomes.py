"""Quadro M: income taxed separately or at a flat rate, unless ordinary taxation is chosen."""

from typing import NamedTuple

from bozza.countries.it.form730.sheet import Sheet
from bozza.i18n import tr
from bozza.rules.graph import line, step
from bozza.rules.term import ZERO, Term, less, not_negative, percent, rounded, total

_STATE_BONDS = "A"
# State bonds and dividends cannot be moved to ordinary taxation.
ALWAYS_FLAT = (_STATE_BONDS, "H")


class Separate(NamedTuple):
    """A group of section I, and its columns: income, tax withheld, the tick for ordinary tax, and what comes off."""

    group: str
    income: str
    withheld: str | None = None
    ordinary: str | None = None
    relief: str | None = None


_SEPARATE = (
    Separate("M1", "3", "5", "7"),
    Separate("M2", "3", "4", "5"),
    Separate("M3", "3", ordinary="4"),
    Separate("M4", "1", ordinary="2"),
    Separate("M5", "3", "5", "6", relief="4"),
    Separate("M6", "1"),
    Separate("M7", "2"),
    Separate("M71", "2", "3"),
)


class Received(NamedTuple):
    """An income of quadro M, with the tax withheld on it."""

    income: Term
    withheld: Term
    ordinary: bool


@step
def _received(sheet: Sheet) -> list[Received]:
    def amount(row: str, column: str | None) -> Term:
        return sheet.number(f"{row}.{column}") if column else ZERO

    if not sheet.has_quadro("M"):
        return []
    found = [
        Received(
            not_negative(less(amount(row, kind.income), amount(row, kind.relief))),
            amount(row, kind.withheld),
            bool(amount(row, kind.ordinary)),
        )
        for kind in _SEPARATE
        for row in sheet.rows(kind.group)
    ]
    return found + [Received(sheet.number(f"{row}.3"), ZERO, True) for row in sheet.rows("M31") if _moved(sheet, row)]


def _moved(sheet: Sheet, row: str) -> bool:
    return sheet.ticked(f"{row}.7") and sheet.code(f"{row}.1") not in ALWAYS_FLAT


def moved_to_ordinary(sheet: Sheet) -> Term:
    return total(each.income for each in _received(sheet) if each.ordinary)


def withheld_on_moved(sheet: Sheet) -> Term:
    return total((*(each.withheld for each in _received(sheet) if each.ordinary), sheet.column("M81", "3")))


def ordinary_lessons(sheet: Sheet) -> Term:
    return sheet.number("M37.1") if sheet.ticked("M37.6") else ZERO


@line(
    None,
    "D.L. 669/1996 art. 1(3)",
    tr("Advance on income taxed separately"),
)
def separate_tax_advance(sheet: Sheet) -> Term:
    apart = [each for each in _received(sheet) if not each.ordinary]
    if apart:
        sheet.warn(
            tr("On income taxed separately the tax agency will later bill the balance, which is not worked out here.")
        )
    if not (income := total(each.income for each in apart if not each.withheld)):
        return ZERO
    return not_negative(less(income * sheet.law("separate_tax")["advance"], sheet.column("M81", "4")))


def foreign_capital_tax(sheet: Sheet) -> Term:
    return total(_foreign_capital(sheet, row) for row in sheet.rows("M31") if not _moved(sheet, row))


def _foreign_capital(sheet: Sheet, row: str) -> Term:
    if stated := sheet.code(f"{row}.4"):
        rate = percent(stated)
    else:
        kind = sheet.required_code(f"{row}.1", "code")
        rate = sheet.law("foreign_capital")["state_bonds" if kind == _STATE_BONDS else "rate"]
    return not_negative(less(rounded(sheet.number(f"{row}.3") * rate), sheet.number(f"{row}.5")))


def bonds_tax(sheet: Sheet) -> Term:
    rates = ((row, percent(sheet.required_code(f"{row}.2", "percent"))) for row in sheet.rows("M32"))
    return total(rounded(sheet.number(f"{row}.1") * rate) for row, rate in rates)


def _at_rate(sheet: Sheet, amount: Term, name: str) -> Term:
    return rounded(amount * sheet.law("flat_incomes")[name]) if amount else ZERO


def deposits_tax(sheet: Sheet) -> Term:
    return _at_rate(sheet, sheet.number("M33.1"), "deposits")


def stock_options_tax(sheet: Sheet) -> Term:
    return not_negative(less(_at_rate(sheet, sheet.number("M34.2"), "stock_options"), sheet.number("M34.3")))


def boat_hire_tax(sheet: Sheet) -> Term:
    if proceeds := sheet.number("M35.1"):
        sheet.law("boat_hire_advance")
    return _at_rate(sheet, proceeds, "boat_hire")


def seized_assets_tax(sheet: Sheet) -> Term:
    return _at_rate(sheet, sheet.number("M36.1"), "seized_assets")


def lessons_tax(sheet: Sheet) -> Term:
    return ZERO if sheet.ticked("M37.6") else _at_rate(sheet, sheet.number("M37.1"), "lessons")


def swiss_pay_tax(sheet: Sheet) -> Term:
    if contribution := sheet.number("M38.3"):
        sheet.law("swiss_contribution")
    return not_negative(less(_at_rate(sheet, sheet.number("M38.2"), "swiss_tax"), contribution))


def foreign_pensioner_tax(sheet: Sheet) -> Term:
    """Column 3 is all the income from abroad, the pension included."""
    incomes = (sheet.number(f"{row}.3") or sheet.number(f"{row}.2") for row in sheet.rows("M54"))
    return _at_rate(sheet, total(incomes), "foreign_pensioner")


_TAXES = (
    foreign_capital_tax, bonds_tax, deposits_tax, stock_options_tax, boat_hire_tax, seized_assets_tax, lessons_tax,
    swiss_pay_tax, foreign_pensioner_tax,
)  # fmt: skip


@line(
    None,
    "TUIR art. 18, 24-ter; L. 145/2018 art. 1(13)",
    tr("Substitute taxes of quadro M"),
)
def substitute_tax_m(sheet: Sheet) -> Term:
    if not sheet.has_quadro("M"):
        return ZERO
    sheet.because(tr("Each income pays its own flat rate, and stays out of the total income."))
    return total(tax(sheet) for tax in _TAXES)
