"""The cells' table: all that Bozza knows about a row but its rule, from the files in `quadri/`.

A TOML table is a group of like rows, with the numbers of the 730/2026 instructions. A column or group named by a word
is not on the form: it holds something that the calculation needs to know.
"""

import tomllib
from functools import cache
from importlib import resources
from typing import Any, Literal, NamedTuple

from bozza.i18n import Text
from bozza.rules.dossier import CellValue

CellType = Literal[
    "money", "days", "months", "share", "rate", "year", "date", "instalment", "code", "tick", "region", "town", "state"
]

_QUADRI = ("front", "a", "b", "c", "d", "e", "f", "g", "i", "l", "w", "m", "t")


class Column(NamedTuple):
    """It may not exceed the sum of the columns that it is `within`, nor be filled with the one that it `excludes`.

    One that is named by a word is `printed` if the form has a box for it, without a number.
    """

    type: CellType
    label: Text
    codes: tuple[CellValue, ...] = ()
    within: tuple[str, ...] = ()
    excludes: str | None = None
    printed: bool = False


class DetailColumn(NamedTuple):
    """A column that identifies a person or a property, and so is no cell. If `needed`, every filled row has it."""

    type: Literal["tax_code", "text"]
    label: Text
    needed: bool = False


class Instalments(NamedTuple):
    """Next year's return repeats `columns`, with the number in `counter` raised by one, up to `most`."""

    counter: str
    most: int
    columns: tuple[str, ...]


class Group(NamedTuple):
    """Like rows, named after the first. `columns` has the key `""` for a row with one amount.

    `repeats`: it goes on over further sheets (E8, E9, E10, E8/2). `key`: the column that tells its rows apart.
    `names`: what a row is called, by the code in its key.
    `required`: the columns of every filled row. `companions`: the groups that one paper fills along with it.
    `carried`: the columns that usually hold again next year.
    `reach`: how far an answer about one row can raise the credits, in euro. Most follow from a cap in the law; where
    there is none, an answer is taken to add 10,000 euro of spend at 19%.
    """

    rows: tuple[str, ...]
    label: Text
    columns: dict[str, Column]
    details: dict[str, DetailColumn]
    repeats: bool
    key: str | None
    names: dict[str, Text]
    required: tuple[str, ...]
    companions: tuple[str, ...]
    carried: tuple[str, ...]
    instalments: tuple[Instalments, ...]
    reach: int | None


@cache
def groups() -> dict[str, Group]:
    """In the order of the form."""
    folder = resources.files(__package__) / "quadri"
    files = (tomllib.loads((folder / f"{quadro}.toml").read_text(encoding="utf-8")) for quadro in _QUADRI)
    return {name: _group(name, table) for tables in files for name, table in tables.items()}


def _group(name: str, table: dict[str, Any]) -> Group:
    title = Text(it=table["it"], en=table["en"])

    def labelled(entry: dict[str, Any]) -> Text:
        return Text(it=f"{title.it}: {entry['it']}", en=f"{title.en}: {entry['en']}")

    columns = {
        number: Column(
            entry["type"],
            labelled(entry),
            tuple(entry.get("codes", ())),
            tuple(entry.get("within", ())),
            entry.get("excludes"),
            entry.get("printed", False),
        )
        for number, entry in table.get("columns", {}).items()
    }
    return Group(
        rows=tuple(table.get("rows", [name])),
        label=title,
        columns={"": Column(table["type"], title)} if "type" in table else columns,
        details={
            number: DetailColumn(entry["type"], labelled(entry), entry.get("needed", False))
            for number, entry in table.get("details", {}).items()
        },
        repeats=table.get("repeats", False),
        key=table.get("key"),
        names={code: Text(**name) for code, name in table.get("names", {}).items()},
        required=tuple(table.get("required", ())),
        companions=tuple(table.get("companions", ())),
        carried=tuple(table.get("carried", ())),
        instalments=tuple(
            Instalments(each["counter"], each["most"], tuple(each["columns"])) for each in table.get("instalments", ())
        ),
        reach=table.get("reach"),
    )
