"""Rows that ask for a call to an outside service, shared out among however many workers are running."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import TypeVar

from sqlalchemy import select
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.orm import Session

from bozza.store.columns import Row, now
from bozza.store.store import Store
from bozza.store.tables.connections import OutboxRow

E = TypeVar("E", bound=OutboxRow)

# The lock on the connections' own rows. No call is made while it is held.
OUTBOX = "outbox"

_FIRST_PAUSE = timedelta(seconds=2)
_LONGEST_PAUSE = timedelta(minutes=15)


def add_once(session: Session, table: type[Row], **values: object) -> bool:
    """False if the row was there already, even if another process is adding it at this moment."""
    insert = postgresql.insert if session.get_bind().dialect.name == "postgresql" else sqlite.insert
    statement = insert(table).values(values).on_conflict_do_nothing().returning(*table.__table__.primary_key)
    return session.execute(statement).first() is not None


@contextmanager
def claiming(store: Store, table: type[E]) -> Iterator[tuple[Session, E | None]]:
    """The row that has been due longest. The caller moves its `due_at`, and that commits before any call is made."""
    due = select(table).where(table.due_at <= now()).order_by(table.due_at, table.created_at).limit(1)
    # An idle worker only reads.
    with store.reading() as session:
        if session.scalar(due.with_only_columns(table.id)) is None:
            yield session, None
            return
    with store.writing_rows(OUTBOX) as session:
        if row := session.scalar(due):
            row.attempts += 1
        yield session, row


def lease(store: Store, table: type[E], duration: timedelta) -> E | None:
    """For work that is safe to repeat: if its worker dies, it falls due again."""
    with claiming(store, table) as (_, row):
        if row:
            row.due_at = now() + duration
    return row


@contextmanager
def settling(store: Store, claimed: E) -> Iterator[tuple[Session, E]]:
    """The transaction that stores an outcome. If the row was erased or taken over, the changes go to a loose copy."""
    with store.writing_rows(OUTBOX) as session:
        row = session.get(type(claimed), claimed.id)
        yield session, row if row and (row.attempts, row.due_at) == (claimed.attempts, claimed.due_at) else claimed


def back_off(row: OutboxRow, error: str, at_least: float = 0) -> None:
    """Each attempt doubles the pause."""
    pause = min(_FIRST_PAUSE * 2 ** min(row.attempts - 1, 16), _LONGEST_PAUSE)
    row.due_at, row.error = now() + max(pause, timedelta(seconds=at_least)), error
