"""Adding a list to the clients. It overwrites nothing, so an old list, or the same one twice, does no harm."""

from dataclasses import dataclass
from datetime import date

from rapidfuzz import fuzz

from bozza.app.client_list import ClientList, Listed, Remark
from bozza.app.directory import Directory, folded
from bozza.drafts.office import Office
from bozza.i18n import tr
from bozza.intake.clients import contact_key, identifier_key
from bozza.store.values import Person

# Other writers wait while one transaction lasts.
_AT_ONCE = 200
_SAME_NAME = 80


@dataclass
class Imported:
    added: int = 0
    completed: int = 0
    unchanged: int = 0


def import_clients(office: Office, directory: Directory, found: ClientList, actor: str) -> Imported:
    """Rows that contradict a client, or an earlier row, join `found.remarks`."""
    known = {_key(entry.person): entry.id for entry in directory.entries().values()}
    result, new = Imported(), dict[tuple[str, ...], Listed]()
    for listed in found.clients:
        key = _key(listed.person)
        client = office.clients.get(known[key]) if key in known else None
        earlier = Listed("", client.person, client.delegation_until) if client else new.get(key)
        if earlier is None:
            new[key] = listed
        elif _is_someone_else(earlier.person, listed.person):
            why = tr("This tax code already belongs to {name}.").format(name=earlier.person.name)
            found.remarks.append(Remark(listed.line, listed.person.name, why, skipped=True))
        elif client is None:
            new[key] = _completed(earlier, listed)
        elif (both := _completed(earlier, listed)) == earlier:
            result.unchanged += 1
        else:
            office.clients.update(client.id, client.version, both.person, actor, both.delegation_until)
            result.completed += 1
    rows = list(new.values())
    for start in range(0, len(rows), _AT_ONCE):
        with office.store.writing() as session:
            batch = [(each.person, each.delegation_until) for each in rows[start : start + _AT_ONCE]]
            ids = [client.id for client in office.clients.add_all_in(session, batch)]
            office.store.audit.record(session, actor, "clients_imported", clients=ids)
    result.added = len(rows)
    return result


def _key(person: Person) -> tuple[str, ...]:
    """Without a tax code, namesakes are told apart by their first other number."""
    if person.tax_code:
        return (identifier_key(person.tax_code),)
    numbers = [*map(identifier_key, person.identifiers), *map(contact_key, person.contacts), ""]
    return (*sorted(folded(person.name).split()), numbers[0])


def _is_someone_else(one: Person, other: Person) -> bool:
    return bool(one.name and other.name) and fuzz.token_set_ratio(folded(one.name), folded(other.name)) < _SAME_NAME


def _completed(earlier: Listed, later: Listed) -> Listed:
    old, new = earlier.person, later.person
    contacts, numbers = set(map(contact_key, old.contacts)), set(map(identifier_key, old.identifiers))
    person = Person(
        name=old.name or new.name,
        tax_code=old.tax_code,
        household=old.household or new.household,
        contacts=(*old.contacts, *(each for each in new.contacts if contact_key(each) not in contacts)),
        identifiers=(*old.identifiers, *(each for each in new.identifiers if identifier_key(each) not in numbers)),
    )
    ends: list[date] = [each for each in (earlier.delegation_until, later.delegation_until) if each]
    return Listed(earlier.line, person, max(ends, default=None))
