"""The names of the form's cells: `C1.3` is row C1, column 3; `C10` has one amount; `C1/2.3` is on a second sheet."""

import difflib
import re
import tomllib
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from importlib import resources
from itertools import count
from typing import Any, Literal, NamedTuple

from bozza.core.errors import BozzaError
from bozza.i18n import Text, tr
from bozza.rules.dossier import CellValue

CellType = Literal["money", "days", "months", "share", "rate", "year", "instalment", "code", "tick", "region", "town"]

_NAME = re.compile(r"(?P<row>\w+)(?:/(?P<sheet>[2-9]|[1-9]\d))?(?:\.(?P<column>\w+))?", re.ASCII)
# Rows of the real form that change the tax and that no rule here computes.
_UNCOMPUTED = re.compile(
    r"A[1-9]|C1[578]|D[124]|E(14|29|32|33|56|58|59|83)|F(2|4|5|9|10|14|15)|[GILMTW][1-9]\d{0,2}", re.ASCII
)
_UNCOMPUTED_LABEL = tr("Row {row} (not computed)")


class Column(NamedTuple):
    type: CellType
    label: Text
    codes: tuple[CellValue, ...] = ()


class Group(NamedTuple):
    """Like rows, named after the first. `columns` has the key `""` for a row with one amount."""

    rows: tuple[str, ...]
    label: Text
    columns: dict[str, Column]
    repeats: bool = False
    key: str | None = None


class Place(NamedTuple):
    """Where a cell or a whole row is. `position` counts the rows of its group from 0, across sheets."""

    group: str
    position: int
    row: str
    column: str


@cache
def groups() -> dict[str, Group]:
    tables = tomllib.loads(resources.files(__package__).joinpath("cells.toml").read_text(encoding="utf-8"))
    return {name: _group(name, table) for name, table in tables.items()}


def _group(name: str, table: dict[str, Any]) -> Group:
    title = Text(it=table["it"], en=table["en"])
    columns = {
        number: Column(
            entry["type"],
            Text(it=f"{title.it}: {entry['it']}", en=f"{title.en}: {entry['en']}"),
            tuple(entry.get("codes", ())),
        )
        for number, entry in table.get("columns", {}).items()
    }
    rows = tuple(table.get("rows", [name]))
    return Group(rows, title, columns or {"": Column(table["type"], title)}, "repeats" in table, table.get("key"))


@lru_cache(maxsize=4096)
def locate(name: str) -> Place | None:
    """The place of a cell or row; a row that is not computed is a group of its own, outside `groups()`."""
    match = _NAME.fullmatch(name)
    if not match:
        return None
    row, column, sheet = name.partition(".")[0], match["column"] or "", int(match["sheet"] or 1)
    for first, group in groups().items():
        if match["row"] in group.rows and (group.repeats or sheet == 1) and (not column or column in group.columns):
            return Place(first, (sheet - 1) * len(group.rows) + group.rows.index(match["row"]), row, column)
    if _UNCOMPUTED.fullmatch(match["row"]) and re.fullmatch(r"\d{0,2}", column):
        return Place(match["row"], sheet - 1, row, column)
    return None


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
    return Column("money", _UNCOMPUTED_LABEL.format(row=found.row))


def label(cell: str) -> Text:
    return column(cell).label


def on_form(cell: str) -> bool:
    """False for a cell that only informs the calculation, and is not typed into the return."""
    found = place(cell)
    return found.group[0].isupper() and not found.column[:1].isalpha()


def form_order(name: str) -> tuple[int, str, int, int, str]:
    """A sort key that lists cells as the form does."""
    found, known = place(name), list(groups())
    rank = known.index(found.group) if found.group in known else len(known)
    return rank, found.group, found.position, len(found.column), found.column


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
