"""A CU's incomes, in rows C1 to C3 and C6 to C8.

Where the employer left a part of an income untaxed, the form takes the gross box, and the calculation takes that
part off again. The plain box then holds the rest of it, and perhaps other income.
"""

from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from bozza.core.money import money_text
from bozza.countries.it.law.years import law_of
from bozza.countries.it.reconcile.cu_boxes import add_box, add_expected, cite, has, read_box
from bozza.i18n import tr
from bozza.reconcile.case import Case
from bozza.reconcile.document import Document
from bozza.reconcile.facts import Fact, as_read


class _Gross(NamedTuple):
    """`plain` is the box that holds its taxed part, and `exempt` the name in the law of the rest."""

    plain: int
    codes: dict[str, int]
    exempt: str | None = None


# The group, the column of the amount, and the codes that go with each plain box.
_PLAIN: dict[int, tuple[str, str, dict[str, int]]] = {
    1: ("C1", "3", {"1": 2, "2": 1}),
    2: ("C1", "3", {"1": 2, "2": 2}),
    3: ("C1", "3", {"1": 1}),
    4: ("C6", "2", {}),
    5: ("C6", "2", {"1": 1}),
}
_CAMPIONE = {"4": 5}
_GROSS = {
    455: _Gross(1, {"1": 4}, "cross_border"),
    456: _Gross(2, {"1": 4}, "cross_border"),
    457: _Gross(3, {"1": 7}, "orphan"),
    781: _Gross(1, {"1": 8}, "sport"),
    782: _Gross(1, {"1": 9}, "sport"),
    784: _Gross(2, {"1": 8}, "sport"),
    785: _Gross(2, {"1": 9}, "sport"),
    761: _Gross(1, _CAMPIONE),
    762: _Gross(2, _CAMPIONE),
    763: _Gross(3, _CAMPIONE),
    764: _Gross(3, {"1": 7} | _CAMPIONE),
    765: _Gross(4, {"3": 5}),
    766: _Gross(5, {"3": 5}),
}
# Income of Campione d'Italia on which the employer gave no relief, and the box of the same income with it.
_UNRELIEVED = {771: 761, 772: 762, 773: 763, 774: 765, 775: 766}
_BESIDE_SPORT = {1: 783, 2: 786}
_COMMUNITY_WORK = (496, 497)
GROSS_BOXES = (*_GROSS, *_COMMUNITY_WORK)

_REST = tr("Box {plain} of this CU includes the taxed part of box {gross}. How much other income does it hold?")
_RELIEF = tr("Box {box} of the CU shows income of Campione d'Italia without its relief. Are you entitled to claim it?")


def enter_incomes(case: Case, cu: Document) -> None:
    gross = {box: each for box, each in _GROSS.items() if has(cu, box)} | _claimed_now(case, cu)
    for plain in _PLAIN:
        within = [box for box, each in gross.items() if each.plain == plain]
        if within:
            _enter_rest(case, cu, plain, within)
        elif has(cu, plain):
            add_box(case, cu, plain, _new_row(case, plain, cite(cu, plain)))
        for box in within:
            add_box(case, cu, box, _new_row(case, plain, cite(cu, box), gross[box].codes))
    if boxes := [box for box in _COMMUNITY_WORK if has(cu, box)]:
        cell = _new_row(case, 2, cite(cu, boxes[0]), {"1": 3})
        for box in boxes:
            add_box(case, cu, box, cell)
    if not has(cu, 21) and (net_tax := cu.fields.value("box_375")):
        add_expected(case, cu, 21, "C9.1", net_tax)


def _new_row(case: Case, plain: int, source: Fact, changes: dict[str, int] | None = None) -> str:
    """The cell for the amount, in a row that has its codes."""
    group, amount, codes = _PLAIN[plain]
    row = case.ledger.new_row(group)
    for column, code in (codes | (changes or {})).items():
        case.ledger.put(f"{row}.{column}", code, source)
    return f"{row}.{amount}"


def _claimed_now(case: Case, cu: Document) -> dict[int, _Gross]:
    claimed = {}
    for box in (box for box in _UNRELIEVED if has(cu, box)):
        case.use(cu.fields[f"box_{box}"])
        if case.ask(f"{cu.tag}.relief_{box}", _RELIEF.format(box=box), ["C1", "C6"], cu.ids, suggested="yes").yes:
            claimed[box] = _GROSS[_UNRELIEVED[box]]
    return claimed


def _enter_rest(case: Case, cu: Document, plain: int, within: Sequence[int]) -> None:
    group = _PLAIN[plain][0]
    if not (excerpt := cu.fields.get(f"box_{plain}")):
        return
    case.use(excerpt)
    exempt = [_GROSS[box].exempt if box in _GROSS else None for box in within]
    if set(exempt) == {"sport"} and has(cu, _BESIDE_SPORT[plain]):
        rest = read_box(case, cu, _BESIDE_SPORT[plain], group)
    else:
        law = law_of(case.year).parameters["exempt_pay"]
        untaxed = sum(law[name].rounded() for name in set(exempt) if name)
        taxed = max(cu.fields.amount(*(f"box_{box}" for box in within)) - untaxed, Decimal(0))
        over = Decimal(excerpt.value) - taxed
        if abs(over) < 1 and excerpt.sure:
            return
        text = _REST.format(plain=plain, gross=", ".join(map(str, within)))
        likely = money_text(max(over, Decimal(0)))
        rest = case.ask(f"{cu.tag}.rest_{plain}", text, [group], cu.ids, type="money", suggested=likely)
    if rest and rest.amount > 0:
        case.ledger.add(_new_row(case, plain, as_read(excerpt)), rest.given(as_read(excerpt)))
