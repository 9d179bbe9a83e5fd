"""What clients wrote, for the people who review their papers. It is restricted, and never reaches the assistant."""

from datetime import datetime, timedelta
from typing import NamedTuple

from sqlalchemy import ColumnElement, select
from sqlalchemy.orm import Session

from bozza.store.tables.connections import MessageRow

# People say what a paper is just before or after sending it.
_AROUND = timedelta(hours=1)
_MOST_BESIDE_A_PAPER = 20


class ClientText(NamedTuple):
    """A client's text or caption. `file_id` is the file that it is the caption of."""

    sender: str
    sent_at: datetime
    text: str
    file_id: str | None


def latest_texts(session: Session, most: int, *conditions: ColumnElement[bool]) -> list[ClientText]:
    """Newest first."""
    query = select(MessageRow).where(MessageRow.text.is_not(None), *conditions).order_by(MessageRow.sent_at.desc())
    return [
        ClientText(row.sender or "", row.sent_at, row.text or "", row.file_id)
        for row in session.scalars(query.limit(most))
    ]


def texts_about(session: Session, file_id: str) -> list[ClientText]:
    """The file's caption, and what its sender wrote around that time. Oldest first."""
    texts: set[ClientText] = set()
    for message in session.scalars(select(MessageRow).filter_by(file_id=file_id)).all():
        near = MessageRow.sent_at.between(message.sent_at - _AROUND, message.sent_at + _AROUND)
        loose = (MessageRow.sender_digest == message.sender_digest, MessageRow.turn_at.is_(None), near)
        texts.update(latest_texts(session, 1, MessageRow.id == message.id))
        texts.update(latest_texts(session, _MOST_BESIDE_A_PAPER, *loose))
    return sorted(texts, key=lambda each: (each.sent_at, each.text))
