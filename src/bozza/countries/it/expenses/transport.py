"""Passes for local and regional public transport. One cap covers a person's own and their dependants'."""

from bozza.countries.it.expenses.expense_type import ExpenseType
from bozza.countries.it.expenses.inquiry import Inquiry
from bozza.countries.it.expenses.row import Row, coded
from bozza.countries.it.expenses.whom import named
from bozza.i18n import tr


def _row(inquiry: Inquiry) -> Row:
    traveller = named(inquiry)
    return coded(inquiry.year, 40, traveller.unit if traveller else "")


TYPE = ExpenseType(
    name="transport",
    label=tr("Public transport pass"),
    article="TUIR art. 15(1)(i-decies)",
    row=_row,
    codes=(40,),
)
