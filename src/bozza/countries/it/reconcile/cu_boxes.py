"""Taking the value of a CU's box, which is put to the person if it is not sure."""

from collections.abc import Sequence

from bozza.countries.it.form730.cells import place
from bozza.i18n import tr
from bozza.reconcile.case import Case
from bozza.reconcile.document import Document
from bozza.reconcile.facts import Fact, mention
from bozza.reconcile.ledger import row_of
from bozza.rules.dossier import CellValue

BOX = tr("box {box} of the CU")
_EMPTY_BOX = tr(
    "I do not find box {box} on this CU, and it is usually filled in. What does it hold? Write 0 if it is empty."
)


def has(cu: Document, *boxes: int) -> bool:
    return any(f"box_{box}" in cu.fields for box in boxes)


def read_box(case: Case, cu: Document, box: int, *cells: str) -> Fact | None:
    excerpt = cu.fields.get(f"box_{box}")
    return case.read(excerpt, BOX.format(box=box), cells) if excerpt else None


def read_code_box(case: Case, cu: Document, box: int, *cells: str) -> Fact | None:
    excerpt = cu.fields.get(f"box_{box}")
    return case.read(excerpt, BOX.format(box=box), cells, "integer") if excerpt else None


def read_listed_code(case: Case, cu: Document, box: int, cell: str, codes: Sequence[int]) -> Fact | None:
    """The first of `codes` is suggested in place of one that cannot be."""
    excerpt = cu.fields.get(f"box_{box}")
    return case.read_code(excerpt, BOX.format(box=box), [cell], codes) if excerpt else None


def add_box(case: Case, cu: Document, box: int, cell: str) -> None:
    if fact := read_box(case, cu, box, cell):
        case.ledger.add(cell, fact)


def add_expected(case: Case, cu: Document, box: int, cell: str, likely: str) -> None:
    """For a box that the rest of the CU says is filled: its absence is a page or a figure that was not read."""
    if has(cu, box):
        add_box(case, cu, box, cell)
    else:
        key, text = f"{cu.tag}.box_{box}", _EMPTY_BOX.format(box=box)
        case.ledger.add(cell, case.ask(key, text, [cell], cu.ids, type="money", suggested=likely).given(mention(cu)))


def cite(cu: Document, box: int) -> Fact:
    """A box as the source of a code that follows from its being filled."""
    return Fact("", (cu.fields[f"box_{box}"].source,))


def row_with(case: Case, group: str, column: str, code: CellValue, *facts: Fact) -> str:
    """The row of a group that has this code, which is begun if there is none."""
    for cell, value in case.ledger.cells().items():
        if (place(cell).group, place(cell).column, value) == (group, column, code):
            return row_of(cell)
    row = case.ledger.new_row(group)
    case.ledger.put(f"{row}.{column}", code, *facts)
    return row
