"""An invented print of a Modello 730, with its 730-3."""

from collections.abc import Mapping
from itertools import groupby

from bozza.countries.it.form730.cells import column, is_cell
from bozza.countries.it.papers.form730.wording import LABELS, RESULT_LINES
from bozza.demo.specimens.boxed import PLAIN, FormBox, FormPage, Look, printed_amount

_LOOK = Look(ink="#b45309", tint="#fdebd7", gutter=0)
_CELLS_IN_A_ROW = 5


def form_730(
    *,
    tax_code: str,
    name: str,
    year: int,
    cells: Mapping[str, int | str],
    lines: Mapping[int, int] | None = None,
    prefilled: bool = True,
    municipality: tuple[str, str, str] = ("MILANO", "MI", "F205"),
    look: Look = _LOOK,
) -> bytes:
    """`cells` are named as on the form (`C1.3`, `C10`), and `lines` by their number in the 730-3."""
    head = (FormBox(f"MODELLO 730/{year + 1}", width=2, boxed=False), FormBox("", "Codice fiscale", tax_code))
    sheet = FormPage(look, head)
    sheet.title(f"MODELLO 730/{year + 1}", 20)
    sheet.title(f"Redditi {year}" + (" - DICHIARAZIONE PRECOMPILATA" if prefilled else ""), 11)
    sheet.section(
        "CONTRIBUENTE",
        [[FormBox("", "Codice fiscale del contribuente", tax_code), FormBox("", "Cognome e nome", name)]],
    )
    labels = ("Comune", "Provincia (sigla)", "Codice comune")
    domicile = [FormBox("", label, value) for label, value in zip(labels, municipality, strict=True)]
    sheet.section(f"DOMICILIO FISCALE AL 01/01/{year}", [domicile])
    sheet.turn_page()
    rows = sorted({cell.partition(".")[0] for cell in cells}, key=lambda row: (row[0], int(row[1:])))
    for quadro, its_rows in groupby(rows, key=lambda row: row[0]):
        sheet.section(f"QUADRO {quadro}", [line for row in its_rows for line in _lines_of(row, cells)])
    if lines:
        sheet.turn_page()
        _results(sheet, year, lines)
    return sheet.pdf()


def _lines_of(row: str, cells: Mapping[str, int | str]) -> list[list[FormBox]]:
    names = {name for name in (*LABELS, *cells) if name.partition(".")[0] == row}
    boxes = [_cell(name, cells.get(name, "")) for name in sorted(names, key=lambda name: (len(name), name))]
    return [
        [FormBox(row, width=0.3, boxed=False), *boxes[start : start + _CELLS_IN_A_ROW]]
        for start in range(0, len(boxes), _CELLS_IN_A_ROW)
    ]


def _cell(name: str, value: int | str) -> FormBox:
    if is_cell(name) and column(name).type == "money":
        value = ",00" if value == "" else printed_amount(value)
    return FormBox(name.partition(".")[2], LABELS.get(name, ""), str(value))


def _results(sheet: FormPage, year: int, lines: Mapping[int, int]) -> None:
    sheet.title(f"MODELLO 730-3 redditi {year} - PROSPETTO DI LIQUIDAZIONE", 9)
    for number, amount in sorted(lines.items()):
        sheet.top += 16
        sheet.write(sheet.look.margin, sheet.top, str(number), 8, PLAIN)
        sheet.write(sheet.look.margin + 24, sheet.top, RESULT_LINES.get(number, "Altro importo"), 8, PLAIN)
        sheet.write(380, sheet.top, printed_amount(amount).rjust(12), 9, sheet.look.font)
