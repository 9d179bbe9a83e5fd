"""Queueing replies, always in the transaction of whatever they report, so that none is lost or doubled."""

import mimetypes
from datetime import datetime

from sqlalchemy.orm import Session

from bozza.connectors.outbox import add_once
from bozza.connectors.whatsapp import wording
from bozza.core.hashing import canonical_json
from bozza.intake.kinds import Kinds
from bozza.store.columns import now
from bozza.store.keys import Keys
from bozza.store.store import found
from bozza.store.tables.connections import ReplyRow, ReplyText
from bozza.store.tables.papers import FileRow, PaperRow, ProposalRow
from bozza.store.values import ProposalStatus, Rejection

CHANNEL = "whatsapp"

_BURST_SECONDS = 600


class Replies:
    """Decides what a sender is told, and queues it."""

    def __init__(self, keys: Keys, kinds: Kinds) -> None:
        self._keys = keys
        self._kinds = kinds

    def digest(self, sender: str) -> str:
        return self._keys.digest("whatsapp-sender", sender)

    def queue(
        self, session: Session, recipient: str, text: ReplyText, about: datetime, file_id: str | None = None
    ) -> None:
        """A sentence is said once about all that arrived within the same ten minutes: each reply is billed."""
        said = [recipient, text.en, int(about.timestamp()) // _BURST_SECONDS]
        add_once(
            session,
            ReplyRow,
            id=self._keys.digest("whatsapp-reply", canonical_json(said))[:32],
            recipient=recipient,
            recipient_digest=self.digest(recipient),
            text=text,
            file_id=file_id,
            due_at=now(),
        )

    def on_proposal(self, session: Session, proposal: ProposalRow, paper: PaperRow) -> None:
        file = found(session, FileRow, paper.file_id)
        is_photo = (mimetypes.guess_type(file.arrival.name)[0] or "").startswith("image/")
        if file.channel == CHANNEL:
            self._answer(session, file, wording.request_for(paper.reading, self._kinds, is_photo=is_photo))

    def on_decision(self, session: Session, proposal: ProposalRow, paper: PaperRow) -> None:
        file = found(session, FileRow, paper.file_id)
        if file.channel == CHANNEL and proposal.status == ProposalStatus.ACCEPTED:
            self._answer(session, file, wording.filed(self._kinds.label(paper.kind)))
        elif file.channel == CHANNEL and proposal.status == ProposalStatus.REJECTED:
            self._answer(session, file, wording.REJECTED[Rejection(proposal.rejection or Rejection.OTHER)])

    def _answer(self, session: Session, file: FileRow, text: ReplyText | None) -> None:
        if text and file.arrival.sender:
            self.queue(session, file.arrival.sender, text, file.created_at, file.id)
