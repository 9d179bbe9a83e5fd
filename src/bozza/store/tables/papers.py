"""A file that arrived, what was found in it, and what is proposed for each paper."""

from datetime import datetime

from sqlalchemy import ForeignKey, Index
from sqlalchemy.orm import Mapped, mapped_column

from bozza.core.model import Value
from bozza.core.reading import Reading
from bozza.signatures.verdict import Verification
from bozza.store.columns import Row, Sealed, now
from bozza.store.values import IN_USE, Arrival, Match, PaperStatus, ProposalStatus


class FileRow(Row):
    """An original. `client_id` is whom it was handed in for, if anyone. `digest` recognises it when it comes again."""

    __tablename__ = "files"

    id: Mapped[str] = mapped_column(primary_key=True)
    digest: Mapped[str] = mapped_column(index=True)
    blob: Mapped[str] = mapped_column(index=True)
    sha256: Mapped[str]
    size: Mapped[int]
    channel: Mapped[str]
    arrival: Mapped[Arrival] = mapped_column(Sealed(Arrival))
    client_id: Mapped[str | None] = mapped_column(ForeignKey("clients.id"), index=True)
    created_at: Mapped[datetime] = mapped_column(default=now)


class StoredPage(Value):
    """A page of a source, and where its picture comes from.

    `blob` holds its picture. Where that is empty, `pdf` is the blob from which it is drawn.
    """

    number: int
    width: float
    height: float
    blob: str
    pdf: str = ""


class SourceRow(Row):
    """One innermost file, opened. `blob` holds its words or tables."""

    __tablename__ = "sources"

    id: Mapped[str] = mapped_column(primary_key=True)
    file_id: Mapped[str] = mapped_column(ForeignKey("files.id", ondelete="CASCADE"), index=True)
    sha256: Mapped[str]
    blob: Mapped[str]
    pages: Mapped[tuple[StoredPage, ...]] = mapped_column(Sealed(tuple[StoredPage, ...]))
    taken_at: Mapped[str | None]
    signature: Mapped[Verification | None] = mapped_column(Sealed(Verification))


class PaperRow(Row):
    """One paper found in a source: what was read from it, and whose it is.

    `reading` includes a person's corrections; `fingerprint` is of the values as first read.

    `read_as` is the reader's kind, where a person or the memory of one overruled it.
    """

    __tablename__ = "papers"
    __table_args__ = (Index(None, "status", "client_id"),)

    id: Mapped[str] = mapped_column(primary_key=True)
    file_id: Mapped[str] = mapped_column(ForeignKey("files.id", ondelete="CASCADE"), index=True)
    source_id: Mapped[str] = mapped_column(ForeignKey("sources.id", ondelete="CASCADE"), index=True)
    client_id: Mapped[str | None] = mapped_column(ForeignKey("clients.id"), index=True)
    kind: Mapped[str]
    reading: Mapped[Reading] = mapped_column(Sealed(Reading))
    fingerprint: Mapped[str]
    read_as: Mapped[str | None]
    status: Mapped[str] = mapped_column(default=PaperStatus.EXTRACTED)
    created_at: Mapped[datetime] = mapped_column(default=now)


# For a query that starts from files. Given the bare column, SQLite would go through every paper with that status.
PAPER_IN_USE = (PaperRow.status + "").in_(IN_USE)


class ProposalRow(Row):
    """A request that a person file a paper. `kind` is as proposed; `corrected` names what they had to change."""

    __tablename__ = "proposals"
    __table_args__ = (
        Index(None, "status", "created_at"),
        # All that a late page of the queue needs in order to pass over the earlier ones.
        Index("ix_proposals_in_turn", "status", "created_at", "id", "paper_id"),
    )

    id: Mapped[str] = mapped_column(primary_key=True)
    paper_id: Mapped[str] = mapped_column(ForeignKey("papers.id", ondelete="CASCADE"), index=True)
    kind: Mapped[str]
    match: Mapped[Match] = mapped_column(Sealed(Match))
    proposed_by: Mapped[str]
    status: Mapped[str] = mapped_column(default=ProposalStatus.PENDING)
    version: Mapped[int] = mapped_column(default=1)
    corrected: Mapped[list[str]] = mapped_column(default=list)
    rejection: Mapped[str | None]
    note: Mapped[str | None] = mapped_column(Sealed(str))
    decided_by: Mapped[str | None]
    decided_at: Mapped[datetime | None] = mapped_column(index=True)
    created_at: Mapped[datetime] = mapped_column(default=now)
