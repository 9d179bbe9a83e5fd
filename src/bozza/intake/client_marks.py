"""What a client's details once were, kept as keyed hashes. By these an old list is told from news."""

from collections import defaultdict
from collections.abc import Collection, Iterable

from sqlalchemy import insert, select
from sqlalchemy.orm import Session

from bozza.store.store import Store
from bozza.store.tables.clients import ClientMarkRow

_AT_ONCE = 5000


def mark(store: Store, session: Session, marks: Iterable[tuple[str, str]]) -> None:
    """Each is a client's id and a key. Marking twice does no harm."""
    wanted = set(marks)
    known = marked(store, session, {key for _, key in wanted})
    if new := [{"client_id": who, "digest": _digest(store, key)} for who, key in wanted if who not in known[key]]:
        session.execute(insert(ClientMarkRow), new)


def marked(store: Store, session: Session, keys: Collection[str]) -> dict[str, set[str]]:
    """For any key, the clients who bear it."""
    by_digest = {_digest(store, key): key for key in keys}
    digests, bearers = list(by_digest), defaultdict(set)
    for start in range(0, len(digests), _AT_ONCE):
        among = ClientMarkRow.digest.in_(digests[start : start + _AT_ONCE])
        for digest, client_id in session.execute(select(ClientMarkRow.digest, ClientMarkRow.client_id).where(among)):
            bearers[by_digest[digest]].add(client_id)
    return bearers


def _digest(store: Store, key: str) -> str:
    return store.keys.digest("client mark", key)[:32]
