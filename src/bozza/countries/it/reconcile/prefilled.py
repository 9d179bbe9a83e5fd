"""The pre-filled return is for comparison. What it has beyond the papers is put to the person, amount by amount."""

from collections import defaultdict
from collections.abc import Mapping
from decimal import Decimal

from bozza.countries.it.form730 import cells as names
from bozza.countries.it.form730.cells import column, detail_column, groups, label, place
from bozza.countries.it.reconcile.returns import (
    Row,
    cell_in,
    cells_of,
    copy_details,
    copy_row,
    printed_cells,
    row_title,
    rows_of,
)
from bozza.countries.it.reconcile.screening import HEALTH, INCOME_ROWS, REACH
from bozza.i18n import tr
from bozza.reconcile.case import Case
from bozza.reconcile.document import Document
from bozza.reconcile.facts import Fact, as_read
from bozza.reconcile.ledger import row_of
from bozza.rules.dossier import Cells, CellValue

# Like rows are told apart by their code or year, and property by its cadastral income.
_Sort = tuple[str, CellValue | None]
_PROPERTY = ("A1", "B1")
_INCOMES = {("C1", "3"), ("C6", "2")}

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
_AMOUNT_ONLY_THERE = tr(
    "The pre-filled return has €{theirs} in {name} ({label}), but no paper bears it out. Shall I take it into "
    "the draft?"
)
_MORE_THERE = tr(
    "The pre-filled return has €{theirs} in {name} ({label}), while the papers show €{ours}. Shall I take its amount?"
)
_NO_CU = tr("A CU: the pre-filled return has more income.")
_NO_EXPORT = tr("The list of costs from Sistema Tessera Sanitaria.")
_NOT_ALL_READ = tr("I could not read all of the pre-filled return. Compare it with the draft, or add the original PDF.")
_HARD_TO_READ = tr(
    "Some figures on the pre-filled return are hard to read: check the differences against the original."
)


def offer_what_only_it_has(case: Case, prefilled: Document, on_papers: Mapping[str, bool], *, has_export: bool) -> None:
    """`on_papers` are its rows that may be costs in the draft already, and whether that is sure."""
    rows = {row: columns for row, columns in rows_of(prefilled).items() if place(row).group in groups()}
    lacks_a_cu = _offer_incomes(case, prefilled, rows)
    if not has_export:
        _offer_health_costs(case, prefilled)
    ours, theirs = case.ledger.cells(), cells_of(prefilled)
    our_rows, their_rows = _by_sort(ours), _by_sort({c: v for c, v in theirs.items() if row_of(c) in rows})
    for sort, its_rows in their_rows.items():
        if sort[0] == "C1" or (lacks_a_cu and sort[0] in INCOME_ROWS) or all(map(on_papers.get, its_rows)):
            continue
        if sort in our_rows or (not groups()[sort[0]].repeats and (sort[0][0] == "F" or sort[0] == "E1")):
            _offer_amounts(case, prefilled, ours, our_rows.get(sort, []), {row: rows[row] for row in its_rows})
        else:
            for row in (row for row in its_rows if not on_papers.get(row)):
                _offer_row(case, prefilled, row, rows[row], again=row in on_papers or _is_elsewhere(row, ours, theirs))
    for name, excerpt in printed_cells(prefilled).items():
        if not (detail_column(name) or (name in theirs and row_of(name) in rows)):
            case.follow(prefilled, [excerpt], row_title(name), REACH[prefilled.kind])
    ours = case.ledger.cells()
    if "730_unplaced_value" in prefilled.warnings:
        case.ask_to_check(f"{prefilled.tag}.complete", _NOT_ALL_READ, ("B1", "E8", "E41", "E61"), prefilled.ids)
    elif any(not prefilled.fields[cell].sure and ours.get(cell) != value for cell, value in theirs.items()):
        case.checklist.append(_HARD_TO_READ)


def _by_sort(cells: Cells) -> dict[_Sort, list[str]]:
    found: dict[_Sort, list[str]] = defaultdict(list)
    for row in dict.fromkeys(map(row_of, cells)):
        if group := groups().get(name := place(row).group):
            key = "1" if name in _PROPERTY else group.key
            found[name, cells.get(f"{row}.{key}") if key else None].append(row)
    return found


def _incomes(cells: Cells) -> list[int]:
    return [int(value) for cell, value in cells.items() if (place(cell).group, place(cell).column) in _INCOMES]


def _offer_incomes(case: Case, prefilled: Document, rows: Mapping[str, Row]) -> bool:
    """Whether it has more income than the CUs. With no more rows than they, it may follow one that was corrected."""
    ours, theirs = _incomes(case.ledger.cells()), _incomes(cells_of(prefilled))
    if sum(theirs) <= sum(ours) + len(theirs):
        return False
    case.missing.append(_NO_CU)
    likely = "yes" if len(theirs) > len(ours) else "no"
    answer = case.ask(f"{prefilled.tag}.incomes", _MORE_INCOME, INCOME_ROWS, prefilled.ids, suggested=likely)
    if answer.yes:
        taken = {row: columns for row, columns in rows.items() if place(row).group in INCOME_ROWS}
        for cell in case.ledger.cells():
            if place(cell).group in {place(row).group for row in taken}:
                # What the CUs said is in the pre-filled return too.
                case.use(*case.ledger.sources[cell])
                case.ledger.clear(cell)
        for row, columns in taken.items():
            copy_row(case, columns, row, answer)
    return True


def _offer_health_costs(case: Case, prefilled: Document) -> None:
    theirs, ours = cells_of(prefilled).get(HEALTH, 0), case.ledger.cells().get(HEALTH, 0)
    if theirs and theirs != ours:
        case.missing.append(_NO_EXPORT)
        key, text = f"{prefilled.tag}.health", _MORE_HEALTH.format(amount=theirs)
        answer = case.ask(
            key, text, [HEALTH], prefilled.ids, type="money", suggested=f"{max(int(theirs), int(ours))}.00"
        )
        if key in case.answers or int(theirs) > int(ours):
            case.use(*case.ledger.sources.get(HEALTH, ()))
            case.ledger.clear(HEALTH)
            case.ledger.add(HEALTH, answer.given(as_read(prefilled.fields[HEALTH])))


def _offer_amounts(case: Case, prefilled: Document, ours: Cells, our_rows: list[str], rows: Mapping[str, Row]) -> None:
    """For rows that the draft has too. Withholdings that differ are the CU's word against it, and are only compared."""
    first = next(iter(rows))
    to = our_rows[0] if our_rows else first
    for number in dict.fromkeys(number for columns in rows.values() for number in columns):
        printed = [columns[number] for columns in rows.values() if number in columns]
        name, cell = cell_in(first, number), cell_in(to, number)
        held = [ours[each] for row in our_rows if (each := cell_in(row, number)) in ours]
        key = f"{prefilled.tag}.take.{name}"
        if cell == HEALTH:
            continue
        if column(name).type != "money":
            if not held and name[0] == "F":
                text = _ONLY_THERE.format(name=name, label=label(name))
                if (answer := case.ask(key, text, [cell], prefilled.ids, suggested="yes")).yes:
                    copy_row(case, {number: printed[0]}, to, answer)
            continue
        total, have = sum(Decimal(each.value) for each in printed), sum(Decimal(each) for each in held)
        if total > have + len(printed) * bool(held) and not (held and name[0] == "C"):
            text = (_MORE_THERE if held else _AMOUNT_ONLY_THERE).format(
                name=name, label=label(name), theirs=total, ours=have
            )
            if (answer := case.ask(key, text, [cell], prefilled.ids, suggested="yes")).yes:
                sources = [as_read(each) for each in printed]
                value = int(ours.get(cell, 0)) + int(total - have)
                case.ledger.put(cell, value, Fact("", tuple(case.ledger.sources.get(cell, ()))), *sources, answer)


def _is_elsewhere(row: str, ours: Cells, theirs: Cells) -> bool:
    """A cost of the same amount in another row of the draft is likely the same one, under another code."""
    amounts = {value for cell, value in theirs.items() if row_of(cell) == row and column(cell).type == "money"}
    costs = {value for cell, value in ours.items() if cell[0] == "E" and column(cell).type == "money"}
    return row[0] == "E" and not amounts.isdisjoint(costs)


def _offer_row(case: Case, prefilled: Document, row: str, columns: Row, *, again: bool) -> None:
    name = place(row).group
    group = groups()[name]
    printed = {cell: value for cell, value in cells_of(prefilled).items() if row_of(cell) == row}
    amounts = [Decimal(value) for cell, value in printed.items() if column(cell).type == "money"]
    title = names.row_title(name, str(printed.get(f"{row}.{group.key}")))
    text = (_AMOUNT_ONLY_THERE if amounts else _ONLY_THERE).format(
        name=row, label=title, theirs=max(amounts, default=0)
    )
    cells = (row, *group.rows) if group.repeats else (row,)
    answer = case.ask(f"{prefilled.tag}.take.{row}", text, cells, prefilled.ids, suggested="no" if again else "yes")
    if answer.yes:
        to = case.ledger.new_row(name) if group.repeats else row
        copy_row(case, columns, to, answer)
        copy_details(case, prefilled, row, to)
