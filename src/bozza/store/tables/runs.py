"""The intake workflow's queue, and who is working on it."""

from datetime import datetime

from sqlalchemy import ForeignKey, Index, false
from sqlalchemy.orm import Mapped, mapped_column

from bozza.core.model import Problem, Value
from bozza.store.columns import Row, Sealed, now
from bozza.store.values import Match, RunStatus, Step


class Part(Value):
    """The pages of a source that are of one kind. `read_as` is the reader's, if a person or memory overruled it."""

    source_id: str
    kind: str
    pages: tuple[int, ...] = ()
    score: float = 1.0
    read_as: str | None = None
    remembered: bool = False
    error: Problem | None = None


class Progress(Value):
    """What the finished steps hand to the next: ids, never content.

    `reworked` is the paper that a person sent back, and `kind` what they said it is.
    """

    reworked: str | None = None
    kind: str | None = None
    sources: tuple[str, ...] = ()
    parts: tuple[Part, ...] = ()
    papers: tuple[str, ...] = ()
    matches: dict[str, Match] = {}


class RunRow(Row):
    """One file's way through the steps. `step` is the next to run, and `attempts` counts tries at that step.

    `version` rises with each claim, so a worker that was presumed dead can no longer store anything.
    A `bulk` run waits behind those that a person is waiting for.
    """

    __tablename__ = "runs"
    __table_args__ = (Index(None, "status", "created_at"), Index(None, "status", "bulk", "created_at"))

    id: Mapped[str] = mapped_column(primary_key=True)
    file_id: Mapped[str] = mapped_column(ForeignKey("files.id", ondelete="CASCADE"), index=True)
    step: Mapped[str] = mapped_column(default=Step.READ)
    status: Mapped[str] = mapped_column(default=RunStatus.QUEUED)
    progress: Mapped[Progress] = mapped_column(Sealed(Progress), default=Progress)
    version: Mapped[int] = mapped_column(default=0)
    attempts: Mapped[int] = mapped_column(default=0)
    bulk: Mapped[bool] = mapped_column(default=False, server_default=false())
    worker_id: Mapped[str | None]
    error: Mapped[str | None]
    created_at: Mapped[datetime] = mapped_column(default=now)
    finished_at: Mapped[datetime | None]


class ArchivedRunRow(Row):
    """What is kept of a finished run once it has left the queue."""

    __tablename__ = "archived_runs"

    id: Mapped[str] = mapped_column(primary_key=True)
    file_id: Mapped[str] = mapped_column(ForeignKey("files.id", ondelete="CASCADE"), index=True)
    created_at: Mapped[datetime]
    finished_at: Mapped[datetime]


class WorkerRow(Row):
    """A worker's last sign of life."""

    __tablename__ = "workers"

    id: Mapped[str] = mapped_column(primary_key=True)
    seen_at: Mapped[datetime]


class BatchRow(Row):
    """Files that were handed in together, such as a folder."""

    __tablename__ = "batches"

    id: Mapped[str] = mapped_column(primary_key=True)
    files: Mapped[list[str]]
    created_at: Mapped[datetime] = mapped_column(default=now)
