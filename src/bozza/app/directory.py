"""Searching clients. Their details are encrypted, so each is decrypted once and kept until it changes."""

import re
import threading
import unicodedata
from typing import NamedTuple

from sqlalchemy import func, select

from bozza.core.errors import BozzaError
from bozza.i18n import tr
from bozza.store.store import Store
from bozza.store.tables.clients import ClientRow
from bozza.store.values import Person

_AT_ONCE = 500
_PHONE_DIGITS = 9


def folded(text: str) -> str:
    """Without case, accents or punctuation: D'Angelo is found as dangelo."""
    return "".join(each for each in unicodedata.normalize("NFKD", text.casefold()) if each.isalnum() or each.isspace())


class Listing(NamedTuple):
    """A client as a search finds them. `label` tells namesakes apart. `order` keeps a household together."""

    id: str
    version: int
    person: Person
    title: str
    label: str
    words: str
    order: tuple[str, str]

    @classmethod
    def of(cls, client_id: str, version: int, person: Person) -> "Listing":
        title = person.name or person.tax_code or client_id
        label = f"{person.name} · {person.tax_code or client_id}" if person.name else title
        contacts = (each.replace(" ", "") for each in person.contacts)
        # De Luca is found as deluca.
        names = f"{person.name} {person.name.replace(' ', '')}"
        words = folded(" ".join((names, person.tax_code or "", person.household, *person.identifiers, *contacts)))
        return cls(client_id, version, person, title, label, words, (folded(person.household or title), folded(title)))


class Directory:
    """The searchable list of clients."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._lock = threading.Lock()
        self._stamp: object = None
        self._entries: dict[str, Listing] = {}

    def entries(self) -> dict[str, Listing]:
        """Everyone, in order, including what other processes have just changed."""
        stamp = select(func.count(), func.sum(ClientRow.version), func.max(ClientRow.created_at))
        with self._lock, self._store.reading() as session:
            if (current := tuple(session.execute(stamp).one())) != self._stamp:
                versions = {row.id: row.version for row in session.execute(select(ClientRow.id, ClientRow.version))}
                kept = {key: entry for key, entry in self._entries.items() if versions.get(key) == entry.version}
                stale = [key for key in versions if key not in kept]
                for start in range(0, len(stale), _AT_ONCE):
                    query = select(ClientRow.id, ClientRow.version, ClientRow.person)
                    rows = session.execute(query.where(ClientRow.id.in_(stale[start : start + _AT_ONCE])))
                    kept |= {row.id: Listing.of(*row) for row in rows}
                self._entries = dict(sorted(kept.items(), key=lambda item: item[1].order))
                self._stamp = current
            return self._entries

    def search(self, text: str) -> list[Listing]:
        """Those who match every word, in any order. An id is random, so matches only whole."""
        matches = list(self.entries().values())
        if re.fullmatch(r"[+\d\s()./-]+", text):
            # A phone number is one word, and may be on record with or without its country's code.
            text = re.sub(r"^(\+|00)39", "", re.sub(r"[^+\d]", "", text))
            text = text[-_PHONE_DIGITS:] if text.startswith("+") else text
        for wanted in folded(text).split():
            matches = [entry for entry in matches if wanted in entry.words or wanted == entry.id.replace("_", "")]
        return matches

    def household(self, name: str, among: list[Listing] | None = None) -> list[Listing]:
        wanted, entries = folded(name), self.entries().values() if among is None else among
        return [entry for entry in entries if entry.person.household and entry.order[0] == wanted]

    def only(self, text: str, besides: str = "") -> Listing:
        matches = [entry for entry in self.search(text) if entry.id != besides]
        matches = [entry for entry in matches if entry.label == text] or matches
        if len(matches) != 1:
            if matches:
                raise BozzaError("several_clients", tr("Several clients match: pick one from the list."), "client")
            raise BozzaError("no_such_client", tr("No client matches."), "client")
        return matches[0]
