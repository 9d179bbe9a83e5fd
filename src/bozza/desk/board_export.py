"""The board as a spreadsheet, which the import reads back. A name such as `=1+1` stays text."""

import csv
import io
from collections.abc import Iterator, Sequence
from datetime import date

import xlsxwriter

from bozza.app.board import BoardRow
from bozza.desk.words import word
from bozza.i18n import Language
from bozza.i18n.formats import day

Cell = str | int | date | None

_WIDTHS = {
    "client": 28,
    "tax_code": 20,
    "household": 16,
    "state": 20,
    "refund": 11,
    "debit": 11,
    "provisional": 12,
    "missing": 19,
    "questions": 16,
    "papers": 22,
    "delegation": 15,
    "deadline": 12,
    "contacts": 32,
    "identifiers": 32,
}


def rows(lines: Sequence[BoardRow], deadline: date, language: Language) -> Iterator[list[Cell]]:
    yield [word("column", name).say(language) for name in _WIDTHS]
    for line in lines:
        person, outcome = line.client.person, line.outcome
        result: list[Cell] = [None] * 3
        if outcome is not None:
            provisional = word("column", "yes" if line.provisional else "no").say(language)
            result = [max(-outcome, 0), max(outcome, 0), provisional]
        yield [
            *(person.name, person.tax_code, person.household, word("state", line.state).say(language)),
            *(*result, line.missing, line.questions, line.papers, line.delegation_until, deadline),
            *(", ".join(person.contacts), ", ".join(person.identifiers)),
        ]


def as_xlsx(table: Iterator[list[Cell]]) -> bytes:
    out = io.BytesIO()
    with xlsxwriter.Workbook(out, {"in_memory": True, "default_date_format": "dd/mm/yyyy"}) as book:
        sheet = book.add_worksheet()
        sheet.set_row(0, None, book.add_format({"bold": True}))
        for column, width in enumerate(_WIDTHS.values()):
            sheet.set_column(column, column, width)
        for number, row in enumerate(table):
            for column, cell in enumerate(row):
                # `write` would take `{=…}` for a formula even with `strings_to_formulas` off.
                (sheet.write_string if cell and isinstance(cell, str) else sheet.write)(number, column, cell)
        sheet.freeze_panes(1, 1)
        sheet.autofilter(0, 0, number, len(_WIDTHS) - 1)
    return out.getvalue()


def as_csv(table: Iterator[list[Cell]], language: Language) -> bytes:
    """With the separator and the byte order mark that Excel expects in that language."""
    out = io.StringIO()
    writer = csv.writer(out, delimiter=";" if language == "it" else ",", quoting=csv.QUOTE_NONNUMERIC)
    writer.writerows(map(_inert, row) for row in table)
    return out.getvalue().encode("utf-8-sig")


def _inert(cell: Cell) -> Cell:
    if isinstance(cell, date):
        return day(cell)
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@")) else cell
