"""Quadro W: the yearly taxes on assets abroad and on crypto-assets."""

from collections.abc import Iterator

from bozza.countries.it.form730.sheet import Sheet
from bozza.i18n import tr
from bozza.rules.graph import line
from bozza.rules.term import ZERO, Term, capped, figure, less, not_negative, part, rounded, total

_MONTHS = 12
_SIGNATORY = "1"
_ACCOUNT, _MAIN_HOME, _CRYPTO = "1", "19", "21"
_PROPERTY = ("15", _MAIN_HOME)
_FINANCIAL = (_ACCOUNT, "2", "3", "4", "6", "7", "8", "9", "13", "14", "20")
# Currency, metals, trusts and pension schemes are financial products only in some forms: the days say so.
_TAXED_IF_DAYS_GIVEN = ("5", "10", "11", "12")


def _assets(sheet: Sheet, kinds: tuple[str, ...]) -> Iterator[tuple[str, str]]:
    """The rows of these kinds that are not only reported, each with its kind."""
    for row in sheet.rows("W1"):
        only_reported = sheet.ticked(f"{row}.16") or sheet.code(f"{row}.2") == _SIGNATORY
        if not only_reported and (kind := sheet.required_code(f"{row}.3")) in kinds:
            yield row, kind


def _value(sheet: Sheet, row: str) -> Term:
    return figure(sheet.required_code(f"{row}.8", "money"))


def _due(sheet: Sheet, row: str, tax: Term, relief: Term = ZERO) -> Term:
    return not_negative(less(rounded(tax), sheet.number(f"{row}.12"), relief))


@line(
    None,
    "D.L. 201/2011 art. 19(18)-(22)",
    tr("IVAFE, on financial assets abroad"),
)
def ivafe(sheet: Sheet) -> Term:
    taxes = []
    for row, kind in _assets(sheet, (*_FINANCIAL, *_TAXED_IF_DAYS_GIVEN)):
        law, value = sheet.law("ivafe"), _value(sheet, row)
        sheet.because(
            tr(
                "A fixed sum on accounts over the threshold and a rate on the rest, by share and days, less "
                "foreign tax."
            )
        )
        if (kind == _ACCOUNT and value <= law["account_over"]) or not (kind in _FINANCIAL or sheet.code(f"{row}.10")):
            continue
        rate = law["low_tax_state" if sheet.ticked(f"{row}.21") else "rate"]
        yearly = law["account"] if kind == _ACCOUNT else value * rate
        taxes.append(_due(sheet, row, sheet.held(yearly, f"{row}.10", f"{row}.5")))
    return total(taxes)


@line(None, "D.L. 201/2011 art. 19(13)-(17)", tr("IVIE, on property abroad"))
def ivie(sheet: Sheet) -> Term:
    taxes = []
    for row, kind in _assets(sheet, _PROPERTY):
        law = sheet.law("ivie")
        sheet.because(tr("A rate on the value, by share and months, less foreign tax and the relief."))
        yearly = _value(sheet, row) * law["main_home" if kind == _MAIN_HOME else "rate"]
        if yearly <= sheet.figure("small_ivie", "up_to"):
            sheet.law("small_ivie")
            continue
        owed = part(yearly, sheet.presumed(f"{row}.11", _MONTHS, "integer"), _MONTHS)
        relief = capped(sheet.number(f"{row}.13"), law["relief"]) if kind == _MAIN_HOME else ZERO
        taxes.append(_due(sheet, row, sheet.held(owed, None, f"{row}.5"), relief))
    return total(taxes)


@line(
    None,
    "L. 197/2022 art. 1(146)",
    tr("Tax on the value of crypto-assets"),
)
def crypto_stamp_tax(sheet: Sheet) -> Term:
    return total(
        _due(sheet, row, sheet.held(_value(sheet, row) * sheet.law("crypto_stamp")["rate"], f"{row}.10", f"{row}.5"))
        for row, _ in _assets(sheet, (_CRYPTO,))
    )
