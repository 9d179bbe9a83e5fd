"""Vets, and medicines for pets."""

from bozza.countries.it.expenses.expense_type import ExpenseType
from bozza.countries.it.expenses.row import coded
from bozza.i18n import tr

TYPE = ExpenseType(
    name="vet",
    label=tr("Vet"),
    article="TUIR art. 15(1)(c-bis)",
    row=lambda inquiry: coded(inquiry.year, 29),
    codes=(29,),
)
