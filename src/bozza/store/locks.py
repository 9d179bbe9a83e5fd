"""What keeps writers that work side by side out of each other's way.

They take their locks in one order, so that none can deadlock: names, a run, files, clients, a client's returns and
actions, and last the audit trail. A file's lock covers its papers and their proposals. A client's covers their
returns, with the answers, packages and actions. The embedded database has one writer at a time, and needs none.
"""

import hashlib
from collections.abc import Iterable

from sqlalchemy import BindParameter, bindparam, func, select, update
from sqlalchemy.orm import Session

from bozza.store.tables.clients import ClientRow
from bozza.store.tables.papers import FileRow, PaperRow

TOUCHED = "touched clients"

_NAME = select(func.pg_advisory_xact_lock(1, bindparam("key")))
_IDS: BindParameter[list[str]] = bindparam("ids", expanding=True)
# FOR NO KEY UPDATE, which lets others go on adding rows that refer to these.
_FILES, _CLIENTS = (
    select(table.id).where(table.id.in_(_IDS)).order_by(table.id).with_for_update(key_share=True)
    for table in (FileRow, ClientRow)
)
_RAISE = update(ClientRow).where(ClientRow.id.in_(_IDS)).values(revision=ClientRow.revision + 1)


def lock_names(session: Session, names: Iterable[str]) -> None:
    """For what has no row yet, such as a file that is arriving."""
    if _needs_locks(session):
        digests = (hashlib.sha256(name.encode()).digest()[:4] for name in names)
        for key in sorted({int.from_bytes(digest, signed=True) for digest in digests}):
            session.execute(_NAME, {"key": key})


def lock_files(session: Session, file_ids: Iterable[str]) -> None:
    """Read the files and their papers only after this."""
    if _needs_locks(session) and (ids := list(file_ids)):
        session.execute(_FILES, {"ids": ids})


def lock_papers(session: Session, paper_ids: Iterable[str]) -> None:
    if _needs_locks(session):
        lock_files(session, session.scalars(select(PaperRow.file_id).where(PaperRow.id.in_(paper_ids))))


def lock_clients(session: Session, client_ids: Iterable[str]) -> None:
    """All that a transaction needs, in one call."""
    if _needs_locks(session) and (ids := list(client_ids)):
        session.execute(_CLIENTS, {"ids": ids})


def touch(session: Session, *client_ids: str | None) -> None:
    """Their papers or answers changed, so their drafts are out of date.

    Beside other writers this is put off until the end, when all of them can be locked in order.
    """
    if TOUCHED in session.info:
        session.info[TOUCHED].update(filter(None, client_ids))
    else:
        _raise_revisions(session, set(filter(None, client_ids)))


def store_touches(session: Session) -> None:
    if ids := session.info.get(TOUCHED):
        if len(ids) > 1:
            lock_clients(session, ids)
        _raise_revisions(session, ids)
        ids.clear()


def _raise_revisions(session: Session, ids: set[str]) -> None:
    if ids:
        session.flush()
        session.connection().execute(_RAISE, {"ids": list(ids)})


def _needs_locks(session: Session) -> bool:
    return session.get_bind().dialect.name == "postgresql"
