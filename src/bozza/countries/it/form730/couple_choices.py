"""The choices that two spouses make together: who takes the children's credit, and who claims their costs."""

from collections.abc import Iterator
from decimal import Decimal

from bozza.core.money import whole_euros
from bozza.countries.it.form730.cells import place
from bozza.countries.it.form730.choices import Choice, emptied, free_rows
from bozza.countries.it.form730.family import CHILD
from bozza.countries.it.form730.income import total_income
from bozza.countries.it.form730.sheet import Sheet
from bozza.i18n import tr
from bozza.rules.advice import Changes, Filer

_CHILDRENS_CREDIT = tr("By agreement, give all of the children's credit to the spouse with the higher income.")
_TO_DECLARANT = tr(
    "If the declarant bore the children's costs, note that on the papers and claim them all in the declarant's form."
)
_TO_SPOUSE = tr(
    "If the spouse bore the children's costs, note that on the papers and claim them all in the spouse's form."
)


def couple_choices(sheets: tuple[Sheet, Sheet], filers: tuple[Filer, Filer]) -> Iterator[Choice]:
    """The declarant comes first."""
    first, second = (_children(sheet, filer) for sheet, filer in zip(sheets, filers, strict=True))
    rows = {first[code]: second[code] for code in first.keys() & second.keys()}
    yield _childrens_credit(sheets, rows)
    taken, given = _moved_costs(sheets[::-1], filers[::-1], {theirs: ours for ours, theirs in rows.items()})[::-1]
    yield Choice("shared_costs", "TUIR art. 15(2)", _TO_DECLARANT, taken, "if_true", given)
    given, taken = _moved_costs(sheets, filers, rows)
    yield Choice("shared_costs", "TUIR art. 15(2)", _TO_SPOUSE, given, "if_true", taken)


def _children(sheet: Sheet, filer: Filer) -> dict[str, str]:
    """Each child's row, by tax code."""
    rows = (row for row in sheet.rows("FAM2") if sheet.code(f"{row}.1") in CHILD)
    return {filer.details[f"{row}.4"]: row for row in rows if f"{row}.4" in filer.details}


def _childrens_credit(sheets: tuple[Sheet, Sheet], rows: dict[str, str]) -> Choice:
    """The law allows all of it only to the parent who earns more, and then for every child that they share."""
    incomes = [sheet.line(total_income).value or 0 for sheet in sheets]
    shares = (100, 0) if incomes[0] > incomes[1] else (0, 100)
    halved = [
        pair
        for pair in rows.items()
        if all(sheet.code(f"{row}.7") == "50" for sheet, row in zip(sheets, pair, strict=True))
    ]
    own, theirs = ({f"{pair[side]}.7": shares[side] for pair in halved} for side in (0, 1))
    return Choice("children_credit", "TUIR art. 12(1)(c)", _CHILDRENS_CREDIT, dict(own), "choice", dict(theirs))


def _moved_costs(
    sheets: tuple[Sheet, ...], filers: tuple[Filer, ...], children: dict[str, str]
) -> tuple[Changes, Changes]:
    """The changes of the first spouse, who gives up the costs of these children, and of the second, who takes them."""
    (giver, taker), given, taken = sheets, Changes(), Changes()
    free = free_rows(taker, "E8")
    for cost in filers[0].expenses:
        if cost.dependant not in children or (group := place(cost.row).group) not in ("E1", "E8"):
            continue
        cell = f"{cost.row}.2"
        left = int(given.get(cell, giver.number(cell).rounded()) or 0)
        if not (amount := min(whole_euros(Decimal(cost.amount)), left)):
            continue
        given |= emptied(giver, cost.row) if amount == left and group == "E8" else {cell: left - amount or None}
        same = (
            each.row
            for each in filers[1].expenses
            if (each.type, each.dependant) == (cost.type, children[cost.dependant])
        )
        row = (
            cost.row
            if group == "E1"
            else next((row for row in same if taker.code(f"{row}.1") == giver.code(f"{cost.row}.1")), None)
        )
        if row is None:
            row = next(free)
            taken |= {
                f"{row}.{place(name).column}": giver.cells[name] for name in emptied(giver, cost.row) if name != cell
            }
        taken[f"{row}.2"] = int(taken.get(f"{row}.2") or taker.number(f"{row}.2").rounded()) + amount
    return given, taken
