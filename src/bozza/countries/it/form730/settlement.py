"""What is left to pay or to get back, and the advances for the next year."""

from bozza.countries.it.form730.balances import (
    difference,
    flat_tax_balance,
    irpef_balance,
    municipal_balance,
    regional_balance,
)
from bozza.countries.it.form730.buildings import flat_tax
from bozza.countries.it.form730.flat_incomes import separate_tax_advance
from bozza.countries.it.form730.flat_pay import bonus_tax_balance
from bozza.countries.it.form730.levies import substitute_advance_first, substitute_advance_second, substitute_settled
from bozza.countries.it.form730.municipal import municipal_advance
from bozza.countries.it.form730.sheet import Sheet
from bozza.countries.it.form730.thresholds import advance_on, payable
from bozza.i18n import tr
from bozza.rules.graph import line, step
from bozza.rules.term import ZERO, Term, capped, less, not_negative, total

_SMALL = "L. 266/2005 art. 1(137)"
_ADVANCE = "D.P.R. 435/2001 art. 17(3)"
_FLAT_TAX = "D.Lgs. 23/2011 art. 3(4)"


@line("91", _SMALL, tr("IRPEF to pay or refund"))
def irpef_settled(sheet: Sheet) -> Term:
    return payable(sheet, irpef_balance(sheet))


@line("92", _SMALL, tr("Regional surcharge to pay or refund"))
def regional_settled(sheet: Sheet) -> Term:
    return payable(sheet, regional_balance(sheet))


@line("93", _SMALL, tr("Municipal surcharge to pay or refund"))
def municipal_settled(sheet: Sheet) -> Term:
    return payable(sheet, municipal_balance(sheet))


@line("99", _SMALL, tr("Flat tax to pay or refund"))
def flat_tax_settled(sheet: Sheet) -> Term:
    return payable(sheet, flat_tax_balance(sheet))


@line(None, _SMALL, tr("Flat tax on bonuses to pay or refund"))
def bonus_tax_settled(sheet: Sheet) -> Term:
    if (balance := payable(sheet, bonus_tax_balance(sheet))) > 0:
        sheet.law("unlisted_tax_codes")
    return balance


@line(None, _SMALL, tr("Advance on separate taxation to pay"))
def separate_tax_settled(sheet: Sheet) -> Term:
    return payable(sheet, separate_tax_advance(sheet))


@line(None, _SMALL, tr("Municipal advance to pay"))
def municipal_advance_settled(sheet: Sheet) -> Term:
    advance = municipal_advance(sheet)
    if advance and not payable(sheet, advance):
        sheet.law("small_municipal_advance")
        return ZERO
    return advance


@step
def _irpef_advance(sheet: Sheet) -> tuple[Term, Term]:
    return advance_on(sheet, difference(sheet), "F6.1", "F6.2")


@step
def _flat_tax_advance(sheet: Sheet) -> tuple[Term, Term]:
    if not (due := flat_tax(sheet)):
        return ZERO, ZERO
    sheet.law("flat_tax_advance")
    return advance_on(sheet, not_negative(less(due, sheet.number("F8"))), "F6.5", "F6.6")


@line("94", _ADVANCE, tr("IRPEF advance, first part"))
def irpef_advance_first(sheet: Sheet) -> Term:
    return _irpef_advance(sheet)[1]


@line("95", _ADVANCE, tr("IRPEF advance, second or only part"))
def irpef_advance_second(sheet: Sheet) -> Term:
    return less(_irpef_advance(sheet)[0], irpef_advance_first(sheet))


@line("100", _FLAT_TAX, tr("Flat-tax advance, first part"))
def flat_tax_advance_first(sheet: Sheet) -> Term:
    return _flat_tax_advance(sheet)[1]


@line("101", _FLAT_TAX, tr("Flat-tax advance, second or only part"))
def flat_tax_advance_second(sheet: Sheet) -> Term:
    return less(_flat_tax_advance(sheet)[0], flat_tax_advance_first(sheet))


_MAIN_TAXES = (irpef_settled, regional_settled, municipal_settled, flat_tax_settled)
# What the return settles of this year's taxes, and with the advances, all that it settles in summer.
OF_THE_YEAR = (*_MAIN_TAXES, bonus_tax_settled, separate_tax_settled, substitute_settled)
SETTLED = (
    *OF_THE_YEAR,
    irpef_advance_first,
    municipal_advance_settled,
    flat_tax_advance_first,
    substitute_advance_first,
)


def kept_of(sheet: Sheet, row: str) -> Term:
    """The credit that row I1 keeps of the main taxes, or row I2 of the substitute ones."""
    if not sheet.rows(row):
        return ZERO
    balances = [rule(sheet) for rule in (_MAIN_TAXES if row == "I1" else (substitute_settled,))]
    credit = total(ZERO - balance for balance in balances if balance < 0)
    return credit if sheet.ticked(f"{row}.2") else capped(sheet.number(f"{row}.1"), credit)


@line(
    None,
    "D.Lgs. 241/1997 art. 17",
    tr("Refund kept to pay other taxes by F24"),
)
def kept_for_f24(sheet: Sheet) -> Term:
    sheet.because(tr("It stays yours, but is not refunded and pays none of this return's debts."))
    return total((kept_of(sheet, "I1"), kept_of(sheet, "I2")))


@line("161/163", "D.M. 164/1999 art. 19", tr("To pay (+) or to be refunded (-)"))
def outcome(sheet: Sheet) -> Term:
    sheet.law("year")
    sheet.because(tr("The balances and first advances, settled in summer. November's advances are apart."))
    return total(rule(sheet) for rule in (*SETTLED, kept_for_f24))


@line(None, _ADVANCE, tr("To pay in November"))
def november_payment(sheet: Sheet) -> Term:
    return total((irpef_advance_second(sheet), flat_tax_advance_second(sheet), substitute_advance_second(sheet)))
