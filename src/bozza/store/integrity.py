"""Examining a workspace: every blob and sealed value opens, nothing is orphaned, and the audit chain holds."""

import time
from collections.abc import Iterator
from pathlib import Path

from pydantic import ValidationError
from sqlalchemy import Connection, LargeBinary, select, type_coerce

from bozza.core.errors import BozzaError
from bozza.core.model import Problem, Value
from bozza.i18n import tr
from bozza.store.columns import Sealed
from bozza.store.contents import blob_owners, row_name
from bozza.store.store import Store
from bozza.store.tables import all_tables
from bozza.store.vault import FolderVault
from bozza.store.workspace import removal_lock, vault_in

ORPHAN_SECONDS = 3600

_STATES = {"damaged": tr("damaged"), "missing": tr("missing")}
_MEND = tr("Hand the same file in again, or restore a backup.")


class Examined(Value):
    """What a check of the workspace counted, and what it found wrong.

    `orphans` are blobs that no row needs. They waste space, and are not among the `problems`.
    """

    blobs: int
    audit_entries: int
    audit_head: str
    problems: tuple[Problem, ...]
    orphans: tuple[str, ...]
    removed: int


def examine(store: Store, home: Path, *, remove_orphans: bool = False) -> Examined:
    """Orphans are removed only from a sound workspace, since a damaged row makes its blobs look like orphans."""
    vault = vault_in(home, store.keys)
    with removal_lock(home):
        present = set(vault.blobs())
        with store.reading() as session:
            connection = session.connection()
            problems = [*_database_problems(connection), *_sealed_problems(connection)]
            owners, audit = blob_owners(connection), store.audit.verify(session)
        if audit.fault:
            problems.append(
                Problem.saying("audit_broken", tr("The audit trail is broken. {fault}").format(fault=audit.fault))
            )
        problems += _blob_problems(vault, owners)
        orphans = present - owners.keys()
        doomed = orphans if remove_orphans and not problems else ()
        removed = vault.remove(doomed, unless_put_since=time.time() - ORPHAN_SECONDS)
    return Examined(
        blobs=len(owners),
        audit_entries=audit.entries,
        audit_head=audit.head,
        problems=tuple(problems),
        orphans=tuple(sorted(orphans - removed)),
        removed=len(removed),
    )


def _database_problems(connection: Connection) -> Iterator[Problem]:
    """PostgreSQL looks after its own pages."""
    if connection.dialect.name == "sqlite":
        sound = connection.exec_driver_sql("PRAGMA integrity_check").scalars().all() == ["ok"]
        if not sound or connection.exec_driver_sql("PRAGMA foreign_key_check").all():
            yield Problem.saying("damaged_database", tr("The database is damaged. Restore a backup."))


def _sealed_problems(connection: Connection) -> Iterator[Problem]:
    for table in all_tables().sorted_tables:
        for column in table.columns:
            if not isinstance(column.type, Sealed):
                continue
            query = select(type_coerce(column, LargeBinary), *table.primary_key).execution_options(yield_per=100)
            for sealed, *key in connection.execute(query):
                try:
                    column.type.process_result_value(sealed, connection.dialect)
                except (BozzaError, ValidationError):
                    message = tr("In {table}, {name} does not open. Restore a backup.").format(
                        table=row_name(table, key), name=column.name
                    )
                    yield Problem.saying("damaged_record", message)


def _blob_problems(vault: FolderVault, owners: dict[str, str]) -> Iterator[Problem]:
    for blob, owner in owners.items():
        try:
            vault.get(blob)
        except BozzaError:
            state = "damaged" if vault.path(blob).exists() else "missing"
            yield Problem.saying(
                f"{state}_file",
                tr("{blob}, of {owner}, is {state}. {mend}").format(
                    blob=vault.path(blob), owner=owner, state=_STATES[state], mend=_MEND
                ),
            )
