"""What is remembered of people's decisions. It goes when its client or its paper is erased."""

from datetime import datetime

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from bozza.i18n import Text
from bozza.store.columns import Row, Sealed, now
from bozza.store.vectors import VECTOR


class MemoryRow(Row):
    """One decision of a person, summed up so that it can be recalled.

    `embedding` is of the summary. Where a person overruled the reader's kind, `read_as` is the reader's, and
    `wording` embeds the paper's plain words, by which to know another like it.
    """

    __tablename__ = "memories"

    proposal_id: Mapped[str] = mapped_column(ForeignKey("proposals.id", ondelete="CASCADE"), primary_key=True)
    client_id: Mapped[str | None] = mapped_column(ForeignKey("clients.id", ondelete="CASCADE"), index=True)
    kind: Mapped[str]
    summary: Mapped[Text] = mapped_column(Sealed(Text))
    embedder: Mapped[str]
    embedding: Mapped[bytes] = mapped_column(VECTOR, deferred=True)
    read_as: Mapped[str | None] = mapped_column(index=True)
    wording: Mapped[bytes | None] = mapped_column(VECTOR, deferred=True)
    created_at: Mapped[datetime] = mapped_column(default=now)


class CueRow(Row):
    """A keyed hash of a number or a sender, on a paper for which a person chose the client."""

    __tablename__ = "memory_cues"

    digest: Mapped[str] = mapped_column(primary_key=True)
    proposal_id: Mapped[str] = mapped_column(
        ForeignKey("memories.proposal_id", ondelete="CASCADE"), primary_key=True, index=True
    )
