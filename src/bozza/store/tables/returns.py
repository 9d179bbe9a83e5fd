"""Drafts, the answers and mutations behind them, and their review packages."""

from datetime import datetime
from typing import Any

from sqlalchemy import JSON, ForeignKey, Index, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from bozza.rules.dossier import Cells, Reconciliation
from bozza.store.clock import Stamped
from bozza.store.columns import Row, Sealed, now


class ReturnRow(Stamped, Row):
    """A client's draft for one year.

    `baseline` is what the papers last gave, so a cell that differs from it was edited.

    `revision` is the client's when the papers were last reconciled. The last five columns sum it up for lists.
    """

    __tablename__ = "returns"
    __table_args__ = (UniqueConstraint("client_id", "year"),)

    id: Mapped[str] = mapped_column(primary_key=True)
    client_id: Mapped[str] = mapped_column(ForeignKey("clients.id", ondelete="CASCADE"))
    year: Mapped[int]
    form: Mapped[str]
    version: Mapped[int] = mapped_column(default=0)
    cells: Mapped[Cells] = mapped_column(JSON, default=dict)
    baseline: Mapped[Cells] = mapped_column(JSON, default=dict)
    reconciliation: Mapped[Reconciliation] = mapped_column(Sealed(Reconciliation), default=Reconciliation)
    revision: Mapped[int] = mapped_column(default=-1)
    outcome: Mapped[int | None]
    main_tax: Mapped[int | None]
    provisional: Mapped[bool] = mapped_column(default=True)
    open_questions: Mapped[int] = mapped_column(default=0)
    missing_papers: Mapped[int] = mapped_column(default=0)


class CoupleRow(Row):
    """Two returns that are filed as one. `return_id` is the declarant's."""

    __tablename__ = "couples"

    return_id: Mapped[str] = mapped_column(ForeignKey("returns.id", ondelete="CASCADE"), primary_key=True)
    spouse_return_id: Mapped[str] = mapped_column(ForeignKey("returns.id", ondelete="CASCADE"), unique=True)


class AnswerRow(Row):
    """What was answered to one of a return's questions, by whom and when."""

    __tablename__ = "answers"

    return_id: Mapped[str] = mapped_column(ForeignKey("returns.id", ondelete="CASCADE"), primary_key=True)
    key: Mapped[str] = mapped_column(primary_key=True)
    answer: Mapped[dict[str, Any]] = mapped_column(Sealed(dict[str, Any]))
    given_by: Mapped[str]
    given_at: Mapped[datetime] = mapped_column(default=now)


class MutationRow(Stamped, Row):
    """One edit of a draft, recorded before it is made, and its outcome.

    `holds` names the draft while the outcome is open; being unique, it lets one edit run at a time.

    `reverts` is unique too, so a receipt is consumed once.
    """

    __tablename__ = "mutations"
    __table_args__ = (Index(None, "return_id", "created_at"),)

    id: Mapped[str] = mapped_column(primary_key=True)
    return_id: Mapped[str] = mapped_column(ForeignKey("returns.id", ondelete="CASCADE"), index=True)
    provider: Mapped[str]
    field: Mapped[str]
    receipt: Mapped[dict[str, Any]]
    evidence: Mapped[list[str]] = mapped_column(default=list)
    actor: Mapped[str]
    status: Mapped[str]
    holds: Mapped[str | None] = mapped_column(unique=True)
    reverts: Mapped[str | None] = mapped_column(unique=True)
    created_at: Mapped[datetime] = mapped_column(default=now)


class ReviewRow(Row):
    """A review package, frozen under its hash. Never updated."""

    __tablename__ = "reviews"
    __table_args__ = (UniqueConstraint("return_id", "sha256"),)

    id: Mapped[str] = mapped_column(primary_key=True)
    return_id: Mapped[str] = mapped_column(ForeignKey("returns.id", ondelete="CASCADE"))
    sha256: Mapped[str]
    snapshot: Mapped[dict[str, Any]] = mapped_column(Sealed(dict[str, Any]), deferred=True)
    created_at: Mapped[datetime] = mapped_column(default=now)
