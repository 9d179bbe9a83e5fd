"""The agent's fee for buying the main home. Its buyers share one cap."""

from dataclasses import replace

from bozza.countries.it.expenses.expense_type import ExpenseType
from bozza.countries.it.expenses.inquiry import Inquiry
from bozza.countries.it.expenses.need import Need
from bozza.countries.it.expenses.row import Row, coded
from bozza.i18n import tr

_MAIN_HOME = Need(
    "main_home",
    tr("Is the fee for buying your main home?"),
    likely="yes",
    shared=True,
)
_SHARE = Need(
    "share",
    tr("What percentage of the home did you buy?"),
    "percent",
    "100",
    maximum=100,
    assumed=True,
)
_NOT_MAIN_HOME = tr("An agent's fee counts only for buying the main home.")


def _row(inquiry: Inquiry) -> Row:
    inquiry.require(_MAIN_HOME, _NOT_MAIN_HOME)
    row = coded(inquiry.year, 17, "home")
    return replace(row, cap=row.cap and row.cap * inquiry.fact(_SHARE).amount / 100)


TYPE = ExpenseType(
    name="estate_agent",
    label=tr("Estate agent"),
    article="TUIR art. 15(1)(b-bis)",
    row=_row,
    needs=(_MAIN_HOME, _SHARE),
    for_whom="self",
    unit="home",
    codes=(17,),
)
