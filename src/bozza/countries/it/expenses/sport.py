"""A child's sports club, gym or pool. The age that counts is the one reached in the year."""

from bozza.countries.it.expenses.expense_type import ExpenseType
from bozza.countries.it.expenses.inquiry import Inquiry, NotCountedError
from bozza.countries.it.expenses.need import Need
from bozza.countries.it.expenses.row import Row, coded
from bozza.countries.it.expenses.whom import ADULT, child
from bozza.countries.it.law.years import law_of
from bozza.i18n import tr

_CODE = 16

_OF_AGE = Need(
    "of_age",
    tr("Did the person who does the sport turn between 5 and 18 in {year}?"),
    likely="yes",
)
_WRONG_AGE = tr("Sport counts only for children aged 5 to 18.")


def _row(inquiry: Inquiry) -> Row:
    law = law_of(inquiry.year).parameters[f"expense.{_CODE}"]
    ages = range(law["from_age"].rounded(), law["to_age"].rounded() + 1)
    # A receipt for a child must name them, so one that names only the payer is likely the payer's own.
    whom = child(inquiry, ages, None, likely_adult=inquiry.expense.payer is not None and not inquiry.expense.on_word)
    if whom.unit == ADULT or (whom.age is not None and whom.age not in ages):
        raise NotCountedError(_WRONG_AGE)
    if whom.age is None:
        inquiry.require(_OF_AGE, _WRONG_AGE)
    return coded(inquiry.year, _CODE, whom.unit)


TYPE = ExpenseType(
    name="sport",
    label=tr("Children's sport"),
    article="TUIR art. 15(1)(i-quinquies)",
    row=_row,
    needs=(_OF_AGE,),
    unit="child",
    codes=(_CODE,),
)
