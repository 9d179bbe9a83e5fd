"""Searching clients. Their details are encrypted, so each is decrypted once and kept until it changes."""

import threading
from typing import Any

from sqlalchemy import bindparam, case, func, select
from sqlalchemy.orm import Session

from bozza.app.roll import Listing, Roll
from bozza.core.errors import BozzaError
from bozza.i18n import tr
from bozza.store.store import Store
from bozza.store.tables.audit import AuditRow
from bozza.store.tables.clients import ClientRow

_AT_ONCE = 500
_CLIENTS = select(ClientRow.id, ClientRow.person)
_EVENTS = ("client_added", "clients_imported", "client_changed", "clients_merged", "client_erased")
# Entries are numbered in the order of their commits, so none turns up behind one that was seen.
_NEWS = select(AuditRow.number, case((AuditRow.event.in_(_EVENTS), AuditRow.details))).where(
    AuditRow.number > bindparam("after")
)


class Directory:
    """The searchable list of clients. It learns from the audit trail who was added, changed, merged or erased."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._lock = threading.Lock()
        self._audited = 0
        self._roll: Roll | None = None

    def roll(self) -> Roll:
        """Everyone, including what other processes have just changed."""
        with self._lock, self._store.one_query() as session:
            # The trail comes first, so a change made in between is read twice rather than never.
            if self._roll is None:
                last = session.scalar(select(func.max(AuditRow.number))) or 0
                self._roll = Roll.of(Listing.of(*row) for row in session.execute(_CLIENTS))
            else:
                news = session.execute(_NEWS, {"after": self._audited}).all()
                last = max((number for number, _ in news), default=self._audited)
                if named := list({key for _, details in news if details for key in _clients_in(details)}):
                    self._roll = self._roll.replacing(named, _listings(session, named))
            self._audited = last
            return self._roll

    def entries(self) -> dict[str, Listing]:
        return self.roll().entries

    def search(self, text: str, most: int | None = None) -> list[Listing]:
        roll = self.roll()
        return [roll.listings[place] for place in roll.matching(text)[:most]]

    def household(self, name: str) -> list[Listing]:
        roll = self.roll()
        return [roll.listings[place] for place in roll.household(name)]

    def only(self, text: str, besides: str = "") -> Listing:
        matches = [entry for entry in self.search(text) if entry.id != besides]
        matches = [entry for entry in matches if entry.label == text] or matches
        if len(matches) != 1:
            if matches:
                raise BozzaError("several_clients", tr("Several clients match: pick one from the list."), "client")
            raise BozzaError("no_such_client", tr("No client matches."), "client")
        return matches[0]


def _clients_in(details: dict[str, Any]) -> list[str]:
    return [*details.get("clients", ()), *(details[role] for role in ("client", "merged") if role in details)]


def _listings(session: Session, client_ids: list[str]) -> list[Listing]:
    return [
        Listing.of(*row)
        for start in range(0, len(client_ids), _AT_ONCE)
        for row in session.execute(_CLIENTS.where(ClientRow.id.in_(client_ids[start : start + _AT_ONCE])))
    ]
