"""The people whose papers these are."""

from datetime import date, datetime

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from bozza.store.clock import Stamped
from bozza.store.columns import Row, Sealed, now
from bozza.store.values import Person


class ClientRow(Stamped, Row):
    """A person whose papers and returns the workspace keeps.

    `version` guards edits of the record. `revision` rises whenever their papers or answers change.
    """

    __tablename__ = "clients"

    id: Mapped[str] = mapped_column(primary_key=True)
    person: Mapped[Person] = mapped_column(Sealed(Person))
    tax_code_digest: Mapped[str | None] = mapped_column(unique=True)
    delegation_until: Mapped[date | None]
    version: Mapped[int] = mapped_column(default=1)
    revision: Mapped[int] = mapped_column(default=0)
    created_at: Mapped[datetime] = mapped_column(default=now)


class ClientKeyRow(Row):
    """A keyed hash of something that points to a client: the index over their encrypted details."""

    __tablename__ = "client_keys"

    digest: Mapped[str] = mapped_column(primary_key=True)
    client_id: Mapped[str] = mapped_column(ForeignKey("clients.id", ondelete="CASCADE"), primary_key=True, index=True)


class ClientMarkRow(Row):
    """A keyed hash of a detail that a client once had, or of a list's row that a person said is theirs.

    By these an import knows an old list from news.
    """

    __tablename__ = "client_marks"

    digest: Mapped[str] = mapped_column(primary_key=True)
    client_id: Mapped[str] = mapped_column(ForeignKey("clients.id", ondelete="CASCADE"), primary_key=True, index=True)
