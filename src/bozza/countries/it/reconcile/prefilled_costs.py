"""The year's costs that the pre-filled return lists: those that papers show too, and those that it alone has."""

from collections import defaultdict
from collections.abc import Mapping
from decimal import Decimal

from bozza.countries.it.expenses import expense_types
from bozza.countries.it.expenses.expense_type import ExpenseType
from bozza.countries.it.expenses.row import Row
from bozza.countries.it.form730.cells import column, groups, place
from bozza.countries.it.reconcile.claim import Claim
from bozza.countries.it.reconcile.returns import cells_of
from bozza.reconcile.case import Case
from bozza.reconcile.document import Document
from bozza.reconcile.facts import Fact
from bozza.reconcile.ledger import row_of
from bozza.rules.dossier import Cells

_BY_CODE = ("E7", "E8")
# Rows of one amount, which Bozza may have capped or put under another code.
_MOVABLE = (*_BY_CODE, "E23", "E24", "E36")
_DEDUCTED_BY_PAYROLL = ("E27.1", "E28.1", "E29.1", "E30.1")


def shown_by_papers(prefilled: Document, claims: Mapping[Claim, str]) -> dict[str, bool]:
    """Its rows that may be a cost that papers show, under whatever code or cap. True where the amounts prove it."""
    theirs, found = cells_of(prefilled), {}
    for cell, value in theirs.items():
        if cell[0] != "E" or column(cell).type != "money" or cell in _DEDUCTED_BY_PAYROLL:
            continue
        sort = None if _is_a_later_instalment(theirs, cell) else _type_of(theirs, cell)
        ours = {claim: row for claim, row in claims.items() if sort and claim.type is sort}
        if ours and place(cell).group in _MOVABLE:
            found[row_of(cell)] = any(abs(amount - int(value)) < 1 for amount in _sums(ours))
    return found


def _sums(claims: Mapping[Claim, str]) -> list[Decimal]:
    """Whole and own, of each claim, of each row, and of all."""
    together: dict[object, list[Claim]] = defaultdict(list)
    for claim, row in claims.items():
        for group in (claim, row, None):
            together[group].append(claim)
    whole = [sum((claim.whole for claim in each), Decimal(0)) for each in together.values()]
    return whole + [sum((claim.own for claim in each), Decimal(0)) for each in together.values()]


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
