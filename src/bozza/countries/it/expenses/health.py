"""Doctors, medicines and medical devices. Whether a payment in cash counts depends on the provider."""

from bozza.countries.it.expenses.expense_type import ExpenseType
from bozza.countries.it.expenses.row import Row
from bozza.i18n import tr

TYPE = ExpenseType(
    name="health",
    label=tr("Health costs"),
    article="TUIR art. 15(1)(c)",
    row=lambda _: Row("E1.2"),
    cells=("E1.2",),
    codes=(1,),
)
