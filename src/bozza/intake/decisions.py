"""What only a person may do with a proposal. The assistant's process never loads this module."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from sqlalchemy import select
from sqlalchemy.orm import Session

from bozza.core.errors import BozzaError
from bozza.core.hashing import canonical_hash
from bozza.core.reading import Field, Reading
from bozza.i18n import tr
from bozza.intake.clients import Clients
from bozza.intake.kinds import Kinds, canonical_value
from bozza.intake.memory import forget
from bozza.intake.proposals import queue_rework
from bozza.store.columns import now
from bozza.store.locks import lock_papers, touch
from bozza.store.store import Store, found
from bozza.store.tables.clients import ClientRow
from bozza.store.tables.papers import FileRow, PaperRow, ProposalRow, SourceRow
from bozza.store.values import PaperStatus, ProposalStatus, Rejection, Step

# Runs inside the decision's transaction, so that what follows from it is never lost or doubled.
OnDecision = Callable[[Session, ProposalRow, PaperRow], None]

LINES = "lines"


class LineChange(NamedTuple):
    """A person's correction to one line of a paper.

    New canonical `values` for one of a paper's lines, or none to remove it. Past the last line, it is added.
    """

    number: int
    values: Mapping[str, str]


class Decisions:
    """Accepts, corrects, rejects or sends back a proposal, on a person's word.

    Each method takes the `version` of the proposal that the person saw, and refuses if it has moved on.
    """

    def __init__(self, store: Store, kinds: Kinds, listeners: Sequence[OnDecision] = ()) -> None:
        self._store = store
        self._kinds = kinds
        self._listeners = listeners

    def accept(
        self,
        proposal_id: str,
        version: int,
        actor: str,
        *,
        fields: Mapping[str, str] | None = None,
        kind: str | None = None,
        client_id: str | None = None,
        line: LineChange | None = None,
    ) -> None:
        """With any corrections, as in `correct`: both are stored, or neither."""
        with self._changing(proposal_id, version, actor, "proposal_accepted") as (session, proposal, paper):
            self._correct(session, proposal, paper, fields, kind, client_id, line)
            if paper.client_id is None:
                raise BozzaError("client_needed", tr("Choose whose paper this is before accepting it."))
            proposal.status, paper.status = ProposalStatus.ACCEPTED, PaperStatus.FILED

    def reject(
        self, proposal_id: str, version: int, actor: str, note: str | None = None, why: Rejection = Rejection.OTHER
    ) -> None:
        with self._changing(proposal_id, version, actor, "proposal_rejected") as (_, proposal, paper):
            proposal.rejection = why
            proposal.status, proposal.note, paper.status = ProposalStatus.REJECTED, note, PaperStatus.REJECTED

    def send_back(
        self,
        proposal_id: str,
        version: int,
        actor: str,
        step: Step,
        *,
        kind: str | None = None,
        password: str | None = None,
        note: str | None = None,
    ) -> str:
        """Rerun `step` and all after it, as `kind` if given. Returns the run, which ends in a new proposal."""
        if kind:
            self._kinds.check(kind)
            step = Step.READ if step == Step.READ else Step.CLASSIFY
        with self._changing(proposal_id, version, actor, "proposal_sent_back") as (session, proposal, paper):
            proposal.status, proposal.note = ProposalStatus.SENT_BACK, note
            if kind and kind != paper.kind:
                proposal.corrected = sorted({*proposal.corrected, "kind"})
            if password:
                file = found(session, FileRow, paper.file_id)
                file.arrival = file.arrival.model_copy(update={"passwords": (password, *file.arrival.passwords)})
            return queue_rework(session, paper, step, kind).id

    def correct(
        self,
        proposal_id: str,
        version: int,
        actor: str,
        *,
        fields: Mapping[str, str] | None = None,
        kind: str | None = None,
        client_id: str | None = None,
        line: LineChange | None = None,
    ) -> int:
        """Returns the new version. Each typed field becomes sure, and an empty one is removed.

        A new `kind` keeps only the fields that it has too; to have the paper read as that kind, send it back.
        """
        with self._changing(proposal_id, version, actor, "proposal_corrected") as (session, proposal, paper):
            self._correct(session, proposal, paper, fields, kind, client_id, line)
        return version + 1

    def reopen(self, proposal_id: str, version: int, actor: str) -> None:
        """Take back an acceptance or a rejection."""
        closed = (ProposalStatus.ACCEPTED, ProposalStatus.REJECTED)
        with self._changing(proposal_id, version, actor, "proposal_reopened", closed) as (session, proposal, paper):
            proposal.status, paper.status = ProposalStatus.PENDING, PaperStatus.PROPOSED
            forget(session, proposal.id)
            proposal.decided_by = proposal.decided_at = proposal.rejection = None

    def _correct(
        self,
        session: Session,
        proposal: ProposalRow,
        paper: PaperRow,
        fields: Mapping[str, str] | None,
        kind: str | None,
        client_id: str | None,
        line: LineChange | None,
    ) -> None:
        before = paper.reading
        paper.reading = self._typed_in(self._as_kind(before, kind or paper.kind, proposal.corrected), fields or {})
        corrected = {name for name in fields or {} if paper.reading.value(name) != before.value(name)}
        if line and paper.reading.kind == before.kind:
            paper.reading = _with_line(paper.reading, line)
            corrected.add(LINES)
        paper.reading = self._kinds.revised(paper.reading, corrected, {*proposal.corrected, *corrected})
        if corrected or paper.reading.kind != paper.kind:
            tag = before.tag_in(found(session, SourceRow, paper.source_id).sha256)
            if line and not line.values:
                # Questions know a line by its number, so their answers would pass to the lines that move up.
                tag = f"p{canonical_hash([tag, line.number])[:8]}"
            paper.reading = paper.reading.model_copy(update={"tag": tag})
        if paper.reading.kind != paper.kind:
            paper.read_as, paper.kind = paper.read_as or paper.kind, paper.reading.kind
            corrected.add("kind")
        if client_id and client_id != paper.client_id:
            touch(session, paper.client_id)
            paper.client_id = found(session, ClientRow, client_id).id
            corrected.add("client")
        if "client" in {*proposal.corrected, *corrected} and paper.client_id:
            against = Clients(self._store).is_contradicted(session, self._kinds, paper.reading, paper.client_id)
            proposal.match = proposal.match.model_copy(update={"concerns": ("holder_differs",) if against else ()})
        proposal.corrected = sorted({*proposal.corrected, *corrected})

    def _as_kind(self, reading: Reading, kind: str, typed: Sequence[str]) -> Reading:
        if kind == reading.kind:
            return reading
        self._kinds.check(kind)
        known = self._kinds.by_name[kind].fields if kind in self._kinds.by_name else {}
        kept = {
            name: each if name in typed else each.doubted() for name, each in reading.fields.items() if name in known
        }
        return reading.model_copy(update={"kind": kind, "fields": kept, "items": ()})

    def _typed_in(self, reading: Reading, typed: Mapping[str, str]) -> Reading:
        fields = dict(reading.fields)
        for name, text in typed.items():
            read = fields.pop(name, None)
            if text.strip():
                unchanged = read is not None and read.value == text
                value = text if unchanged else canonical_value(self._kinds.spec(reading.kind, name), text)
                page, box = (read.page, read.box) if read else (None, None)
                fields[name] = Field(value=value, sure=True, page=page, box=box)
        return reading.model_copy(update={"fields": fields, "error": None if typed and fields else reading.error})

    @contextmanager
    def _changing(
        self, proposal_id: str, version: int, actor: str, event: str, allowed: Sequence[str] = (ProposalStatus.PENDING,)
    ) -> Iterator[tuple[Session, ProposalRow, PaperRow]]:
        with self._store.writing_rows() as session:
            lock_papers(session, session.scalars(select(ProposalRow.paper_id).filter_by(id=proposal_id)).all())
            proposal = found(session, ProposalRow, proposal_id)
            paper = found(session, PaperRow, proposal.paper_id)
            if proposal.status not in allowed:
                raise BozzaError("already_decided", tr("Someone else has already dealt with this proposal."))
            if proposal.version != version:
                raise BozzaError("version_conflict", tr("Someone else changed this proposal. Look again, then retry."))
            before = (paper.reading, paper.client_id)
            yield session, proposal, paper
            proposal.version += 1
            if proposal.status != ProposalStatus.PENDING:
                proposal.decided_by, proposal.decided_at = actor, now()
                for listener in self._listeners:
                    listener(session, proposal, paper)
            touch(session, paper.client_id)
            self._store.audit.record(
                session, actor, event, proposal=proposal.id, paper=paper.id, fields=_changes(*before, paper)
            )


def _with_line(reading: Reading, change: LineChange) -> Reading:
    """A value keeps its place on the page."""
    before, after = reading.items[: change.number], reading.items[change.number + 1 :]
    read = next(iter(reading.items[change.number :]), {})
    line = {
        name: read.get(name, Field(value=value, sure=True)).model_copy(update={"value": value, "sure": True})
        for name, value in change.values.items()
    }
    return reading.model_copy(update={"items": (*before, *([line] if line else []), *after)})


def _changes(reading: Reading, client_id: str | None, paper: PaperRow) -> list[str]:
    """The names of what a decision changed, for the audit trail, which holds no value."""
    now = paper.reading
    others = {
        "kind": now.kind != reading.kind,
        "client": paper.client_id != client_id,
        LINES: now.items != reading.items,
    }
    fields = sorted(name for name in reading.fields | now.fields if now.value(name) != reading.value(name))
    return [*(name for name, differs in others.items() if differs), *fields]
