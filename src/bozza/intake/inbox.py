"""Receiving a file: it is stored and queued in one transaction, before anyone is told that it arrived."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from sqlalchemy import bindparam, select
from sqlalchemy.orm import Session

from bozza.core.hashing import canonical_json, new_id
from bozza.documents.limits import check_size
from bozza.intake.proposals import queue_rework
from bozza.intake.rereading import needs_reading_again
from bozza.intake.runs import retry_given_up
from bozza.store.locks import lock_files, touch
from bozza.store.store import Store, found
from bozza.store.tables.clients import ClientRow
from bozza.store.tables.papers import FileRow, PaperRow
from bozza.store.tables.runs import BatchRow, RunRow
from bozza.store.values import UNFINISHED, Arrival, PaperStatus, RunStatus, Step

_KNOWN = select(FileRow.id).where((FileRow.digest == bindparam("digest")) | (FileRow.blob == bindparam("blob")))


@dataclass(frozen=True)
class BatchState:
    """How far the files that were handed in together have got."""

    files: tuple[str, ...]
    unfinished: int
    gave_up: int


class Inbox:
    """The one way in for a file, whatever its source."""

    def __init__(self, store: Store) -> None:
        self._store = store

    def receive(
        self,
        data: bytes,
        arrival: Arrival,
        channel: str,
        actor: str,
        client_id: str | None = None,
        *,
        moved: Callable[[Arrival, Arrival], bool] | None = None,
        bulk: bool = False,
    ) -> str:
        """The file's id. The same file from the same place is taken in once for each client.

        `moved` tells whether an earlier arrival of the same bytes is this file under its former name.
        A `bulk` file is read after the others.
        """
        check_size(len(data))
        blob, sha256 = self._store.vault.put(data), hashlib.sha256(data).hexdigest()
        content = arrival.refused.code if arrival.refused else sha256
        digest = self._store.keys.digest("file", canonical_json([content, channel, arrival.name, arrival.sender]))
        with self._store.writing_rows(digest, blob) as session:
            if client_id:
                found(session, ClientRow, client_id)
            known = session.scalars(_KNOWN, {"digest": digest, "blob": blob if data else None}).all()
            lock_files(session, known)
            if known and moved and data:
                self._rename(session, blob, channel, digest, arrival, moved)
            earlier = session.scalars(select(FileRow).filter_by(digest=digest)).all() if known else ()
            usable = [file for file in earlier if client_id is None or file.client_id in (client_id, None)]
            if usable:
                file = min(usable, key=lambda each: each.client_id != client_id)
                self._receive_again(session, file, arrival, client_id, bulk)
                return file.id
            file = FileRow(
                id=new_id("fi"),
                digest=digest,
                blob=blob,
                sha256=sha256,
                size=len(data),
                channel=channel,
                arrival=arrival,
                client_id=client_id,
            )
            session.add(file)
            session.flush()
            session.add(RunRow(id=new_id("ru"), file_id=file.id, bulk=bulk))
            touch(session, client_id)
            self._store.audit.record(session, actor, "file_received", file=file.id, channel=channel)
        return file.id

    def _rename(
        self,
        session: Session,
        blob: str,
        channel: str,
        digest: str,
        now: Arrival,
        moved: Callable[[Arrival, Arrival], bool],
    ) -> None:
        """A file that was only renamed keeps its papers, with what people have decided about them."""
        alike = session.scalars(select(FileRow).filter_by(blob=blob, channel=channel)).all()
        known = {file.client_id for file in alike if file.digest == digest}
        for file in alike:
            if file.client_id not in known and moved(file.arrival, now):
                known.add(file.client_id)
                file.digest, file.arrival = digest, file.arrival.model_copy(update={"name": now.name})
                touch(session, file.client_id)

    def _receive_again(
        self, session: Session, file: FileRow, arrival: Arrival, client_id: str | None, bulk: bool
    ) -> None:
        """What is new about it may be its owner or a password; a failure that was not the file's is tried again."""
        before, claimed = file.arrival, client_id is not None and file.client_id is None
        new_keys = claimed or not set(arrival.passwords) <= set(before.passwords)
        passwords = tuple(dict.fromkeys((*before.passwords, *arrival.passwords)))
        folders = tuple(sorted({*before.earlier_folders, before.folder or ""} - {arrival.folder or "", ""}))
        file.arrival = arrival.model_copy(update={"passwords": passwords, "earlier_folders": folders})
        file.client_id = file.client_id or client_id
        touch(session, client_id if claimed else None)
        undecided = (PaperStatus.PROPOSED, PaperStatus.WITHDRAWN)
        kept = PaperRow.status.in_((*undecided, PaperStatus.FILED))
        for paper in session.scalars(select(PaperRow).where(PaperRow.file_id == file.id, kept)).all():
            if before.gone_in:
                touch(session, paper.client_id)
            if needs_reading_again(session, paper, new_keys=new_keys):
                queue_rework(session, paper, Step.READ).bulk = bulk
            elif paper.status in undecided and (claimed or paper.status == PaperStatus.WITHDRAWN):
                queue_rework(session, paper, Step.IDENTIFY).bulk = bulk
        retry_given_up(session, RunRow.file_id == file.id)

    def bundle(self, file_ids: Sequence[str]) -> str:
        """A batch id, by which to follow these files together."""
        with self._store.writing_rows() as session:
            session.add(batch := BatchRow(id=new_id("ba"), files=list(dict.fromkeys(file_ids))))
        return batch.id

    def state(self, batch_id: str) -> BatchState:
        with self._store.reading() as session:
            files = found(session, BatchRow, batch_id).files
            query = select(RunRow.file_id, RunRow.status).where(RunRow.status.in_((*UNFINISHED, RunStatus.GAVE_UP)))
            members = set(files)
            runs = [run for run in session.execute(query) if run.file_id in members]
        return BatchState(
            files=tuple(files),
            unfinished=len({run.file_id for run in runs if run.status in UNFINISHED}),
            gave_up=len({run.file_id for run in runs if run.status == RunStatus.GAVE_UP}),
        )
