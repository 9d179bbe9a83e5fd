"""The audit trail's entries."""

from datetime import datetime
from typing import Any

from sqlalchemy.orm import Mapped, mapped_column

from bozza.store.columns import Row


class AuditRow(Row):
    """Who did what and when, linked to the entry before."""

    __tablename__ = "audit"

    number: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    at: Mapped[datetime]
    actor: Mapped[str]
    event: Mapped[str]
    details: Mapped[dict[str, Any]]
    link: Mapped[str]


class AuditHeadRow(Row):
    """Where the audit trail ends.

    One row, naming the last entry under a seal of its own: without it a cut-off tail would leave a valid chain.
    """

    __tablename__ = "audit_head"

    id: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    number: Mapped[int]
    link: Mapped[str]
    seal: Mapped[str]
