"""Fees, canteen, trips and school bus, from infant school to the end of secondary school."""

from bozza.countries.it.expenses.expense_type import ExpenseType
from bozza.countries.it.expenses.inquiry import Inquiry
from bozza.countries.it.expenses.row import Row, coded, limit
from bozza.countries.it.expenses.whom import child
from bozza.i18n import tr

_CODE = 12
_USUAL_AGES = range(3, 21)


def _row(inquiry: Inquiry) -> Row:
    pupil = child(inquiry, _USUAL_AGES, limit(inquiry.year, f"expense.{_CODE}"))
    return coded(inquiry.year, _CODE, pupil.unit)


TYPE = ExpenseType(
    name="school",
    label=tr("School"),
    article="TUIR art. 15(1)(e-bis)",
    row=_row,
    unit="student",
    codes=(_CODE,),
)
