"""The one intake workflow: read, classify, extract, identify, propose. It ends at a proposal and waits for no one."""

import logging
from collections.abc import Callable, Iterable, Sequence
from functools import cache

from sqlalchemy import select
from sqlalchemy.orm import Session

from bozza.core.hashing import canonical_hash, canonical_json, new_id
from bozza.core.reading import UNKNOWN_KIND, Reading
from bozza.documents.reader import Reader
from bozza.documents.source import Segment, Source
from bozza.intake.identify import Identifier
from bozza.intake.memory import Memory
from bozza.intake.proposals import DECIDED, REMEMBERED, propose, set_aside
from bozza.intake.rereading import EDITION, gave_nothing, with_same_questions
from bozza.intake.runs import Claim, Runs
from bozza.intake.sources import fetch, stow
from bozza.signatures.verifier import Verifier
from bozza.store.columns import Row
from bozza.store.locks import lock_files
from bozza.store.store import Store, found
from bozza.store.tables.clients import ClientRow
from bozza.store.tables.papers import FileRow, PaperRow, ProposalRow, SourceRow
from bozza.store.tables.runs import Part, Progress
from bozza.store.values import Match, PaperStatus, Step
from bozza.tools.tool import Effect, Tool

log = logging.getLogger(__name__)

ACTOR = "workflow"
TAINTED = "signature_not_intact"

# Runs inside the transaction that makes a proposal, so that what follows from it is never lost or doubled.
OnProposal = Callable[[Session, ProposalRow, PaperRow], None]


class Steps:
    """What a worker does to a file at each stage of the workflow.

    Each step works outside any transaction, then stores all its results in one.
    """

    def __init__(
        self,
        store: Store,
        runs: Runs,
        reader: Reader,
        verifier: Verifier,
        identifier: Identifier,
        memory: Memory,
        listeners: Sequence[OnProposal] = (),
    ) -> None:
        self._store = store
        self._runs = runs
        self._reader = reader
        self._verifier = verifier
        self._identifier = identifier
        self._memory = memory
        self._listeners = listeners

    def tools(self) -> list[Tool[Claim, Progress]]:
        """The last hands the papers to a person, so its result is pending."""
        automatic = zip(Step, (self._read, self._classify, self._extract, self._identify), strict=False)
        ask = self._propose
        return [
            *(Tool(step, work.__doc__ or "", Claim, Effect.DRAFT, work) for step, work in automatic),
            Tool(Step.PROPOSE, ask.__doc__ or "", Claim, Effect.LEGAL, ask),
        ]

    def _read(self, run: Claim) -> Progress:
        """Open the original and verify its signatures."""
        with self._store.reading() as session:
            file = found(session, FileRow, run.file_id)
            owner = session.get(ClientRow, file.client_id) if file.client_id else None
            seen = set(session.scalars(select(SourceRow.sha256).filter_by(file_id=file.id)))
        passwords = (*file.arrival.passwords, *filter(None, [owner.person.tax_code if owner else None]))
        if refused := file.arrival.refused:
            sources = [Source(sha256=canonical_hash([file.arrival.name, refused.code]), error=refused)]
        else:
            sources = self._reader.open(self._store.vault.get(file.blob), passwords)
        if reworked := self._reworked(run):
            sources = _holding(sources, reworked, seen)
        verify = cache(self._verifier.verify_bytes)
        rows = [
            stow(self._store.vault, file.id, each, verify(each.signed) if each.signed else None) for each in sources
        ]
        return self._complete(run, Step.READ, rows, sources=tuple(row.id for row in rows))

    def _classify(self, run: Claim) -> Progress:
        """Tell which pages are of which kind."""
        reworked, parts = self._reworked(run), []
        for source_id in run.progress.sources:
            source = fetch(self._store.vault, self._source(source_id), images=False)
            if reworked and reworked.pages and source.member == reworked.member:
                source = source.only(reworked.pages)
            segments = self._reader.classify(source, run.progress.kind)
            parts += [self._part(run.progress, source_id, source, segment) for segment in segments]
        return self._complete(run, Step.CLASSIFY, parts=tuple(parts))

    def _part(self, progress: Progress, source_id: str, source: Source, segment: Segment) -> Part:
        """A person's word on the kind comes first, then the memory of one, then the reader's."""
        part = Part(source_id=source_id, **segment.model_dump())
        if progress.kind:
            return part.model_copy(update={"read_as": progress.parts[0].read_as})
        kind = self._memory.kind_like(source.only(segment.pages), segment.kind)
        if kind in (None, segment.kind):
            return part
        return part.model_copy(update={"kind": kind, "read_as": segment.kind, "remembered": True})

    def _extract(self, run: Claim) -> Progress:
        """Read each paper's fields."""
        papers = []
        for source_id in dict.fromkeys(part.source_id for part in run.progress.parts):
            row = self._source(source_id)
            source = fetch(self._store.vault, row, images=True)
            for part in (part for part in run.progress.parts if part.source_id == source_id):
                readings = self._reader.extract(source, Segment(**part.model_dump(include=set(Segment.model_fields))))
                papers += [self._paper(row, part, reading) for reading in readings]
        if run.progress.reworked:
            with self._store.reading() as session:
                papers = _without_siblings(session, run, papers)
                _keep_questions(session, run.progress.reworked, papers)
        for error in (paper.reading.error for paper in papers if paper.reading.machine_failed):
            log.error("reading_failed", extra={"details": {"file": run.file_id, "code": error and error.code}})
        return self._complete(run, Step.EXTRACT, papers, papers=tuple(paper.id for paper in papers))

    def _identify(self, run: Claim) -> Progress:
        """Find whose papers they are."""
        with self._store.reading() as session:
            file = found(session, FileRow, run.file_id)
            matches = {
                paper_id: self._identifier.match(session, self._confirmed(session, paper_id), file)
                for paper_id in run.progress.papers
            }
        return self._complete(run, Step.IDENTIFY, matches=matches)

    def _propose(self, run: Claim) -> Progress:
        """Ask a person to file each paper."""
        with self._runs.completing(run, Step.PROPOSE, run.progress) as session:
            lock_files(session, [run.file_id])
            matches, proposals = run.progress.matches, []
            if run.progress.reworked and run.progress.reworked not in matches:
                earlier = found(session, PaperRow, run.progress.reworked)
                if not _gives_way(session, earlier, matches):
                    earlier.reading = earlier.reading.model_copy(update={"edition": EDITION})
                    return run.progress
                set_aside(session, earlier, PaperStatus.SUPERSEDED)
            file = found(session, FileRow, run.file_id)
            for paper_id, match in matches.items():
                paper = found(session, PaperRow, paper_id)
                if paper.status in (*DECIDED, PaperStatus.SUPERSEDED):
                    continue
                paper.reading = self._confirmed(session, paper_id)
                if _is_outdated(session, match, file):
                    match = self._identifier.match(session, paper.reading, file)
                kept = set[str]()
                if run.progress.reworked:
                    earlier = found(session, PaperRow, run.progress.reworked)
                    retyped = run.progress.kind is not None and len(matches) == 1
                    match, kept = self._identifier.respecting(session, earlier, paper, match, retyped=retyped)
                proposals.append(proposal := propose(session, paper, match, ACTOR))
                proposal.corrected = sorted({*proposal.corrected, *kept})
                session.flush()
                for listener in self._listeners:
                    listener(session, proposal, paper)
            self._store.audit.record(session, ACTOR, "filing_proposed", proposals=[each.id for each in proposals])
        return run.progress

    def _complete(self, run: Claim, step: Step, rows: Sequence[Row] = (), **results: object) -> Progress:
        progress = run.progress.model_copy(update=results)
        with self._runs.completing(run, step, progress) as session:
            session.add_all(rows)
        return progress

    def _confirmed(self, session: Session, paper_id: str) -> Reading:
        """The client list settles a doubt about digits, not one about the paper as a whole."""
        reading = found(session, PaperRow, paper_id).reading
        return (
            reading if {TAINTED, REMEMBERED} & set(reading.warnings) else self._identifier.confirmed(session, reading)
        )

    def _source(self, source_id: str) -> SourceRow:
        with self._store.one_query() as session:
            return found(session, SourceRow, source_id)

    def _reworked(self, run: Claim) -> Reading | None:
        if run.progress.reworked is None:
            return None
        with self._store.one_query() as session:
            return found(session, PaperRow, run.progress.reworked).reading

    def _paper(self, source: SourceRow, part: Part, reading: Reading) -> PaperRow:
        if part.remembered:
            # It is that kind even if its reader finds nothing on it; a person then types the values.
            kind = part.kind if reading.kind == UNKNOWN_KIND else reading.kind
            reading = reading.model_copy(update={"kind": kind}).doubted(REMEMBERED)
        reading = reading.model_copy(update={"edition": EDITION})
        values = [reading.kind, reading.member, reading.pages, {n: f.value for n, f in reading.fields.items()}]
        return PaperRow(
            id=new_id("pa"),
            file_id=source.file_id,
            source_id=source.id,
            kind=reading.kind,
            read_as=part.read_as,
            reading=reading.under_suspicion(TAINTED) if source.signature and source.signature.tainted else reading,
            fingerprint=self._store.keys.digest("paper", canonical_json(values)),
        )


def _is_outdated(session: Session, match: Match, file: FileRow) -> bool:
    """Since it was made, the file was handed in for someone, or its client was erased."""
    if file.client_id:
        return file.client_id != match.client_id
    return match.client_id is not None and session.get(ClientRow, match.client_id) is None


def _holding(sources: list[Source], paper: Reading, seen: set[str]) -> list[Source]:
    """The source that a paper came from, and any that the file did not give before, as when it was locked."""
    return [source for source in sources if source.member == paper.member or source.sha256 not in seen] or sources


def _keep_questions(session: Session, earlier_id: str, papers: list[PaperRow]) -> None:
    earlier = found(session, PaperRow, earlier_id)
    heirs = [each for each in papers if (each.reading.member, each.kind) == (earlier.reading.member, earlier.kind)]
    if len(heirs) == 1:
        sha256 = found(session, SourceRow, earlier.source_id).sha256
        heirs[0].reading = with_same_questions(heirs[0].reading, earlier.reading, sha256)


def _gives_way(session: Session, earlier: PaperRow, new: Iterable[str]) -> bool:
    """A paper that was filed unread gives way to a reading of it; any other decision stands."""
    if earlier.status == PaperStatus.FILED and gave_nothing(earlier.reading):
        return any(not gave_nothing(found(session, PaperRow, paper).reading) for paper in new)
    return earlier.status not in (*DECIDED, PaperStatus.SUPERSEDED)


def _without_siblings(session: Session, run: Claim, papers: list[PaperRow]) -> list[PaperRow]:
    """Reading one invoice of a file again finds its neighbours too, and they have proposals of their own."""
    siblings = select(PaperRow.fingerprint).where(
        PaperRow.file_id == run.file_id,
        PaperRow.id != run.progress.reworked,
        PaperRow.status.not_in((PaperStatus.SUPERSEDED, PaperStatus.EXTRACTED)),
    )
    known = set(session.scalars(siblings))
    return [paper for paper in papers if paper.fingerprint not in known]
