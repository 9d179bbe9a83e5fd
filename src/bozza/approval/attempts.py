"""Refusals go on the audit trail, and repeated failures lock an operator out."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from sqlalchemy import delete
from sqlalchemy.orm import Session

from bozza.approval.refusals import Refusal
from bozza.core.errors import BozzaError
from bozza.store.audit import Detail
from bozza.store.columns import now
from bozza.store.store import Store
from bozza.store.tables.approvals import LockoutRow

_MOST_FAILURES = 5
_LOCKED_FOR = timedelta(minutes=15)


@contextmanager
def audited(store: Store, actor: str, **details: Detail) -> Iterator[None]:
    """Surrounds every step towards an approval, which is why a synthetic store is turned away here."""
    try:
        if store.synthetic:
            raise Refusal("synthetic_workspace")
        yield
    except BozzaError as error:
        store.record(actor, "approval.refused", code=error.code, **details)
        raise


@contextmanager
def counted(store: Store, operator: str) -> Iterator[None]:
    """An attempt counts as failed until it succeeds, so that guesses made at once gain nothing."""
    _count(store, operator)
    yield
    with store.writing_rows(f"attempts {operator}") as session:
        forgive(session, operator)


def forgive(session: Session, operator: str) -> None:
    session.execute(delete(LockoutRow).filter_by(operator=operator))


def _count(store: Store, operator: str) -> None:
    with store.writing_rows(f"attempts {operator}") as session:
        row = session.get(LockoutRow, operator)
        failures = row.failures if row and now() - row.last_at < _LOCKED_FOR else 0
        if failures >= _MOST_FAILURES:
            raise Refusal("approval_locked")
        session.merge(LockoutRow(operator=operator, failures=failures + 1, last_at=now()))
