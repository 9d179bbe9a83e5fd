"""The employer's part of the INPS contributions for a cleaner, a babysitter or a carer."""

from bozza.countries.it.expenses.expense_type import ExpenseType
from bozza.countries.it.expenses.means import ANY_MEANS
from bozza.countries.it.expenses.row import Row, limit
from bozza.i18n import tr

TYPE = ExpenseType(
    name="domestic_contributions",
    label=tr("Employer's contributions for domestic help"),
    article="TUIR art. 10(2)",
    row=lambda inquiry: Row("E23", cap=limit(inquiry.year, "deductions", "domestic_workers")),
    cells=("E23",),
    for_whom="self",
    means=ANY_MEANS,
)
