"""Where each row of last year's return ends that was not carried over.

One that is not listed here with a reason, and has no like in this year's draft, is asked about: an income or a
payment that went on for one year usually goes on for the next.
"""

from collections import defaultdict

from bozza.countries.it.form730.cells import groups, locate, place
from bozza.countries.it.reconcile.carry_over import RESIDUES
from bozza.countries.it.reconcile.returns import printed_cells, row_title
from bozza.countries.it.reconcile.screening import INCOME_ROWS, REACH
from bozza.i18n import Text, tr
from bozza.reconcile.case import Case
from bozza.reconcile.document import Document, Excerpt
from bozza.reconcile.ledger import row_of

_OF_ITS_YEAR: dict[Text, tuple[str, ...]] = {
    tr("Last year's pay and withholdings: this year's come from the CUs."): (
        "C1",
        "C4",
        "C5",
        "C9",
        "C10",
        "C11",
        "C12",
        "C13",
        "C14",
        "C15",
        "C16",
        "C17",
        "C18",
    ),
    tr("Last year's costs count for that year alone."): (
        "E1",
        "E2",
        "E3",
        "E8",
        "E21",
        "E23",
        "E24",
        "E25",
        "E26",
        "E27",
        "E28",
        "E29",
        "E30",
        "E33",
        "E36",
        "E83",
    ),
    tr("Last year's advances, old credits and choices on payments were settled by that return."): (
        "F1",
        "F2",
        "F3",
        "F4",
        "F5",
        "F6",
        "F8",
        "F9",
        "F10",
        "F11",
        "I1",
        "I2",
    ),
    tr("Cadastral and lease data do not change the tax."): ("B11", "B12", "E51", "E53"),
}
_REASONS = {group: reason for reason, names in _OF_ITS_YEAR.items() for group in names}
# Credits whose remainder is a line of the 730-3. If that was read and has none, nothing is left.
_WITH_A_RESIDUE = {row_of(cell) for cell in RESIDUES.values()} - {"G9"}
_NET_TAX = ("line_50", "line_16")
# Lines that hand something on in columns that the print does not tell apart.
_OPEN_LINES = (132, 141, 142, 143, 153, 157, 160, *range(505, 550))
_PENSION = "1"

_LINE = tr("line {line} of the 730-3 (€{amount})")
_PENSION_ROW = tr("{row}, a pension for which I find no CU")
_NO_STATEMENT = tr("The statement of mortgage interest, which you claimed last year.")


def account_for_last_year(case: Case, last: Document) -> None:
    """Once the draft is complete."""
    cells = case.ledger.cells()
    filled = {place(cell).group for cell in cells}
    rows: dict[str, list[Excerpt]] = defaultdict(list)
    for name, excerpt in printed_cells(last).items():
        rows[row_of(name)].append(excerpt)
    for row, excerpts in rows.items():
        group = found.group if (found := locate(row)) and found.group in groups() else None
        if group == "C1" and last.fields.value(f"{row}.1") == _PENSION and "C5.2" not in cells:
            case.follow(last, excerpts, _PENSION_ROW.format(row=row), INCOME_ROWS)
        elif group in _REASONS:
            case.leave(excerpts[0], _REASONS[group])
        elif not (group and _is_settled(last, group, filled)):
            case.follow(last, excerpts, row_title(row), [group] if group else REACH[last.kind])
    if "E7" in rows and "E7" not in filled:
        case.missing.append(_NO_STATEMENT)
    for line in _OPEN_LINES:
        if stated := last.fields.get(f"line_{line}"):
            title = _LINE.format(line=line, amount=last.fields.amount(f"line_{line}"))
            case.follow(last, [stated], title, ["F1", "F3", "E36", "G15"])


def _is_settled(last: Document, group: str, filled: set[str]) -> bool:
    table = groups()[group]
    if table.carried or table.instalments:
        # Carrying over has claimed the row, unless none of its values could be used.
        return False
    return group in filled or (group in _WITH_A_RESIDUE and last.fields.get(*_NET_TAX) is not None)
