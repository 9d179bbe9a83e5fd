"""Remembering people's decisions: to recall them, and so that a correction need not be made twice."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import date

from sqlalchemy import delete, select, update
from sqlalchemy.orm import Session

from bozza.core.model import Value
from bozza.core.reading import UNKNOWN_KIND
from bozza.documents.source import Source
from bozza.i18n import Text
from bozza.intake.clients import clue_keys, plain_words
from bozza.intake.embedding import Embedder
from bozza.intake.kinds import Kinds
from bozza.intake.sources import fetch
from bozza.intake.summaries import summarise
from bozza.store.store import Store, changed, found
from bozza.store.tables.clients import ClientRow
from bozza.store.tables.memories import CueRow, MemoryRow
from bozza.store.tables.papers import FileRow, PaperRow, ProposalRow, SourceRow
from bozza.store.values import ProposalStatus
from bozza.store.vectors import nearest, pack

# Chance alone gives unrelated texts a cosine of up to about this.
_RELATED = 0.15
# Fewer different words than this say too little about a layout.
_FEWEST_WORDS = 8
_PRECEDENTS = 10
_AT_ONCE = 50
_NO_WORDING = {"wording": None, "read_as": None}


class Recollection(Value):
    """A past decision that resembles what was asked, and how closely."""

    paper_id: str
    client_id: str | None
    kind: str
    decision: str
    summary: Text
    decided_on: date
    score: float


class Memory:
    """Stores people's decisions, and suggests a kind or a client from them."""

    def __init__(self, store: Store, kinds: Kinds, embedder: Embedder) -> None:
        self._store = store
        self._kinds = kinds
        self._embedder = embedder

    def remember(self, session: Session, proposal: ProposalRow, paper: PaperRow) -> None:
        """In the decision's transaction. Only an acceptance teaches: until then a correction may be wrong."""
        summary = summarise(self._kinds, proposal, paper)
        memory = MemoryRow(
            proposal_id=proposal.id,
            client_id=paper.client_id,
            kind=paper.kind,
            summary=summary,
            embedder=self._embedder.name,
            embedding=self._embedded(summary),
        )
        session.add(memory)
        if proposal.status != ProposalStatus.ACCEPTED:
            return
        if paper.read_as and (wording := self._wording_of(session, paper)):
            memory.read_as, memory.wording = paper.read_as, pack(wording)
        session.flush()
        # A phone may send anyone's papers, so it is remembered only where a person chose, or it is the client's own.
        theirs = any(
            each.client_id == paper.client_id and "sender" in each.reasons for each in proposal.match.candidates
        )
        sender = found(session, FileRow, paper.file_id).arrival.sender
        keys = clue_keys(self._kinds, paper.reading, sender if theirs or "client" in proposal.corrected else None)
        session.add_all(CueRow(digest=self._digest(key), proposal_id=proposal.id) for key in keys)

    def catch_up(self) -> int:
        """Embed again what another embedder did. Returns how many; call it until none are left."""
        query = select(MemoryRow, PaperRow).select_from(MemoryRow).join(ProposalRow).join(PaperRow)
        with self._store.reading() as session:
            stale = session.execute(query.where(MemoryRow.embedder != self._embedder.name).limit(_AT_ONCE)).all()
            wordings = [self._wording_of(session, paper) if memory.read_as else None for memory, paper in stale]
        for (memory, _), wording in zip(stale, wordings, strict=True):
            renewed = update(MemoryRow).filter_by(proposal_id=memory.proposal_id)
            renewed = renewed.values(embedder=self._embedder.name, embedding=self._embedded(memory.summary))
            with self._store.writing_rows() as session:
                changed(session, renewed.values({"wording": pack(wording)} if wording else _NO_WORDING))
        return len(stale)

    def recall(self, query: str, client_id: str | None = None, limit: int = 5) -> list[Recollection]:
        """The decisions whose summaries are closest to `query`, best first."""
        among = select(MemoryRow.proposal_id).filter_by(embedder=self._embedder.name)
        if client_id:
            among = among.filter_by(client_id=client_id)
        with self._store.reading() as session:
            closest = nearest(session, among, MemoryRow.embedding, self._embedder.embed(query), limit)
            return [_recollection(session, proposal_id, score) for proposal_id, score in closest if score > _RELATED]

    def kind_like(self, source: Source, read_as: str) -> str | None:
        """The kind under which a person last filed a like paper that the reader also took for `read_as`."""
        among = select(MemoryRow.proposal_id).filter_by(read_as=read_as, embedder=self._embedder.name)
        with self._store.one_query() as session:
            any_precedent = session.scalar(among.limit(1)) is not None
        if not any_precedent or not (wording := self._wording(source)):
            return None
        with self._store.reading() as session:
            closest = nearest(session, among, MemoryRow.wording, wording, _PRECEDENTS)
            alike = MemoryRow.proposal_id.in_([key for key, score in closest if score >= self._embedder.alike])
            kind = session.scalar(select(MemoryRow.kind).where(alike).order_by(MemoryRow.created_at.desc()).limit(1))
        # Another release may have known other kinds.
        return kind if kind == UNKNOWN_KIND or kind in self._kinds.by_name else None

    def clients_for(self, session: Session, keys: Iterable[str]) -> dict[str, set[str]]:
        """For each of these keys, the client under whom a paper that had it was last filed."""
        by_digest = {self._digest(key): key for key in keys}
        query = select(CueRow.digest, MemoryRow.client_id).join(MemoryRow).where(CueRow.digest.in_(by_digest))
        latest = {digest: client for digest, client in session.execute(query.order_by(MemoryRow.created_at)) if client}
        hits: dict[str, set[str]] = defaultdict(set)
        for digest, client_id in latest.items():
            hits[client_id].add(by_digest[digest])
        return hits

    def _embedded(self, summary: Text) -> bytes:
        return pack(self._embedder.embed(f"{summary.it} {summary.en}"))

    def _wording_of(self, session: Session, paper: PaperRow) -> list[float] | None:
        source = fetch(self._store.vault, found(session, SourceRow, paper.source_id), images=False)
        client = found(session, ClientRow, paper.client_id or "").person
        names = f"{client.name} {paper.reading.value('name') or ''}"
        return self._wording(source.only(paper.reading.pages), without=names)

    def _wording(self, source: Source, without: str = "") -> list[float] | None:
        """From the first page or the tables' first rows. Words with a digit are values, and may be identifiers."""
        printed = [word.text for page in source.pages[:1] for word in page.words]
        printed += [word for table in source.tables for row in table.rows[:3] for cell in row for word in cell.split()]
        text = " ".join(word for word in printed if not any(sign.isdigit() or sign == "@" for sign in word))
        words = set(plain_words(text)) - set(plain_words(without))
        return self._embedder.embed(" ".join(sorted(words))) if len(words) >= _FEWEST_WORDS else None

    def _digest(self, key: str) -> str:
        return self._store.keys.digest("cue", key)[:32]


def forget(session: Session, proposal_id: str) -> None:
    changed(session, delete(MemoryRow).filter_by(proposal_id=proposal_id))


def _recollection(session: Session, proposal_id: str, score: float) -> Recollection:
    memory, proposal = found(session, MemoryRow, proposal_id), found(session, ProposalRow, proposal_id)
    return Recollection(
        paper_id=proposal.paper_id,
        client_id=memory.client_id,
        kind=memory.kind,
        decision=proposal.status,
        summary=memory.summary,
        decided_on=memory.created_at.date(),
        score=round(score, 3),
    )
