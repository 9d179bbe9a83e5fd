"""A draft against the pre-filled return: which cells differ, what each is worth, and what that means for checks."""

from collections.abc import Callable, Collection
from itertools import product

from bozza.countries.it.form730.cells import column, form_order, groups, is_cell, on_form, place, row_names
from bozza.countries.it.form730.settlement import SETTLED
from bozza.countries.it.form730.sheet import rows_by_group
from bozza.i18n import tr
from bozza.rules.dossier import Cells
from bozza.rules.result import Comparison, Computation, Difference

Compute = Callable[[Cells, Collection[str]], Computation]

_CONSEQUENCES = {
    "accepted": tr(
        "Nothing changes income or tax: the pre-filled return counts as accepted, and expenses reported by "
        "third parties are not checked against documents (D.Lgs. 175/2014 art. 5)."
    ),
    "changed": tr(
        "The pre-filled return counts as changed: the tax agency may ask for the documents behind what changed, "
        "so keep them until the fifth year after filing (D.Lgs. 175/2014 art. 5)."
    ),
}
# Lowering the advances, or paying by instalments, does not count as a change.
_PAYMENT_CHOICES = "F6"
_FAMILY = {"FAM1", "FAM2"}


def compare(ours: Cells, prefilled: Cells, compute: Compute) -> Comparison:
    theirs = _aligned(ours, {cell: value for cell, value in prefilled.items() if is_cell(cell)})
    # A print of the pre-filled return may leave the family out, which says nothing about it.
    skipped = _FAMILY if _FAMILY.isdisjoint(rows_by_group(theirs)) else set()
    compared = {*theirs, *(cell for cell in ours if on_form(cell) and place(cell).group not in skipped)}
    differing = [cell for cell in compared if str(ours.get(cell) or "") != str(theirs.get(cell) or "")]
    differences, changed = [], False
    for cell in sorted(differing, key=form_order):
        swapped = _swapped_with(cell, ours, theirs)
        other = {name: value for name, value in ours.items() if name not in swapped}
        other |= {name: theirs[name] for name in swapped if name in theirs}
        before, after = compute(other, swapped), compute(ours, swapped)
        effect = _effect(before, after)
        differences.append(Difference(field=cell, ours=ours.get(cell), prefilled=theirs.get(cell), effect=effect))
        changed |= place(cell).group != _PAYMENT_CHOICES and (effect is None or _values(before) != _values(after))
    if changed:
        return Comparison(differences=tuple(differences), status="changed", consequence=_CONSEQUENCES["changed"])
    return Comparison(differences=tuple(differences), status="accepted", consequence=_CONSEQUENCES["accepted"])


def _values(computation: Computation) -> list[int | None]:
    return [line.value for line in computation.lines.values()]


def _row(cells: Cells, row: str) -> Cells:
    """A row's values by column."""
    return {place(cell).column: value for cell, value in cells.items() if place(cell).row == row}


def _swapped_with(cell: str, ours: Cells, theirs: Cells) -> list[str]:
    """A row that only one side has comes or goes whole, and its first amount carries the effect."""
    at = place(cell)
    group = groups().get(at.group)
    if not group or not group.repeats or (_row(ours, at.row) and _row(theirs, at.row)):
        return [cell]
    whole = sorted((name for name in {*ours, *theirs} if place(name).row == at.row), key=form_order)
    carrier = next((name for name in whole if column(name).type == "money"), whole[0])
    return whole if cell == carrier else []


def _effect(before: Computation, after: Computation) -> int | None:
    """A part of the outcome that is unknown on both sides does no harm if the swapped cells cannot reach it."""
    effect = 0
    for rule in SETTLED:
        old, new = before.lines[rule.name], after.lines[rule.name]
        if old.value is not None and new.value is not None:
            effect += new.value - old.value
        elif old.value != new.value or old.provisional_on or new.provisional_on or before.refusal or after.refusal:
            return None
    return effect


def _aligned(ours: Cells, theirs: Cells) -> Cells:
    """Their cells with like rows renamed to match ours: the same expenses in another order are no difference."""
    our_rows = rows_by_group(ours)
    renamed: dict[str, str] = {}
    for group, rows in rows_by_group(theirs).items():
        if group in groups() and groups()[group].repeats:
            renamed |= _pairs(
                group,
                {row: _row(ours, row) for row in our_rows.get(group, [])},
                {row: _row(theirs, row) for row in rows},
            )
    places = ((place(cell), value) for cell, value in theirs.items())
    return {f"{renamed.get(at.row, at.row)}.{at.column}".rstrip("."): value for at, value in places}


def _pairs(group: str, ours: dict[str, Cells], theirs: dict[str, Cells]) -> dict[str, str]:
    """A name for each of their rows: that of our most similar row with the same key, or else a free one."""
    key = groups()[group].key

    def likeness(pair: tuple[str, str]) -> tuple[int, bool]:
        their, our = theirs[pair[0]], ours[pair[1]]
        equal = [number for number, value in their.items() if our.get(number) == value]
        return sum(3 if groups()[group].columns[number].type == "money" else 1 for number in equal), pair[0] == pair[1]

    names: dict[str, str] = {}
    for their, our in sorted(product(theirs, ours), key=likeness, reverse=True):
        keys = {row[key] for row in (theirs[their], ours[our]) if key in row}
        if len(keys) <= 1 and their not in names and our not in names.values():
            names[their] = our
    free = (row for row in row_names(group) if row not in ours)
    return names | {row: next(free) for row in theirs if row not in names}
