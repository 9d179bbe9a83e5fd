"""The lines of the F24 payment form. With an employer who settles the return, only those marked `always` are paid."""

from collections.abc import Iterator
from datetime import date
from typing import Literal, NamedTuple

from bozza.countries.it.form730 import settlement
from bozza.countries.it.form730.levies import settled_levies
from bozza.countries.it.form730.sheet import Sheet
from bozza.countries.it.law.calendar import working_day
from bozza.countries.it.law.regions import region_of_province
from bozza.i18n import tr
from bozza.rules.graph import Rule
from bozza.rules.result import Payment


class Tax(NamedTuple):
    """A line of the result that an F24 may pay, with its code there."""

    rule: Rule[Sheet]
    code: str
    section: Literal["state", "region", "town"] = "state"
    next_year: bool = False


_SUMMER = (
    Tax(settlement.irpef_settled, "4001"),
    Tax(settlement.regional_settled, "3801", "region"),
    Tax(settlement.municipal_settled, "3844", "town"),
    Tax(settlement.flat_tax_settled, "1842"),
    Tax(settlement.bonus_tax_settled, "1816"),
    Tax(settlement.separate_tax_settled, "4200"),
    Tax(settlement.irpef_advance_first, "4033", next_year=True),
    Tax(settlement.municipal_advance_settled, "3843", "town", next_year=True),
    Tax(settlement.flat_tax_advance_first, "1840", next_year=True),
)
_NOVEMBER = ((settlement.irpef_advance_second, "4034"), (settlement.flat_tax_advance_second, "1841"))
_INTEREST_CODES = {"state": "1668", "region": "3805", "town": "3857"}
_INTEREST = tr("Interest on instalments, estimated: {label}")
_FIRST = tr("{label}: advance, first part")
_SECOND = tr("{label}: advance, second or only part")


def payments(sheet: Sheet) -> tuple[Payment, ...]:
    """Nothing is listed until the outcome is known.

    Refunds that quadro I does not keep are set against the summer's debts, those of substitute taxes first.
    """
    if sheet.line(settlement.outcome).value is None:
        return ()
    summer, november = _due(sheet, "summer"), _due(sheet, "autumn")
    main = [_of_tax(sheet, tax, amount, summer) for tax in _SUMMER if (amount := _value(sheet, tax.rule))]
    autumn = [
        Payment(code=code, label=rule.label, year=sheet.year + 1, amount=amount, due=november)
        for rule, code in _NOVEMBER
        if (amount := _value(sheet, rule))
    ]
    apart = list(_of_levies(sheet, summer, november))
    autumn += [each for each in apart if each.due == november]
    apart = [each for each in apart if each.due == summer]
    apart, _ = _offset(apart, _refunds(apart) - settlement.kept_of(sheet, "I2").rounded())
    apart, left = _offset(apart, _refunds(main) - settlement.kept_of(sheet, "I1").rounded())
    main, _ = _offset(main, left)
    found = [part for debt in (*main, *apart) for part in _in_instalments(sheet, debt)]
    return tuple(sorted((*found, *autumn), key=lambda payment: payment.due))


def _value(sheet: Sheet, rule: Rule[Sheet]) -> int:
    return sheet.line(rule).value or 0


def _of_tax(sheet: Sheet, tax: Tax, amount: int, due: date) -> Payment:
    town, place = sheet.code("domicile.town"), None
    if tax.section == "town":
        place = (tax.next_year and sheet.code("domicile.next_town")) or town or None
    elif tax.section == "region":
        place = sheet.code("domicile.region") or region_of_province((town and sheet.rates.province(town)) or "")
    year = sheet.year + tax.next_year
    return Payment(
        code=tax.code, label=tax.rule.label, year=year, amount=amount, due=due, section=tax.section, place=place
    )


def _of_levies(sheet: Sheet, summer: date, november: date) -> Iterator[Payment]:
    for levy, label, balance, first, second in settled_levies(sheet):
        parts = [(levy.code, label, sheet.year, balance, summer)] if balance else []
        if levy.advance and first:
            parts.append((levy.advance.first, _FIRST.format(label=label), sheet.year + 1, first, summer))
        if levy.advance and second:
            parts.append((levy.advance.second, _SECOND.format(label=label), sheet.year + 1, second, november))
        for code, name, year, amount, due in parts:
            yield Payment(code=code, label=name, year=year, amount=amount.rounded(), due=due, always=True)


def _refunds(amounts: list[Payment]) -> int:
    return -sum(min(each.amount, 0) for each in amounts)


def _offset(amounts: list[Payment], credit: int) -> tuple[list[Payment], int]:
    """The debts that a credit leaves, and what is left of it."""
    debts = []
    for each in amounts:
        used = min(max(each.amount, 0), credit)
        credit -= used
        if each.amount > used:
            debts.append(each.model_copy(update={"amount": each.amount - used}) if used else each)
    return debts, credit


def _in_instalments(sheet: Sheet, whole: Payment) -> Iterator[Payment]:
    """The first instalment takes the euros that do not divide."""
    count = int(sheet.code("F6.7") or 1)
    count = count if whole.amount >= count else 1
    each, left_over = divmod(whole.amount, count)
    yield whole.model_copy(update={"amount": each + left_over, "instalment": f"01{count:02}"})
    for months in range(1, count):
        law, due = sheet.law("instalments"), _due(sheet, "summer", months)
        yield whole.model_copy(update={"amount": each, "due": due, "instalment": f"{months + 1:02}{count:02}"})
        if interest := ((law["first_interest"] + law["monthly_interest"] * (months - 1)) * each).rounded():
            label, code = _INTEREST.format(label=whole.label), _INTEREST_CODES[whole.section]
            yield whole.model_copy(update={"code": code, "label": label, "amount": interest, "due": due})


def _due(sheet: Sheet, season: str, position: int = 0) -> date:
    when = sheet.law("payment_days").rows(season)[position]
    return working_day(date(sheet.year + 1, int(when["month"].value), int(when["day"].value)))
