"""The names of the form's cells: `C1.3` is row C1, column 3; `C10` has one amount; `C1/2.3` is on a second sheet."""

import difflib
import re
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from itertools import count
from typing import NamedTuple

from bozza.core.errors import BozzaError
from bozza.countries.it.form730.table import Column as Column
from bozza.countries.it.form730.table import DetailColumn
from bozza.countries.it.form730.table import groups as groups
from bozza.i18n import Text, tr

_NAME = re.compile(r"(?P<row>\w+)(?:/(?P<sheet>[2-9]|[1-9]\d))?(?:\.(?P<column>\w+))?", re.ASCII)
# Stored drafts may hold any column of these rows, also one that the form does not have.
_STRAY = re.compile(r"A[1-9]|C1[578]|D[124]|E(14|29|32|33|56|58|59|83)|F(2|4|5|9|10|14|15)|[GILMTW][1-9]\d{0,2}")
_STRAY_LABEL = tr("Row {row} (a cell that the form does not have)")


class Place(NamedTuple):
    """Where a cell or a whole row is. `position` counts the rows of its group from 0, across sheets."""

    group: str
    position: int
    row: str
    column: str


@cache
def _group_of_row() -> dict[str, str]:
    return {row: first for first, group in groups().items() for row in group.rows}


@lru_cache(maxsize=4096)
def locate(name: str) -> Place | None:
    """The place of a cell, detail or row. A stray cell is in a group of its own, outside `groups()`."""
    match = _NAME.fullmatch(name)
    if not match:
        return None
    row, column, sheet = name.partition(".")[0], match["column"] or "", int(match["sheet"] or 1)
    if first := _group_of_row().get(match["row"]):
        group = groups()[first]
        if (group.repeats or sheet == 1) and (not column or column in group.columns or column in group.details):
            return Place(first, (sheet - 1) * len(group.rows) + group.rows.index(match["row"]), row, column)
    if _STRAY.fullmatch(match["row"]) and re.fullmatch(r"[0-9]{0,2}", column):
        return Place(f"{match['row']}?", sheet - 1, row, column)
    return None


def detail_column(name: str) -> DetailColumn | None:
    """The column of a name such as `FAM2.4`, which belongs in the restricted record and not among the cells."""
    found = locate(name)
    return groups()[found.group].details.get(found.column) if found and found.group in groups() else None


@lru_cache(maxsize=4096)
def is_cell(name: str) -> bool:
    found = locate(name)
    return found is not None and (found.group not in groups() or found.column in groups()[found.group].columns)


@lru_cache(maxsize=4096)
def place(name: str) -> Place:
    if found := locate(name):
        return found
    raise unknown_name(name)


def column(cell: str) -> Column:
    if not is_cell(cell):
        raise unknown_name(cell)
    found = place(cell)
    if group := groups().get(found.group):
        return group.columns[found.column]
    return Column("money", _STRAY_LABEL.format(row=found.row))


def label(cell: str) -> Text:
    return column(cell).label


def row_title(group: str, key: str) -> Text:
    """What a row is for: `key` is the code that tells it from like rows."""
    found = groups()[group]
    return found.names.get(key) or found.label


def named(cell: str) -> Text:
    """How a sentence calls a cell: by its name if the form prints that, else by its label."""
    if not (at := locate(cell)) or on_form(cell):
        return Text.verbatim(cell)
    words = label(cell) if is_cell(cell) else groups()[at.group].label
    return Text(f"«{words.it}»", f"“{words.en}”")


def on_form(cell: str) -> bool:
    """False for a cell that only informs the calculation, and is not typed into the return."""
    found = place(cell)
    return found.group[0].isupper() and not found.column[:1].isalpha()


@lru_cache(maxsize=4096)
def form_order(name: str) -> tuple[int, str, int, int, str]:
    """A sort key that lists cells as the form does."""
    found, known = place(name), list(groups())
    rank = known.index(found.group) if found.group in known else len(known)
    number = 99 if found.column[:1].isalpha() else int(found.column.rstrip("A") or 0)
    return rank, found.group, found.position, number, found.column


def row_names(group: str) -> Iterator[str]:
    """The rows of a group in the order in which they are filled: E8, E9, E10, E8/2..."""
    found = groups()[group]
    yield from found.rows
    if found.repeats:
        yield from (f"{row}/{sheet}" for sheet in count(2) for row in found.rows)


def unknown_name(name: str, others: Iterable[str] = ()) -> BozzaError:
    """The error for a name that is not a cell, suggesting near ones among the cells and `others`."""
    cells = (
        f"{row}.{number}".rstrip(".") for group in groups().values() for row in group.rows for number in group.columns
    )
    known = {each.lower(): each for each in (*cells, *others)}
    near = [known[each] for each in difflib.get_close_matches(name[:60].lower(), known, n=3, cutoff=0.65)]
    cure = (
        tr("Did you mean {near}?").format(near=", ".join(near))
        if near
        else tr("Cells are named by row and column, like C1.3 or C10.")
    )
    return BozzaError(
        "unknown_field", tr("{name!r} is not a cell of the form. {cure}").format(name=name[:60], cure=cure)
    )
