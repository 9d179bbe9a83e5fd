"""What is left to pay or to get back, and the advances for the next year."""

from bozza.countries.it.form730.benefits import christmas_bonus_due, exempt_sum_due, supplement_due
from bozza.countries.it.form730.buildings import flat_tax
from bozza.countries.it.form730.municipal import municipal_advance, municipal_surtax
from bozza.countries.it.form730.regional import regional_surtax
from bozza.countries.it.form730.sheet import Sheet
from bozza.countries.it.form730.tax import net_tax
from bozza.countries.it.form730.tenants import tenant_refund
from bozza.i18n import tr
from bozza.rules.graph import line, step
from bozza.rules.term import ZERO, Term, capped, less, not_negative, total

_EXEMPT_SUM_NOT_DUE, _CREDIT_REFUNDED = "1", "2"
_SMALL = "L. 266/2005 art. 1(137)"
_ADVANCE = "D.P.R. 435/2001 art. 17(3)"
_FLAT_TAX = "D.Lgs. 23/2011 art. 3(4)"


def _given_back(sheet: Sheet, code: str) -> Term:
    return total(sheet.number(f"{row}.2") for row in sheet.rows("F11") if sheet.required_code(f"{row}.1") == code)


def _old_credit(sheet: Sheet, credit: str, used: str) -> Term:
    return less(sheet.number(credit), sheet.number(used))


def _settled(sheet: Sheet, amount: Term) -> Term:
    if amount and abs(amount.value) <= sheet.law("small_amounts")["up_to"].value:
        sheet.because(tr("So little is neither paid nor refunded."))
        return ZERO
    return amount


@line("59", "D.P.R. 600/1973 art. 23-25", tr("IRPEF withheld"))
def withholdings(sheet: Sheet) -> Term:
    return total((sheet.number("C9.1"), sheet.column("D3", "3"), sheet.column("D5", "4")))


@line("60", "TUIR art. 11(4), 22", tr("Difference"))
def difference(sheet: Sheet) -> Term:
    return total(
        (less(net_tax(sheet), withholdings(sheet), tenant_refund(sheet)), _given_back(sheet, _CREDIT_REFUNDED))
    )


@line(None, "TUIR art. 22; D.L. 3/2020 art. 1(3); L. 207/2024 art. 1(7)", tr("IRPEF balance"))
def irpef_balance(sheet: Sheet) -> Term:
    sheet.because(tr("The difference, plus benefits already received, less those due, advances paid and old credits."))
    received = sheet.sum("C14.2", "C14.10", "C14.christmas_paid"), _given_back(sheet, _EXEMPT_SUM_NOT_DUE)
    due = supplement_due(sheet), exempt_sum_due(sheet), christmas_bonus_due(sheet)
    paid = sheet.number("F1.1"), sheet.number("F1.2"), _old_credit(sheet, "F3.1", "F3.2")
    return less(total((difference(sheet), *received)), *due, *paid)


@line(None, "D.Lgs. 446/1997 art. 50(4)", tr("Regional balance"))
def regional_balance(sheet: Sheet) -> Term:
    paid = sheet.number("C10"), _old_credit(sheet, "F3.8", "F3.9")
    return less(regional_surtax(sheet), *paid)


@line(None, "D.Lgs. 360/1998 art. 1(5)", tr("Municipal balance"))
def municipal_balance(sheet: Sheet) -> Term:
    paid = *map(sheet.number, ("C11", "C12", "F1.3")), _old_credit(sheet, "F3.11", "F3.12")
    return less(municipal_surtax(sheet), *paid)


@line(None, _FLAT_TAX, tr("Flat-tax balance"))
def flat_tax_balance(sheet: Sheet) -> Term:
    return less(flat_tax(sheet), *map(sheet.number, ("F8", "F1.5", "F1.6")), _old_credit(sheet, "F3.5", "F3.6"))


@line("91", _SMALL, tr("IRPEF to pay or refund"))
def irpef_settled(sheet: Sheet) -> Term:
    return _settled(sheet, irpef_balance(sheet))


@line("92", _SMALL, tr("Regional surcharge to pay or refund"))
def regional_settled(sheet: Sheet) -> Term:
    return _settled(sheet, regional_balance(sheet))


@line("93", _SMALL, tr("Municipal surcharge to pay or refund"))
def municipal_settled(sheet: Sheet) -> Term:
    return _settled(sheet, municipal_balance(sheet))


@line("99", _SMALL, tr("Flat tax to pay or refund"))
def flat_tax_settled(sheet: Sheet) -> Term:
    return _settled(sheet, flat_tax_balance(sheet))


@line(None, _SMALL, tr("Municipal advance to pay"))
def municipal_advance_settled(sheet: Sheet) -> Term:
    advance = municipal_advance(sheet)
    if advance and not _settled(sheet, advance):
        sheet.law("small_municipal_advance")
        return ZERO
    return advance


def _advance(sheet: Sheet, base: Term, waived: str, lowered: str) -> tuple[Term, Term]:
    """The whole advance, and its first part."""
    law = sheet.law("advance")
    sheet.because(
        tr("The advance equals the tax not withheld: none if tiny, all in November if small, else in two parts.")
    )
    if base < law["least"] or sheet.ticked(waived):
        return ZERO, ZERO
    if (lower := sheet.given(lowered)) is not None:
        base = capped(base, lower)
    if base.value == law["in_two_from"].value:
        sheet.law("advance_at_threshold")
    return base, base * law["first"] if base >= law["in_two_from"] else ZERO


@step
def _irpef_advance(sheet: Sheet) -> tuple[Term, Term]:
    return _advance(sheet, difference(sheet), "F6.1", "F6.2")


@step
def _flat_tax_advance(sheet: Sheet) -> tuple[Term, Term]:
    if not (due := flat_tax(sheet)):
        return ZERO, ZERO
    sheet.law("flat_tax_advance")
    return _advance(sheet, not_negative(less(due, sheet.number("F8"))), "F6.5", "F6.6")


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


SETTLED = (
    irpef_settled,
    regional_settled,
    municipal_settled,
    flat_tax_settled,
    irpef_advance_first,
    municipal_advance_settled,
    flat_tax_advance_first,
)


@line("161/163", "D.M. 164/1999 art. 19", tr("To pay (+) or to be refunded (-)"))
def outcome(sheet: Sheet) -> Term:
    sheet.law("year")
    sheet.because(tr("The balances and first advances, settled in summer. November's advances are apart."))
    return total(rule(sheet) for rule in SETTLED)


@line(None, _ADVANCE, tr("To pay in November"))
def november_payment(sheet: Sheet) -> Term:
    return total((irpef_advance_second(sheet), flat_tax_advance_second(sheet)))
