"""What a module must say to be a type of expense."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from typing import TYPE_CHECKING, Literal

from bozza.countries.it.expenses.need import Need
from bozza.i18n import Text
from bozza.rules.dossier import CellValue

if TYPE_CHECKING:
    from bozza.countries.it.expenses.inquiry import Inquiry

OTHER_EXPENSES = ("E8", "E9", "E10")


@dataclass(frozen=True)
class Row:
    """Where an expense goes. `cell` holds the amount, and is named after the first of like rows, as `E8.2`.

    `columns` are the row's other cells. Expenses with the same ones share a row, unless the form wants one
    for each `unit` (`apart`). `unit_cap` limits what all who pay may claim together for one pupil, death or home,
    and `cap` what this row may hold. A row with no `cell` takes no amount, and is named by `group`.
    """

    cell: str | None
    columns: Mapping[str, CellValue] = field(default_factory=dict)
    cap: Decimal | None = None
    unit: str = ""
    unit_cap: Decimal | None = None
    apart: bool = False
    group: str = ""
    # Where it may go instead, if that saves more.
    otherwise: "Row | None" = None


@dataclass(frozen=True)
class ExpenseType:
    """The `TYPE` of a module in this package.

    `row` checks the type's own conditions, and says where the expense goes. `cells` are those that it can reach.
    `for_whom`: the payer alone, also their dependants, or anyone. `cash`: whether a payment in cash may count.
    `unit` is what the cap is for. `codes` are those under which a CU or a return lists the same cost.
    """

    name: str
    label: Text
    article: str
    row: Callable[["Inquiry"], Row]
    cells: tuple[str, ...] = OTHER_EXPENSES
    needs: tuple[Need, ...] = ()
    for_whom: Literal["self", "dependants", "anyone"] = "dependants"
    cash: bool = False
    unit: Literal["return", "pupil", "child", "death", "home"] = "return"
    codes: tuple[int, ...] = ()
