"""Looking at papers: whose they are, where they came from, and their pages."""

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from sqlalchemy import BindParameter, ColumnElement, bindparam, select
from sqlalchemy.orm import Session

from bozza.core.errors import BozzaError
from bozza.core.reading import Box
from bozza.documents.source import Picture
from bozza.i18n import tr
from bozza.intake.sources import picture_of
from bozza.rules.dossier import Paper
from bozza.store.store import Store
from bozza.store.tables.papers import PAPER_IN_USE, FileRow, PaperRow, ProposalRow, SourceRow
from bozza.store.tables.runs import RunRow
from bozza.store.values import IN_USE, PaperStatus

# Built once, since every reconciliation runs them.
_CLIENTS: BindParameter[list[str]] = bindparam("clients", expanding=True)
_PROPOSED = select(PaperRow.id).where(PaperRow.file_id == FileRow.id, PaperRow.status != PaperStatus.EXTRACTED)
_WAITING_FILES = select(FileRow.id).join(RunRow).where(FileRow.client_id.in_(_CLIENTS), ~_PROPOSED.exists())
_BLOBS = select(FileRow.blob).join(PaperRow, PaperRow.file_id == FileRow.id)
_SHARED_BLOBS = _BLOBS.where(
    PaperRow.client_id.not_in(_CLIENTS),
    PAPER_IN_USE,
    FileRow.blob.in_(_BLOBS.where(PaperRow.client_id.in_(_CLIENTS)).correlate(None)),
)


class PaperRecord(NamedTuple):
    """A paper together with the source and the file that it came from."""

    paper: PaperRow
    source: SourceRow
    file: FileRow

    def for_dossier(self, year: int, corrected: Iterable[str] = ()) -> Paper:
        return Paper(
            id=self.paper.id,
            sha256=self.source.sha256,
            file=self.file.arrival.name,
            taken_at=self.source.taken_at,
            reading=self.paper.reading,
            corrected=tuple(corrected),
            removed=year in self.file.arrival.gone_in,
        )


def records(session: Session, *conditions: ColumnElement[bool]) -> list[PaperRecord]:
    """By file name, then as they come in the file."""
    query = select(PaperRow, SourceRow, FileRow).join(SourceRow, PaperRow.source_id == SourceRow.id)
    query = query.join(FileRow, PaperRow.file_id == FileRow.id).where(*conditions)
    rows = session.execute(query.order_by(PaperRow.created_at, PaperRow.id))
    return sorted((PaperRecord(*row) for row in rows), key=lambda record: record.file.arrival.name)


def client_records(session: Session, *client_ids: str) -> list[PaperRecord]:
    """The papers that may go into these clients' drafts: filed, or proposed for them."""
    return records(session, PaperRow.client_id.in_(client_ids), PaperRow.status.in_(IN_USE))


def corrections(session: Session, paper_ids: Collection[str]) -> dict[str, list[str]]:
    """What people changed on each paper that they corrected: its fields, or `kind`."""
    query = select(ProposalRow.paper_id, ProposalRow.corrected).where(ProposalRow.paper_id.in_(paper_ids))
    changed = (
        (paper, set(names) - {"client"}) for paper, names in session.execute(query.order_by(ProposalRow.created_at))
    )
    return {paper: sorted(names) for paper, names in changed if names}


def waiting_files(session: Session, client_ids: Collection[str]) -> tuple[str, ...]:
    """The ids of those handed in for these clients that are still being read, or whose reading gave up."""
    return tuple(sorted(set(session.scalars(_WAITING_FILES, {"clients": list(client_ids)}))))


def held_by_others(session: Session, found: Sequence[PaperRecord], client_ids: Collection[str]) -> tuple[str, ...]:
    """The ids of those whose very file is among another client's papers too."""
    shared = set(session.scalars(_SHARED_BLOBS, {"clients": list(client_ids)}))
    return tuple(record.paper.id for record in found if record.file.blob in shared)


def dossier_papers(session: Session, found: Sequence[PaperRecord], year: int) -> tuple[Paper, ...]:
    corrected = corrections(session, [record.paper.id for record in found])
    return tuple(record.for_dossier(year, corrected.get(record.paper.id, ())) for record in found)


class Papers:
    """Fetches stored papers, their pages and their originals."""

    def __init__(self, store: Store) -> None:
        self._store = store

    def get(self, paper_id: str) -> PaperRecord:
        with self._store.reading() as session:
            for record in records(session, PaperRow.id == paper_id):
                return record
        raise BozzaError("not_found", tr("There is no paper {paper_id!r}.").format(paper_id=paper_id))

    def with_ids(self, paper_ids: Collection[str]) -> list[PaperRecord]:
        with self._store.reading() as session:
            return records(session, PaperRow.id.in_(paper_ids))

    def of_client(self, *client_ids: str) -> list[PaperRecord]:
        with self._store.reading() as session:
            return client_records(session, *client_ids)

    def in_files(self, file_ids: Collection[str]) -> list[PaperRecord]:
        with self._store.reading() as session:
            return records(session, PaperRow.file_id.in_(file_ids), PAPER_IN_USE)

    def page(self, paper_id: str, number: int, part: Box | None = None) -> Picture | None:
        """The picture of a page, or of at least `part` of it. None if there is no such paper or page."""
        query = select(SourceRow.pages).join(PaperRow, PaperRow.source_id == SourceRow.id)
        with self._store.one_query() as session:
            pages = session.scalar(query.where(PaperRow.id == paper_id)) or ()
        return next((picture_of(self._store.vault, page, part) for page in pages if page.number == number), None)

    def original(self, paper_id: str) -> bytes:
        """The file as it arrived. Untrusted."""
        return self._store.vault.get(self.get(paper_id).file.blob)
