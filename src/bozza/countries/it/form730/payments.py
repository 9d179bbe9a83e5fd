"""The lines of the F24 payment form, for a taxpayer without an employer who settles the return."""

from collections.abc import Iterator
from datetime import date, timedelta

from bozza.countries.it.form730 import settlement
from bozza.countries.it.form730.sheet import Sheet
from bozza.i18n import tr
from bozza.rules.graph import Rule
from bozza.rules.result import Payment

# The line, its tax code, the code for interest on its instalments, and whether it is for the next year.
_SUMMER = (
    (settlement.irpef_settled, "4001", "1668", False),
    (settlement.regional_settled, "3801", "3805", False),
    (settlement.municipal_settled, "3844", "3857", False),
    (settlement.flat_tax_settled, "1842", "1668", False),
    (settlement.irpef_advance_first, "4033", "1668", True),
    (settlement.municipal_advance_settled, "3843", "3857", True),
    (settlement.flat_tax_advance_first, "1840", "1668", True),
)
_NOVEMBER = ((settlement.irpef_advance_second, "4034"), (settlement.flat_tax_advance_second, "1841"))
_INSTALMENT_DAYS = ((6, 30), (7, 16), (8, 20), (9, 16), (10, 16), (11, 16), (12, 16))
_INTEREST = tr("Interest on instalments, estimated: {label}")


def payments(sheet: Sheet) -> tuple[Payment, ...]:
    """Refunds are first set against the summer's debts. Nothing is listed until the outcome is known."""
    if sheet.line(settlement.outcome).value is None:
        return ()
    found: list[Payment] = []
    refunds = -sum(min(_value(sheet, rule), 0) for rule in settlement.SETTLED)
    for rule, code, interest_code, is_advance in _SUMMER:
        debt = max(_value(sheet, rule), 0)
        offset = min(debt, refunds)
        refunds -= offset
        if debt > offset:
            due = _working_day(date(sheet.year + 1, *_INSTALMENT_DAYS[0]))
            whole = Payment(code=code, label=rule.label, year=sheet.year + is_advance, amount=debt - offset, due=due)
            found += _in_instalments(sheet, whole, interest_code)
    due = _working_day(date(sheet.year + 1, 11, 30))
    for rule, code in _NOVEMBER:
        if amount := _value(sheet, rule):
            found.append(Payment(code=code, label=rule.label, year=sheet.year + 1, amount=amount, due=due))
    return tuple(sorted(found, key=lambda payment: payment.due))


def _value(sheet: Sheet, rule: Rule[Sheet]) -> int:
    return sheet.line(rule).value or 0


def _in_instalments(sheet: Sheet, whole: Payment, interest_code: str) -> Iterator[Payment]:
    """The first instalment takes the euros that do not divide."""
    count = int(sheet.code("F6.7") or 1)
    if count == 1:
        yield whole
        return
    each, left_over = divmod(whole.amount, count)
    yield whole.model_copy(update={"amount": each + left_over})
    law = sheet.law("instalments")
    for months in range(1, count if each else 0):
        due = _working_day(date(whole.due.year, *_INSTALMENT_DAYS[months]))
        yield whole.model_copy(update={"amount": each, "due": due})
        if interest := ((law["first_interest"] + law["monthly_interest"] * (months - 1)) * each).rounded():
            label = _INTEREST.format(label=whole.label)
            yield Payment(code=interest_code, label=label, year=whole.year, amount=interest, due=due)


def _working_day(day: date) -> date:
    """A deadline on a Saturday or Sunday moves to Monday."""
    return day + timedelta(days={5: 2, 6: 1}.get(day.weekday(), 0))
