"""What a module must say to be a type of expense."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from bozza.countries.it.expenses.means import TRACEABLE, MeansRule
from bozza.countries.it.expenses.need import Need
from bozza.countries.it.expenses.row import Row
from bozza.countries.it.expenses.signs import Signs
from bozza.i18n import Text

if TYPE_CHECKING:
    from bozza.countries.it.expenses.inquiry import Inquiry

OTHER_EXPENSES = ("E8", "E9", "E10")


@dataclass(frozen=True)
class ExpenseType:
    """The `TYPE` of a module in this package.

    `signs` tell its papers from others.
    `row` checks the type's own conditions, and says where the expense goes. `cells` are those that it can reach.
    `for_whom` may it be paid: the payer alone, also their dependants, or anyone. `unit` is what its cap is for.
    `codes` are those under which a CU lists the same cost. A `held` one belongs to a contract, and is listed whole
    for each of its holders.
    """

    name: str
    label: Text
    article: str
    row: Callable[["Inquiry"], Row]
    signs: Signs
    cells: tuple[str, ...] = OTHER_EXPENSES
    needs: tuple[Need, ...] = ()
    for_whom: Literal["self", "dependants", "anyone"] = "dependants"
    means: MeansRule = TRACEABLE
    unit: Literal["return", "student", "child", "person", "death", "home"] = "return"
    codes: tuple[int, ...] = ()
    held: bool = False
