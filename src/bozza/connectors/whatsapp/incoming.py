"""Messages from clients: stored before they are acknowledged, and their files fetched afterwards."""

import hashlib
import logging
from datetime import datetime, timedelta

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from bozza.connectors.outbox import OUTBOX, add_once, attempt_next, back_off, settling
from bozza.connectors.remote import CallFailed, TryLater
from bozza.connectors.whatsapp import wording
from bozza.connectors.whatsapp.outgoing import note_receipt, reopen_window
from bozza.connectors.whatsapp.provider import Fault, Message, Provider, Receipt
from bozza.connectors.whatsapp.replies import CHANNEL, Replies
from bozza.core.hashing import canonical_json
from bozza.drafts.office import Office
from bozza.intake.erased import was_sent_before_erasure
from bozza.store.columns import now
from bozza.store.store import Store, changed, found
from bozza.store.tables.connections import Attachment, MessageRow, ReplyRow
from bozza.store.values import Arrival

log = logging.getLogger(__name__)

_LONGEST_QUEUE = timedelta(days=1)
# Meta keeps a file, and repeats a webhook, for seven days.
_MEDIA_LIFE = timedelta(days=7)
_KEPT_FOR = timedelta(days=30)
# A refusal or a wrong hash may be a passing fault: Evolution can refuse for some minutes.
_TRIES_IF_REFUSED = 3
_SECONDS_IF_REFUSED = 300
_NOTICES = {Fault.NOT_A_PAPER: wording.SEND_A_FILE, Fault.LOST: wording.LOST}


class Incoming:
    """Stores clients' messages, and takes their files into the workflow."""

    def __init__(self, office: Office, provider: Provider, replies: Replies, files_per_hour: int) -> None:
        self._office = office
        self._store = office.store
        self._provider = provider
        self._replies = replies
        self._files_per_hour = files_per_hour

    def store(self, events: list[Message | Receipt]) -> None:
        """All of a webhook, or nothing. Repeats change nothing, and the order does not matter."""
        with self._store.writing_rows(OUTBOX) as session:
            for event in events:
                if isinstance(event, Receipt):
                    note_receipt(session, event)
                elif not was_sent_before_erasure(self._store, session, event.sender, event.sent_at):
                    self._keep(session, event)

    def fetch_next(self) -> bool:
        """Put one waiting file into the workflow, which takes the same file once however often it is fetched."""
        return attempt_next(self._store, MessageRow, self._fetch)

    def _fetch(self, claimed: MessageRow) -> bool:
        assert claimed.attachment is not None
        assert claimed.sender is not None
        try:
            data = self._download(claimed.attachment)
        except CallFailed as failure:
            self._put_off(claimed, claimed.sender, failure)
            return not isinstance(failure, TryLater)
        arrival = Arrival(name=claimed.attachment.name, sender=claimed.sender)
        file_id = self._office.inbox.receive(
            data, arrival, CHANNEL, CHANNEL, moved=lambda earlier, again: earlier.sender == again.sender
        )
        # Not `settling`: a file that has come counts even if another worker has since put it off.
        with self._store.writing_rows(OUTBOX) as session:
            if (message := session.get(MessageRow, claimed.id)) and message.file_id is None:
                self._replies.queue(session, claimed.sender, wording.RECEIVED, message.sent_at, file_id)
                message.file_id = file_id
                _close(message, None)
        return True

    def _keep(self, session: Session, message: Message) -> None:
        """A message may come again with more in it: Meta first says that it is unavailable, or a copy is in HD."""
        sender_digest = self._replies.digest(message.sender)
        digest = self._store.keys.digest("whatsapp-message", canonical_json([message.sender, message.id]))
        if add_once(session, MessageRow, id=digest, sender_digest=sender_digest, sent_at=min(message.sent_at, now())):
            reopen_window(session, sender_digest)
            if message.fault:
                self._replies.queue(session, message.sender, _NOTICES[message.fault], message.sent_at)
        row = found(session, MessageRow, digest)
        if message.text and not row.text:
            row.sender, row.text = message.sender, message.text
        if message.attachment and not (row.turn_at or row.error):
            self._queue_file(session, row, message)
        elif message.attachment and message.is_copy and row.due_at and not row.attempts:
            row.attachment = message.attachment
        session.flush()

    def _queue_file(self, session: Session, row: MessageRow, message: Message) -> None:
        turn = self._next_turn(session, row.sender_digest)
        if turn < now() + _LONGEST_QUEUE:
            row.sender, row.attachment, row.turn_at, row.due_at = message.sender, message.attachment, turn, turn
        else:
            row.error = "too_many_files"
            self._replies.queue(session, message.sender, wording.TOO_MANY, message.sent_at)

    def _next_turn(self, session: Session, sender_digest: str) -> datetime:
        """A file over the limit waits, so that one sender cannot hold up the others."""
        turns = select(MessageRow.turn_at).filter_by(sender_digest=sender_digest).where(MessageRow.turn_at.is_not(None))
        earlier = session.scalar(turns.order_by(MessageRow.turn_at.desc()).offset(self._files_per_hour - 1).limit(1))
        return max(now(), earlier + timedelta(hours=1)) if earlier else now()

    def _download(self, attachment: Attachment) -> bytes:
        data = self._provider.download(attachment)
        if attachment.sha256 and hashlib.sha256(data).hexdigest() != attachment.sha256:
            raise CallFailed("hash_mismatch")
        return data

    def _put_off(self, claimed: MessageRow, sender: str, failure: CallFailed) -> None:
        log.warning("whatsapp_fetch_failed", extra={"details": {"code": failure.code}})
        with settling(self._store, claimed) as (session, message):
            if isinstance(failure, TryLater) and now() < message.created_at + _MEDIA_LIFE:
                back_off(message, failure.code, failure.seconds)
            elif message.attempts < _TRIES_IF_REFUSED and failure.code != "too_large":
                back_off(message, failure.code, _SECONDS_IF_REFUSED)
            else:
                self._replies.queue(session, sender, wording.about_error(failure.code) or wording.SEND_AGAIN, now())
                _close(message, failure.code)


def forget_old(store: Store) -> None:
    with store.writing_rows(OUTBOX) as session:
        for table in (MessageRow, ReplyRow):
            changed(session, delete(table).where(table.created_at < now() - _KEPT_FOR))


def _close(message: MessageRow, error: str | None) -> None:
    message.error, message.due_at, message.attachment = error, None, None
    message.sender = message.sender if message.text else None
