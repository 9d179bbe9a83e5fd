"""Rows of quadro E that a person filled by hand. No expense is put in one, and none is claimed beside its copy."""

from collections import defaultdict
from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from bozza.countries.it.form730.cells import groups, place
from bozza.countries.it.reconcile.claim import Claim
from bozza.i18n import tr
from bozza.reconcile.case import Case
from bozza.reconcile.ledger import row_of
from bozza.rules.dossier import Cells


class _Columns(NamedTuple):
    """Whoever types `opening` begins a row. Rows that agree in `telling`, if there is one, may be of one cost."""

    opening: str
    telling: str | None
    amount: str


_GROUPS = {
    "E8": _Columns("1", "1", "2"),
    "E41": _Columns("1", "1", "9"),
    "E57": _Columns("1", "1", "2"),
    "E61": _Columns("2", "2", "8"),
    "E71": _Columns("1", None, "2"),
}
_IN_INSTALMENTS = ("E41", "E57", "E61")
# People put the same works under either heading.
_ALIKE = {"E41": ("E41", "E61"), "E61": ("E41", "E61")}

_SAME_CODE = tr("You filled row {row} by hand with code {code}, which the papers show too. Is it the same cost?")
_SAME = tr("You filled row {row} by hand, and the papers show a cost of the same kind. Is it the same one?")
_CARRIED = tr(
    "You filled row {row} by hand with the amount that last year's return already brings to row {other}. Is it "
    "the same cost?"
)


def hand_rows(typed: Cells) -> list[str]:
    places = map(place, sorted(typed))
    return [each.row for each in places if each.group in _GROUPS and each.column == _GROUPS[each.group].opening]


def beside_hand_rows(case: Case, claims: Sequence[Claim], typed: Cells) -> list[Claim]:
    """Where it is the same cost, the person's amount stands. Of several alike, it is the nearest in amount."""
    kept = list(claims)
    for row in hand_rows(typed):
        group = place(f"{row}.1").group
        columns = _GROUPS[group]
        code, amount = typed[f"{row}.{columns.opening}"], int(typed.get(f"{row}.{columns.amount}", 0))
        alike: dict[tuple[str, str], list[Claim]] = defaultdict(list)
        for claim in kept:
            if claim.share and _may_be_in(group, str(code), claim):
                alike[claim.row.cell, claim.row.unit if claim.row.apart else ""].append(claim)
        if not (alike and amount):
            continue
        nearest = min(alike.values(), key=lambda these: abs(sum((each.own for each in these), Decimal(-amount))))
        papers = list(dict.fromkeys(paper for claim in nearest for paper in claim.papers))
        text = (_SAME_CODE if group == "E8" else _SAME).format(row=row, code=code)
        cells = (row, *groups()[place(nearest[0].row.cell).group].rows)
        if case.ask(f"by_hand.{row}.{code}", text, cells, papers, suggested="yes").yes:
            case.use(*(source for claim in nearest for fact in claim.amounts for source in fact.sources))
            kept = [claim for claim in kept if claim not in nearest]
    return kept


def _may_be_in(group: str, code: str, claim: Claim) -> bool:
    its_group = place(claim.row.cell).group
    if its_group not in _ALIKE.get(group, (group,)):
        return False
    telling = _GROUPS[its_group].telling
    return telling is None or str(claim.row.columns[telling]) == code


def drop_carried_copies(case: Case, typed: Cells) -> None:
    """An instalment that was typed in one row, and that last year's return has put in another."""
    for row in hand_rows(typed):
        group = place(f"{row}.1").group
        column = _GROUPS[group].amount
        for cell, value in case.ledger.cells().items():
            other = row_of(cell)
            twin = (place(cell).group, place(cell).column, value) == (group, column, typed.get(f"{row}.{column}"))
            if not twin or other == row or group not in _IN_INSTALMENTS:
                continue
            text = _CARRIED.format(row=row, other=other)
            if case.ask(f"by_hand.{row}.carried", text, (row, other), suggested="yes").yes:
                cited = (sources for each, sources in case.ledger.sources.items() if row_of(each) == other)
                case.use(*(source for sources in cited for source in sources))
                case.ledger.clear(other)
            break
