"""What a person paid into a pension fund themselves. What payroll paid in comes from the CU."""

from bozza.countries.it.expenses.expense_type import ExpenseType
from bozza.countries.it.expenses.inquiry import Inquiry
from bozza.countries.it.expenses.means import ANY_MEANS
from bozza.countries.it.expenses.row import Row
from bozza.i18n import tr


def _row(inquiry: Inquiry) -> Row:
    """The form takes the whole amount: its cap is shared with what payroll has deducted."""
    if inquiry.for_a_dependant:
        return Row("E30.2")
    first_job = any(cell.startswith("E28.") for cell in inquiry.case.ledger.cells())
    return Row("E28.2" if first_job else "E27.2")


TYPE = ExpenseType(
    name="pension_fund",
    label=tr("Pension fund"),
    article="TUIR art. 10(1)(e-bis)",
    row=_row,
    cells=("E27", "E28", "E30"),
    means=ANY_MEANS,
)
