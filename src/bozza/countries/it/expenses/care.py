"""The personal care of oneself or a relative, dependent or not, who cannot look after themselves."""

from bozza.countries.it.expenses.expense_type import ExpenseType
from bozza.countries.it.expenses.inquiry import Inquiry
from bozza.countries.it.expenses.need import Need
from bozza.countries.it.expenses.row import Row, coded
from bozza.countries.it.expenses.whom import named
from bozza.i18n import tr

_CERTIFIED = Need(
    "certified",
    tr("Is the person cared for you or a relative, with a doctor's certificate that they are not self-sufficient?"),
    likely="yes",
    shared=True,
    lasting=True,
)
_NOT_CERTIFIED = tr("Care counts only for a person whom a doctor has certified as not self-sufficient.")


def _row(inquiry: Inquiry) -> Row:
    inquiry.require(_CERTIFIED, _NOT_CERTIFIED)
    cared_for = named(inquiry)
    return coded(inquiry.year, 15, cared_for.unit if cared_for else "")


TYPE = ExpenseType(
    name="care",
    label=tr("Care of a person who is not self-sufficient"),
    article="TUIR art. 15(1)(i-septies)",
    row=_row,
    needs=(_CERTIFIED,),
    for_whom="anyone",
    unit="person",
    codes=(15,),
)
