"""Proposed actions, the credentials that may approve them, and their grants."""

from datetime import datetime
from typing import Any

from sqlalchemy import JSON, ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from bozza.i18n import Text
from bozza.store.clock import Stamped
from bozza.store.columns import Row, Sealed, now
from bozza.store.values import Reported


class ActionRow(Stamped, Row):
    """Something proposed for a person to approve, and what became of it.

    `subject` is the hash of a review package or, where there is no review, of a portal map.

    `spouse_return_id` is the other half of a joint return. It stays if the two are separated later.
    """

    __tablename__ = "actions"

    id: Mapped[str] = mapped_column(primary_key=True)
    kind: Mapped[str]
    subject: Mapped[str] = mapped_column(index=True)
    return_id: Mapped[str | None] = mapped_column(ForeignKey("returns.id", ondelete="CASCADE"), index=True)
    review_id: Mapped[str | None] = mapped_column(ForeignKey("reviews.id", ondelete="CASCADE"), index=True)
    spouse_return_id: Mapped[str | None] = mapped_column(index=True)
    identity: Mapped[str]
    details: Mapped[tuple[Text, ...]] = mapped_column(Sealed(tuple[Text, ...]))
    proposed_by: Mapped[str]
    status: Mapped[str] = mapped_column(index=True)
    reference: Mapped[str | None] = mapped_column(Sealed(str))
    particulars: Mapped[dict[str, Any] | None] = mapped_column(JSON(none_as_null=True))
    reported: Mapped[Reported | None] = mapped_column(Sealed(Reported), index=True)
    outdated: Mapped[bool | None]
    created_at: Mapped[datetime] = mapped_column(default=now)


class GrantRow(Row):
    """A person's signed approval of one action, to be used once.

    The id is the challenge's nonce, so one challenge gives one grant.
    """

    __tablename__ = "grants"

    id: Mapped[str] = mapped_column(primary_key=True)
    action_id: Mapped[str] = mapped_column(ForeignKey("actions.id", ondelete="CASCADE"), index=True)
    signed: Mapped[str]
    status: Mapped[str]


class CredentialRow(Row):
    """A passkey or a passphrase with which an operator approves.

    `sealed` opens only under this row's id and operator.
    """

    __tablename__ = "credentials"

    id: Mapped[str] = mapped_column(primary_key=True)
    operator: Mapped[str] = mapped_column(index=True)
    sealed: Mapped[bytes]
    sign_count: Mapped[int] = mapped_column(default=0)
    created_at: Mapped[datetime] = mapped_column(default=now)


class EnrolmentCodeRow(Row):
    """A code that lets an operator add a means of approving.

    `digest` is keyed, and covers the code, its operator, its sponsor and its expiry.
    """

    __tablename__ = "enrolment_codes"

    id: Mapped[str] = mapped_column(primary_key=True)
    digest: Mapped[str]
    sponsor: Mapped[str | None]
    expires_at: Mapped[datetime]
    used: Mapped[bool] = mapped_column(default=False)


class LockoutRow(Row):
    """An operator's failed attempts to approve, counted to stop guessing."""

    __tablename__ = "approval_lockouts"

    operator: Mapped[str] = mapped_column(primary_key=True)
    failures: Mapped[int]
    last_at: Mapped[datetime]
