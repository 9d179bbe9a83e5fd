"""Which client a row of a list is about. Only what is certain is a match; what is likely is a question."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from rapidfuzz import fuzz, process

from bozza.intake.clients import contact_key, identifier_key, same_name_key
from bozza.store.values import Person

_ALIKE = 75
_MISSPELT = 90
_OFFERED = 5


def numbers_of(person: Person) -> list[str]:
    return [*map(identifier_key, person.identifiers), *map(contact_key, person.contacts)]


def row_key(person: Person) -> str:
    """What a row is known by when it comes again. Without a tax code, namesakes differ by their first number."""
    anchor = identifier_key(person.tax_code) if person.tax_code else next(iter(numbers_of(person)), "")
    return f"row:{same_name_key(person.name)}|{anchor}"


def look_alike(one: str, other: str) -> bool:
    return fuzz.token_set_ratio(_words(one), _words(other)) >= _ALIKE


class Matcher:
    """The clients by their details. `marks` gives those who once had a detail, or were said to be a row's."""

    def __init__(self, people: Mapping[str, Person], marks: Mapping[str, set[str]]) -> None:
        self._people = people
        self._marks = marks
        self._holders: dict[str, set[str]] = defaultdict(set)
        self.by_code = {person.tax_code: client_id for client_id, person in people.items() if person.tax_code}
        self._names = {client_id: _words(person.name) for client_id, person in people.items()}
        self._names_without_code = {key: name for key, name in self._names.items() if not people[key].tax_code}
        for client_id, person in people.items():
            for key in (same_name_key(person.name), *numbers_of(person)):
                self._holders[key].add(client_id)

    def certain(self, row: Person) -> str | None:
        if len(answered := self._marks[row_key(row)]) == 1:
            return next(iter(answered))
        # A father and his son can share a name and a phone.
        if not row.tax_code:
            return None
        named = self._bearers([same_name_key(row.name)]) if row.name else set()
        owner = self.by_code.get(row.tax_code)
        if owner and (owner in named or not (row.name and self._people[owner].name)):
            return owner
        former = named & self._marks[identifier_key(row.tax_code)]
        return next(iter(former)) if len(former) == 1 else None

    def likely(self, row: Person, taken: set[str]) -> list[str]:
        """`taken` are those that other rows certainly are. With a tax code of their own they are someone else."""
        code = [identifier_key(row.tax_code)] if row.tax_code else []
        found = self._bearers([same_name_key(row.name)]) if row.name else set()
        found |= {each for each in self._bearers(numbers_of(row)) if look_alike(row.name, self._people[each].name)}
        found |= self._bearers(code)
        names = self._names_without_code if code else self._names
        close = process.extract(_words(row.name), names, scorer=fuzz.ratio, score_cutoff=_MISSPELT, limit=_OFFERED)
        found |= {client_id for _, _, client_id in close}
        found = {each for each in found if not (code and each in taken and self._people[each].tax_code)}
        return sorted(found, key=lambda each: (row_key(self._people[each]), each))[:_OFFERED]

    def _bearers(self, keys: Iterable[str]) -> set[str]:
        return {client_id for key in keys for client_id in (*self._holders.get(key, ()), *self._marks[key])}


def _words(name: str) -> str:
    return same_name_key(name).removeprefix("name:")
