"""The year's costs that came from the pre-filled return alone, so that the list of expenses has them too."""

from bozza.countries.it.expenses import expense_types
from bozza.countries.it.expenses.expense_type import ExpenseType
from bozza.countries.it.expenses.row import Row
from bozza.countries.it.form730.cells import column, groups, place
from bozza.countries.it.reconcile.claim import Claim
from bozza.reconcile.case import Case
from bozza.reconcile.document import Document
from bozza.reconcile.facts import Fact
from bozza.reconcile.ledger import row_of
from bozza.rules.dossier import Cells

_BY_CODE = ("E7", "E8")
_DEDUCTED_BY_PAYROLL = ("E27.1", "E28.1", "E29.1", "E30.1")


def claims_from(case: Case, prefilled: Document, before: Cells) -> dict[Claim, str]:
    """`before` are the cells as the papers alone filled them."""
    cells, claims = case.ledger.cells(), {}
    for cell, value in cells.items():
        if cell[0] != "E" or column(cell).type != "money" or cell in _DEDUCTED_BY_PAYROLL:
            continue
        more = int(value) - int(before.get(cell, 0))
        if more > 0 and not _is_a_later_instalment(cells, cell) and (sort := _type_of(cells, cell)):
            claims[Claim(sort, Row(cell), (Fact(str(more)),), prefilled.ids)] = row_of(cell)
    return claims


def _is_a_later_instalment(cells: Cells, cell: str) -> bool:
    at = place(cell)
    counters = (each.counter for each in groups()[at.group].instalments if at.column in each.columns)
    return any(cells.get(f"{at.row}.{counter}", 1) != 1 for counter in counters)


def _type_of(cells: Cells, cell: str) -> ExpenseType | None:
    at = place(cell)
    for sort in expense_types().values():
        if at.group in _BY_CODE:
            if cells.get(f"{at.row}.1") in sort.codes:
                return sort
        elif any(place(each).group == at.group for each in sort.cells):
            return sort
    return None
