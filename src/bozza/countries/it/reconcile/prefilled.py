"""The pre-filled return is for comparison. What only it has enters the draft when the person says so."""

from collections.abc import Sequence

from bozza.countries.it.form730.cells import groups, label, place
from bozza.countries.it.reconcile.returns import Row, cell_in, cell_value, copy_row, rows_of
from bozza.countries.it.reconcile.screening import HEALTH, INCOME_ROWS
from bozza.i18n import tr
from bozza.reconcile.case import Case
from bozza.reconcile.document import Document
from bozza.reconcile.facts import as_read
from bozza.reconcile.ledger import row_of
from bozza.rules.dossier import Cells

_MORE_INCOME = tr(
    "The pre-filled return has income for which I find no CU. Add the CU, if there is one. Otherwise, shall I "
    "take incomes and withholdings from the pre-filled return?"
)
_MORE_HEALTH = tr(
    "The pre-filled return has €{amount} of health costs, but without the Sistema Tessera Sanitaria list I "
    "cannot tell whether they include your receipts. What did you spend in all?"
)
_ONLY_THERE = tr(
    "The pre-filled return has {name} ({label}), but no paper bears it out. Shall I take it into the draft?"
)
_NO_CU = tr("A CU: the pre-filled return has more income.")
_NO_EXPORT = tr("The list of costs from Sistema Tessera Sanitaria.")
_NOT_ALL_READ = tr("I could not read all of the pre-filled return. Compare it with the draft, or add the original PDF.")
_HARD_TO_READ = tr(
    "Some figures on the pre-filled return are hard to read: check the differences against the original."
)


def cells_of(prefilled: Document) -> Cells:
    values = (
        (cell_in(row, number), cell_value(cell_in(row, number), excerpt.value))
        for row, columns in rows_of(prefilled).items()
        for number, excerpt in columns.items()
    )
    return {cell: value for cell, value in values if value is not None}


def offer_what_only_it_has(case: Case, prefilled: Document, *, has_export: bool) -> None:
    rows = rows_of(prefilled)
    _offer_incomes(case, prefilled, rows)
    if not has_export:
        _offer_health_costs(case, prefilled)
    ours = case.ledger.cells()
    for row, columns in rows.items():
        if place(row).group in INCOME_ROWS and place(row).group != "C6":
            continue
        if row[0] == "F" or row == "E1":
            for number, excerpt in columns.items():
                if cell_in(row, number) not in (*ours, HEALTH):
                    _offer(case, prefilled, cell_in(row, number), {number: excerpt})
        elif not _has_its_like(ours, row, columns):
            _offer(case, prefilled, row, columns)
    ours, theirs = case.ledger.cells(), cells_of(prefilled)
    if "730_unplaced_value" in prefilled.warnings:
        case.ask_to_check(f"{prefilled.tag}.complete", _NOT_ALL_READ, ("B1", "E8", "E41", "E61"), prefilled.ids)
    elif any(not prefilled.fields[cell].sure and ours.get(cell) != value for cell, value in theirs.items()):
        case.checklist.append(_HARD_TO_READ)


def _incomes(cells: Cells) -> Sequence[int]:
    return [int(value) for cell, value in cells.items() if place(cell).group == "C1" and place(cell).column == "3"]


def _offer_incomes(case: Case, prefilled: Document, rows: dict[str, Row]) -> None:
    ours, theirs = _incomes(case.ledger.cells()), _incomes(cells_of(prefilled))
    if len(theirs) <= len(ours) or sum(theirs) <= sum(ours) + len(theirs):
        return
    case.missing.append(_NO_CU)
    answer = case.ask(f"{prefilled.tag}.incomes", _MORE_INCOME, INCOME_ROWS, prefilled.ids)
    if answer.yes:
        for row, columns in rows.items():
            if place(row).group in INCOME_ROWS:
                case.ledger.clear(row)
                copy_row(case, columns, row, answer)


def _offer_health_costs(case: Case, prefilled: Document) -> None:
    theirs, ours = cells_of(prefilled).get(HEALTH, 0), case.ledger.cells().get(HEALTH, 0)
    if theirs and theirs != ours:
        case.missing.append(_NO_EXPORT)
        key, text = f"{prefilled.tag}.health", _MORE_HEALTH.format(amount=theirs)
        answer = case.ask(
            key, text, [HEALTH], prefilled.ids, type="money", suggested=f"{max(int(theirs), int(ours))}.00"
        )
        if key in case.answers:
            case.ledger.clear(HEALTH)
            case.ledger.add(HEALTH, answer.given(as_read(prefilled.fields[HEALTH])))


def _has_its_like(ours: Cells, row: str, columns: Row) -> bool:
    """Like rows are told apart by their code or year, and buildings by their cadastral income."""
    group = place(row).group
    alike = {cell: value for cell, value in ours.items() if place(cell).group == group}
    key = "1" if group == "B1" else groups()[group].key if group in groups() else None
    if key not in columns:
        return bool(alike)
    wanted = cell_value(cell_in(row, key), columns[key].value)
    return any(place(cell).column == key and value == wanted for cell, value in alike.items())


def _offer(case: Case, prefilled: Document, name: str, columns: Row) -> None:
    row, group = row_of(name), groups().get(place(name).group)
    title = group.label if group else label(cell_in(row, next(iter(columns))))
    several = group is not None and group.repeats and name == row
    cells = (name, *group.rows) if group and several else (name,)
    answer = case.ask(f"{prefilled.tag}.take.{name}", _ONLY_THERE.format(name=name, label=title), cells, prefilled.ids)
    if answer.yes:
        copy_row(case, columns, case.ledger.new_row(place(name).group) if several else row, answer)
