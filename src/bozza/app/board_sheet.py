"""A year's board in columns. Counting or sorting a column is quicker than visiting each row."""

import sys
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from datetime import date
from typing import Any, NamedTuple

from bozza.app.board import BoardRow, delegation_of
from bozza.app.roll import Roll
from bozza.drafts.lifecycle import Stage

_DELEGATIONS = {"none": ("absent", "expired")}
_STATES = {state: place for place, state in enumerate(Stage)}
# Unknown values go last. Clients come sorted by household and name, which settles ties.
_ORDERS: dict[str, Callable[[BoardRow], int]] = {
    "state": lambda line: _STATES[line.state],
    "result": lambda line: sys.maxsize if line.outcome is None else -line.outcome,
    "missing": lambda line: -(line.missing or 0),
    "questions": lambda line: -(line.questions or 0),
    "papers": lambda line: -line.papers,
    "delegation": lambda line: (line.delegation_until or date.max).toordinal(),
}


class Wanted(NamedTuple):
    """What a person has chosen on the board. Each may be empty."""

    text: str = ""
    household: str = ""
    delegation: str = ""
    state: str = ""
    order: str = ""


class Chosen(NamedTuple):
    """`found` and `counts` are of those who fit whatever their state, and `total` of those who also have it."""

    found: int
    counts: Counter[Stage]
    total: int
    page: int
    lines: list[BoardRow]


class Sheet:
    """Each column has a value for each place on the roll."""

    def __init__(self, roll: Roll) -> None:
        self.roll = roll
        self.rows: dict[str, BoardRow] = {}
        self._blanks: dict[str, Any] = {"facts": frozenset(), "until": None, **dict.fromkeys(_ORDERS, 0)}
        self._columns = {name: [blank] * len(roll.listings) for name, blank in self._blanks.items()}
        # One object for equal values, or a column's would lie scattered in memory.
        self._values: dict[Any, Any] = {}

    def follow(self, roll: Roll) -> set[str]:
        """The clients who differ on this later roll. They are left blank, until their rows are `put`."""
        changed = set(roll.changes[len(self.roll.changes) :])
        earlier, later = self.roll.places(changed), roll.places(changed)
        for name, column in self._columns.items():
            for place in reversed(earlier):
                del column[place]
            for place in later:
                column.insert(place, self._blanks[name])
        for client_id in changed:
            self.rows.pop(client_id, None)
        self.roll = roll
        return changed

    def put(self, rows: Iterable[BoardRow]) -> None:
        for row in rows:
            self.rows[row.client.id], place = row, self.roll.place(row.client.id)
            values = (row.facts, row.delegation_until, *(key(row) for key in _ORDERS.values()))
            for column, value in zip(self._columns.values(), values, strict=True):
                column[place] = self._values.setdefault(value, value)

    def choose(self, wanted: Wanted, page: int, size: int) -> Chosen:
        """A page beyond the last is the last."""
        facts, until = self._columns["facts"], self._columns["until"]
        places: Sequence[int] = self.roll.matching(wanted.text, wanted.household)
        if wanted.delegation:
            allowed = _DELEGATIONS.get(wanted.delegation, (wanted.delegation,))
            days = {day for day in set(until) if delegation_of(day) in allowed}
            places = [place for place in places if until[place] in days]
        found, counts = len(places), Counter[Stage]()
        for states, many in Counter(map(facts.__getitem__, places)).items():
            counts.update(dict.fromkeys(states, many))
        if wanted.state:
            places = [place for place in places if wanted.state in facts[place]]
        if wanted.order in _ORDERS:
            places = sorted(places, key=self._columns[wanted.order].__getitem__)
        page = min(page, max(len(places) - 1, 0) // size)
        shown = (self.roll.listings[place].id for place in places[page * size : (page + 1) * size])
        return Chosen(found, counts, len(places), page, [self.rows[each] for each in shown if each in self.rows])
