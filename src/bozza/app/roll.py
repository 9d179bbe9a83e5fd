"""All the clients at one moment, in the order in which the desk lists them."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterable, Sequence
from operator import attrgetter
from typing import NamedTuple

from bozza.store.values import Person

_PHONE_DIGITS = 9
_ORDER = attrgetter("order")


def folded(text: str) -> str:
    """Without case, accents or punctuation: D'Angelo is found as dangelo."""
    return "".join(each for each in unicodedata.normalize("NFKD", text.casefold()) if each.isalnum() or each.isspace())


class Listing(NamedTuple):
    """A client as a search finds them. `label` tells namesakes apart. `order` keeps a household together."""

    id: str
    person: Person
    title: str
    label: str
    words: str
    order: tuple[str, str, str]

    @classmethod
    def of(cls, client_id: str, person: Person) -> "Listing":
        title = person.name or person.tax_code or client_id
        label = f"{person.name} · {person.tax_code or client_id}" if person.name else title
        contacts = (each.replace(" ", "") for each in person.contacts)
        # De Luca is found as deluca.
        names = f"{person.name} {person.name.replace(' ', '')}"
        words = folded(" ".join((names, person.tax_code or "", person.household, *person.identifiers, *contacts)))
        order = (folded(person.household or title), folded(title), client_id)
        return cls(client_id, person, title, label, words, order)


class Roll(NamedTuple):
    """Never changed, so threads can share it. A search gives places in `listings`.

    `changes` names each client who has been added, changed or removed since the first roll, oldest first.
    """

    entries: dict[str, Listing]
    listings: list[Listing]
    words: list[str]
    changes: tuple[str, ...] = ()

    @classmethod
    def of(cls, everyone: Iterable[Listing]) -> "Roll":
        listings = sorted(everyone, key=_ORDER)
        # Copied so that they lie side by side in memory, which makes a search quicker.
        words = "".join(f"{each.words}\0" for each in listings).split("\0")[:-1]
        return cls({each.id: each for each in listings}, listings, words)

    def replacing(self, client_ids: Collection[str], fresh: Iterable[Listing]) -> "Roll":
        """Those of the clients who are not among `fresh` have gone."""
        roll = Roll(self.entries.copy(), self.listings.copy(), self.words.copy(), (*self.changes, *client_ids))
        for place in reversed(self.places(client_ids)):
            del roll.entries[self.listings[place].id], roll.listings[place], roll.words[place]
        for entry in fresh:
            roll.entries[entry.id] = entry
            roll.listings.insert(place := roll.place(entry.id), entry)
            roll.words.insert(place, entry.words)
        return roll

    def place(self, client_id: str) -> int:
        return bisect_left(self.listings, self.entries[client_id].order, key=_ORDER)

    def places(self, client_ids: Iterable[str]) -> list[int]:
        """Of those who are on the roll, in order."""
        return sorted({self.place(each) for each in client_ids if each in self.entries})

    def matching(self, text: str, household: str = "") -> Sequence[int]:
        """Those who match every word, in any order. An id is random, so matches only whole."""
        places: Sequence[int] = self.household(household) if household else range(len(self.listings))
        if re.fullmatch(r"[+\d\s()./-]+", text):
            # A phone number is one word, and may be on record with or without its country's code.
            text = re.sub(r"^(\+|00)39", "", re.sub(r"[^+\d]", "", text))
            text = text[-_PHONE_DIGITS:] if text.startswith("+") else text
        words = self.words
        for wanted in folded(text).split():
            by_id = self.places([f"{wanted[:2]}_{wanted[2:]}"])
            places = [place for place in places if wanted in words[place] or place in by_id]
        return places

    def household(self, name: str) -> list[int]:
        ends = (end(self.listings, folded(name), key=lambda each: each.order[0]) for end in (bisect_left, bisect_right))
        return [place for place in range(*ends) if self.listings[place].person.household]
