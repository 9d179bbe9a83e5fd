"""Compulsory and voluntary contributions to one's own or a dependant's pension scheme."""

from bozza.countries.it.expenses.expense_type import ExpenseType
from bozza.countries.it.expenses.inquiry import Inquiry
from bozza.countries.it.expenses.means import ANY_MEANS
from bozza.countries.it.expenses.need import Need
from bozza.countries.it.expenses.row import Row, coded
from bozza.i18n import tr

_NEVER_WORKED = Need(
    "never_worked",
    tr("Has the relative whose degree years are bought back never worked or paid contributions?"),
    likely="yes",
    lasting=True,
)
_BUYBACK = Need(
    "buyback",
    tr("Is it to buy back the years of a degree?"),
    likely="no",
    assumed=True,
)


def _row(inquiry: Inquiry) -> Row:
    if inquiry.for_a_dependant and inquiry.fact(_BUYBACK).yes and inquiry.fact(_NEVER_WORKED).yes:
        return coded(inquiry.year, 32)
    return Row("E21")


TYPE = ExpenseType(
    name="social_contributions",
    label=tr("Social security contributions"),
    article="TUIR art. 10(1)(e)",
    row=_row,
    cells=("E21",),
    needs=(_BUYBACK, _NEVER_WORKED),
    means=ANY_MEANS,
    codes=(32,),
)
