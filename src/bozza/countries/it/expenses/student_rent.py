"""The lodging of a university student who studies far from home."""

from bozza.countries.it.expenses.expense_type import ExpenseType
from bozza.countries.it.expenses.inquiry import Inquiry
from bozza.countries.it.expenses.need import Need
from bozza.countries.it.expenses.row import Row, coded
from bozza.countries.it.expenses.whom import named
from bozza.i18n import tr

_FAR = Need(
    "far",
    tr("Is the university at least 100 km from the town where the student is resident, and in another province?"),
    likely="yes",
    shared=True,
    lasting=True,
)
_NEAR = tr("A student's rent counts only if the university is at least 100 km from home.")


def _row(inquiry: Inquiry) -> Row:
    inquiry.require(_FAR, _NEAR)
    student = named(inquiry)
    return coded(inquiry.year, 18, student.unit if student else inquiry.stem)


TYPE = ExpenseType(
    name="student_rent",
    label=tr("Rent of a student away from home"),
    article="TUIR art. 15(1)(i-sexies)",
    row=_row,
    needs=(_FAR,),
    unit="student",
    codes=(18,),
)
