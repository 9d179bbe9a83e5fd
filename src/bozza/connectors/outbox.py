"""Rows that ask for a call to an outside service. A DBOS workflow works each table off: see `intake.worker.Outbox`."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import TypeVar

from sqlalchemy import select
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.orm import Session

from bozza.core.errors import BozzaError
from bozza.store.columns import Row, now
from bozza.store.store import Store
from bozza.store.tables.connections import OutboxRow

E = TypeVar("E", bound=OutboxRow)

# The lock on the connections' own rows. No call is made while it is held.
OUTBOX = "outbox"

_FIRST_PAUSE = timedelta(seconds=2)
_LONGEST_PAUSE = timedelta(minutes=15)
_SECONDS_AFTER_FAULT = 60


def add_once(session: Session, table: type[Row], **values: object) -> bool:
    """False if the row was there already, even if another process is adding it at this moment."""
    insert = postgresql.insert if session.get_bind().dialect.name == "postgresql" else sqlite.insert
    statement = insert(table).values(values).on_conflict_do_nothing().returning(*table.__table__.primary_key)
    return session.execute(statement).first() is not None


def any_due(store: Store, table: type[OutboxRow]) -> bool:
    with store.one_query() as session:
        return session.scalar(select(table.id).where(table.due_at <= now()).limit(1)) is not None


def next_due(session: Session, table: type[E]) -> E | None:
    """The row that has been due longest, with one more attempt to its name."""
    due = select(table).where(table.due_at <= now()).order_by(table.due_at, table.created_at).limit(1)
    if row := session.scalar(due):
        row.attempts += 1
    return row


def attempt_next(store: Store, table: type[E], attempt: Callable[[E], bool]) -> bool:
    """For work that is safe to repeat: the row stays due until it is settled. False if there is none, or to rest."""
    with store.writing_rows(OUTBOX) as session:
        if (claimed := next_due(session, table)) is None:
            return False
    try:
        return attempt(claimed)
    except Exception as error:
        # So that it does not hold up the rows behind it.
        with settling(store, claimed) as (_, row):
            back_off(row, error.code if isinstance(error, BozzaError) else "internal_error", _SECONDS_AFTER_FAULT)
        raise


@contextmanager
def settling(store: Store, claimed: E) -> Iterator[tuple[Session, E]]:
    """The transaction that stores an outcome. If the row was erased or settled since, changes go to a loose copy."""
    with store.writing_rows(OUTBOX) as session:
        row = session.get(type(claimed), claimed.id)
        yield session, row if row and _is_unsettled(row, claimed) else claimed


def _is_unsettled(row: OutboxRow, claimed: OutboxRow) -> bool:
    """Of two workers on a row that stays due, the first to finish counts: each giving way, they would never end."""
    return row.due_at == claimed.due_at and (row.due_at is not None or row.attempts == claimed.attempts)


def back_off(row: OutboxRow, error: str, at_least: float = 0) -> None:
    """Each attempt doubles the pause."""
    pause = min(_FIRST_PAUSE * 2 ** min(row.attempts - 1, 16), _LONGEST_PAUSE)
    row.due_at, row.error = now() + max(pause, timedelta(seconds=at_least)), error
