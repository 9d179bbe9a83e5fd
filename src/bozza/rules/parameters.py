"""The law of one year as data: each parameter has its figures, its source, and how firm that source is.

A year is a folder of TOML files of tables. It may be `based_on` another year, in which case its tables replace that
year's by name and `not_in_force` lists those to drop. Rates are written `"23%"`.
"""

import tomllib
from dataclasses import dataclass
from decimal import Decimal
from importlib.resources.abc import Traversable
from typing import Any

from bozza.core.hashing import canonical_hash
from bozza.i18n import Text, tr
from bozza.rules.term import Term, figure, percent

_CAVEATS = {
    "confirmed": None,
    "single_source": tr("{about}: from one source only ({source})."),
    "unsettled": tr("{about}: the official texts do not settle this ({source})."),
    "unverified": tr("{about}: not checked against a source ({source})."),
}


class Table:
    """Figures by name, words, ticks, and lists of further tables."""

    def __init__(self, entries: dict[str, Any]) -> None:
        self._entries = entries
        self._figures = {name: term for name, entry in entries.items() if (term := _figure(entry)) is not None}
        self._lists = {name: [Table(row) for row in rows] for name, rows in entries.items() if isinstance(rows, list)}

    def __getitem__(self, name: str) -> Term:
        return self._figures[name]

    def get(self, name: str) -> Term | None:
        return self._figures.get(name)

    def says(self, name: str) -> bool:
        return self._entries.get(name) is True

    def word(self, name: str) -> str:
        return str(self._entries.get(name, ""))

    def rows(self, name: str) -> list["Table"]:
        return self._lists.get(name, [])

    def covers(self, amount: Term | int) -> bool:
        """Whether the amount is `over` this table's lower edge and `up_to` its upper one, where it has them."""
        over, up_to = self.get("over"), self.get("up_to")
        return (over is None or over < amount) and (up_to is None or up_to >= amount)

    def band(self, amount: Term | int, name: str = "bands") -> "Table | None":
        return next((row for row in self.rows(name) if row.covers(amount)), None)

    def slices(self) -> list[tuple[Term | None, Term]]:
        return [(row.get("up_to"), row["rate"]) for row in self.rows("bands")]


class Parameter(Table):
    """A `source` is required. Unless its `firmness` is `confirmed`, so is `about`: what is in doubt."""

    def __init__(self, entries: dict[str, Any]) -> None:
        super().__init__(entries)
        self.source: str = entries["source"]
        caveat = _CAVEATS[entries["firmness"]]
        self.caveat = caveat and caveat.format(about=Text(**entries["about"]), source=self.source)


@dataclass(frozen=True)
class Law:
    """The parameters of one tax year."""

    year: int
    parameters: dict[str, Parameter]
    digest: str


def load_law(folder: Traversable, year: int) -> Law:
    tables = _tables(folder, year)
    return Law(year, {name: Parameter(table) for name, table in tables.items()}, canonical_hash(tables))


def _tables(folder: Traversable, year: int) -> dict[str, Any]:
    tables: dict[str, Any] = {}
    for file in (folder / str(year)).iterdir():
        if file.name.endswith(".toml"):
            tables |= tomllib.loads(file.read_text(encoding="utf-8"), parse_float=Decimal)
    base, dropped = tables.pop("based_on", None), tables.pop("not_in_force", [])
    inherited = _tables(folder, base) if base else {}
    for name in dropped:
        del inherited[name]
    return inherited | tables


def _figure(entry: object) -> Term | None:
    if isinstance(entry, str) and entry.endswith("%"):
        return percent(entry[:-1])
    return figure(entry) if isinstance(entry, int | Decimal) and not isinstance(entry, bool) else None
