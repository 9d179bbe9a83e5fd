"""The people who work at the desk, their invitations and their sign-ins. Every digest is keyed."""

from datetime import datetime

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from bozza.store.columns import Row, now


class OperatorRow(Row):
    """A person who may sign in to the desk.

    A removed operator keeps their row, without a password, so that no one else takes the name unasked.
    """

    __tablename__ = "operators"

    name: Mapped[str] = mapped_column(primary_key=True)
    salt: Mapped[bytes]
    password: Mapped[str | None]
    created_at: Mapped[datetime] = mapped_column(default=now)


class InvitationRow(Row):
    """Lets a new operator choose a password and join.

    Without a `name` it is for the first operator, who chooses their own.
    """

    __tablename__ = "operator_invitations"

    digest: Mapped[str] = mapped_column(primary_key=True)
    name: Mapped[str | None]
    expires_at: Mapped[datetime]


class SignInRow(Row):
    """An operator's session at the desk, until it expires."""

    __tablename__ = "sign_ins"

    id: Mapped[str] = mapped_column(primary_key=True)
    digest: Mapped[str] = mapped_column(unique=True)
    operator: Mapped[str] = mapped_column(ForeignKey("operators.name", ondelete="CASCADE"), index=True)
    expires_at: Mapped[datetime]
