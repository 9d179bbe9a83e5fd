"""Rows of E8 to E10 that a person filled by hand. No expense is put in one, and none is claimed beside its copy."""

from collections import defaultdict
from collections.abc import Sequence
from decimal import Decimal

from bozza.countries.it.expenses.expense_type import OTHER_EXPENSES
from bozza.countries.it.form730.cells import place
from bozza.countries.it.reconcile.claim import Claim
from bozza.i18n import tr
from bozza.reconcile.case import Case
from bozza.reconcile.ledger import row_of
from bozza.rules.dossier import Cells

_SAME = tr("You filled row {row} by hand with code {code}, which the papers show too. Is it the same cost?")


def hand_rows(typed: Cells) -> list[str]:
    return [row_of(cell) for cell in sorted(typed) if (place(cell).group, place(cell).column) == ("E8", "1")]


def beside_hand_rows(case: Case, claims: Sequence[Claim], typed: Cells) -> list[Claim]:
    """Where it is the same cost, the person's amount stands. Of several pupils, it is the one nearest in amount."""
    kept = list(claims)
    for row in hand_rows(typed):
        code, amount = typed[f"{row}.1"], int(typed.get(f"{row}.2", 0))
        alike: dict[str, list[Claim]] = defaultdict(list)
        for claim in kept:
            if claim.share and claim.row.cell == "E8.2" and str(claim.row.columns["1"]) == str(code):
                alike[claim.row.unit if claim.row.apart else ""].append(claim)
        if not (alike and amount):
            continue
        nearest = min(alike.values(), key=lambda these: abs(sum((each.own for each in these), Decimal(-amount))))
        papers = list(dict.fromkeys(paper for claim in nearest for paper in claim.papers))
        text, cells = _SAME.format(row=row, code=code), (row, *OTHER_EXPENSES)
        if case.ask(f"by_hand.{row}.{code}", text, cells, papers, suggested="yes").yes:
            case.use(*(source for claim in nearest for fact in claim.amounts for source in fact.sources))
            kept = [claim for claim in kept if claim not in nearest]
    return kept
