"""The proposals that wait for a person."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import ColumnElement, func, select, tuple_
from sqlalchemy.orm import Session

from bozza.app.corrections import field_text
from bozza.app.paper_copies import Repeat, repeats
from bozza.core.errors import BozzaError
from bozza.core.reading import Reading
from bozza.drafts.actions import WAITING
from bozza.drafts.office import Office
from bozza.i18n import Language, tr
from bozza.intake.clients import Clients, clue_keys
from bozza.intake.kinds import Kinds
from bozza.intake.papers import PaperRecord, records
from bozza.intake.proposals import queue_rework
from bozza.signatures.verdict import Verification
from bozza.store.locks import lock_papers
from bozza.store.store import Store, found
from bozza.store.tables.papers import PAPER_IN_USE, FileRow, PaperRow, ProposalRow
from bozza.store.tables.runs import RunRow
from bozza.store.values import IN_USE, UNFINISHED, PaperStatus, ProposalStatus, RunStatus, Step

PAGE_SIZE = 50

_KEYS_AT_ONCE = 5000
_PENDING = ProposalRow.status == ProposalStatus.PENDING
_REJECTED = ProposalRow.status == ProposalStatus.REJECTED
_OLDEST_FIRST = (ProposalRow.created_at, ProposalRow.id)
_WAITING = select(
    *(select(func.count()).where(each).scalar_subquery() for each in (_PENDING, RunRow.status.in_(UNFINISHED), WAITING))
)


class Waiting(NamedTuple):
    """How much waits, for the desk's counters."""

    papers: int
    reading: int
    actions: int


class Item(NamedTuple):
    """A proposal with what a reviewer needs to know about it."""

    proposal: ProposalRow
    record: PaperRecord
    repeat: Repeat | None = None

    @property
    def pending(self) -> bool:
        return self.proposal.status == ProposalStatus.PENDING

    @property
    def doubts(self) -> int:
        reading = self.record.paper.reading
        return sum(not field.sure for fields in (reading.fields, *reading.items) for field in fields.values())

    @property
    def concerns(self) -> tuple[str, ...]:
        """Once a person has chosen the client, the only one left is that the paper names someone else."""
        chosen = "client" in self.proposal.corrected
        return tuple(
            each for each in self.proposal.match.concerns if self.pending and (each == "holder_differs" or not chosen)
        )

    @property
    def signature(self) -> Verification | None:
        """None for a file that is simply not signed."""
        check = self.record.source.signature
        return check if check and (check.signatures or check.error) else None

    @property
    def clear(self) -> bool:
        """Nothing about it asks for a look."""
        paper, signature = self.record.paper, self.signature
        flagged = self.doubts or self.concerns or paper.reading.warnings or paper.reading.error
        signed_badly = signature and signature.needs_attention
        return bool(paper.client_id and paper.reading.fields) and not (
            flagged or signed_badly or self.repeat == "two_clients"
        )

    def gist(self, kinds: Kinds, language: Language) -> tuple[str, str]:
        """The date or year, and the amount, by which a person tells one paper from the next."""
        reading = self.record.paper.reading
        specs, filled = kinds.specs(reading.kind), reading.fields
        amounts = [name for name, spec in specs.items() if name in filled and spec.type == "money"]

        def first(*names: str) -> str:
            shown = (field_text(filled[name].value, specs.get(name), language) for name in names if name in filled)
            return next(shown, "")

        return first("date", "tax_year", "period_end", "date_of_issue"), first("total", *amounts)


def waiting(store: Store) -> Waiting:
    with store.one_query() as session:
        return Waiting(*session.execute(_WAITING).one())


def count(store: Store, whose: str) -> int:
    """`whose` is a client's id, `none`, or empty for all."""
    with store.one_query() as session:
        return session.scalar(select(func.count()).where(_PENDING, *_of(whose))) or 0


def pending(store: Store, whose: str, page: int) -> list[Item]:
    """One page, oldest first."""
    query = select(ProposalRow.paper_id).where(_PENDING, *_of(whose)).order_by(*_OLDEST_FIRST)
    with store.reading() as session:
        ids = session.scalars(query.offset(page * PAGE_SIZE).limit(PAGE_SIZE)).all()
        return _items(session, PaperRow.id.in_(ids))


def rejected(store: Store, page: int) -> list[Item]:
    """One page, the latest first."""
    query = select(ProposalRow.paper_id).where(_REJECTED).order_by(ProposalRow.decided_at.desc())
    with store.reading() as session:
        ids = list(session.scalars(query.offset(page * PAGE_SIZE).limit(PAGE_SIZE)))
        return sorted(_items(session, PaperRow.id.in_(ids)), key=lambda each: ids.index(each.record.paper.id))


def count_rejected(store: Store) -> int:
    with store.one_query() as session:
        return session.scalar(select(func.count()).where(_REJECTED)) or 0


def rejected_in(store: Store, file_id: str) -> list[Item]:
    with store.reading() as session:
        return _items(session, PaperRow.file_id == file_id, PaperRow.status == PaperStatus.REJECTED)


def names_someone_else(office: Office, reading: Reading, client_id: str) -> bool:
    with office.store.reading() as session:
        return office.clients.is_contradicted(session, office.kinds, reading, client_id)


def item(store: Store, paper_id: str) -> Item:
    with store.reading() as session:
        for each in _items(session, PaperRow.id == paper_id):
            return each
    raise BozzaError("not_found", tr("There is no such page."))


def by_proposal(store: Store, proposal_ids: Sequence[str]) -> list[Item]:
    """Those that no newer proposal has replaced."""
    papers = select(ProposalRow.paper_id).where(ProposalRow.id.in_(proposal_ids))
    with store.reading() as session:
        return [each for each in _items(session, PaperRow.id.in_(papers)) if each.proposal.id in proposal_ids]


def of_client(store: Store, client_id: str) -> list[Item]:
    """What waits comes first, and what was rejected last."""
    order = (*IN_USE, PaperStatus.REJECTED)
    with store.reading() as session:
        items = _items(session, PaperRow.client_id == client_id, PaperRow.status.in_(order))
    return sorted(items, key=lambda each: order.index(PaperStatus(each.record.paper.status)))


def successors(store: Store, earlier: Item) -> list[Item]:
    """What reading a paper again has put in its place."""
    paper, since = earlier.record.paper, earlier.proposal.decided_at or earlier.proposal.created_at
    if paper.status != PaperStatus.SUPERSEDED:
        return []
    with store.reading() as session:
        return _items(session, PaperRow.file_id == paper.file_id, PaperRow.created_at > since, PAPER_IN_USE)


def _items(session: Session, *conditions: ColumnElement[bool]) -> list[Item]:
    """Papers with their latest proposals, oldest first."""
    papers = {record.paper.id: record for record in records(session, *conditions)}
    query = select(ProposalRow).where(ProposalRow.paper_id.in_(papers)).order_by(*_OLDEST_FIRST)
    latest = {proposal.paper_id: proposal for proposal in session.scalars(query)}
    proposals = sorted(latest.values(), key=lambda proposal: (proposal.created_at, proposal.id))
    repeated = repeats(session, list(papers.values()))
    return [Item(each, papers[each.paper_id], repeated.get(each.paper_id)) for each in proposals]


def neighbours(store: Store, proposal: ProposalRow, whose: str) -> tuple[str | None, str | None]:
    """The waiting papers before and after this one. After the last comes the first."""
    others = select(ProposalRow.paper_id).where(_PENDING, ProposalRow.id != proposal.id, *_of(whose)).limit(1)
    place, here = tuple_(*_OLDEST_FIRST), (proposal.created_at, proposal.id)
    with store.reading() as session:
        before = session.scalar(others.where(place < here).order_by(*(column.desc() for column in _OLDEST_FIRST)))
        others = others.order_by(*_OLDEST_FIRST)
        return before, session.scalar(others.where(place > here)) or session.scalar(others)


def arrived_at(store: Store, file_id: str) -> datetime:
    with store.reading() as session:
        return found(session, FileRow, file_id).created_at


def given_up(store: Store) -> list[tuple[RunRow, FileRow]]:
    query = select(RunRow, FileRow).join(FileRow).where(RunRow.status == RunStatus.GAVE_UP)
    with store.one_query() as session:
        return [(run, file) for run, file in session.execute(query.order_by(RunRow.created_at).limit(PAGE_SIZE))]


def match_again(store: Store, clients: Clients, kinds: Kinds) -> None:
    """After a change to the client list, identify anew the papers without a client that now point to one."""
    query = select(PaperRow.id, PaperRow.reading, ProposalRow.match, FileRow.arrival).select_from(PaperRow)
    owners: dict[str, set[str]] = defaultdict(set)
    with store.reading() as session:
        rows = session.execute(query.join(ProposalRow).join(FileRow).where(_PENDING, *_of("none"))).all()
        clues = {row.id: clue_keys(kinds, row.reading, row.arrival.sender) for row in rows}
        keys = list({key for each in clues.values() for key in each})
        for start in range(0, len(keys), _KEYS_AT_ONCE):
            for client_id, matched in clients.matching(session, keys[start : start + _KEYS_AT_ONCE]).items():
                for key in matched:
                    owners[key].add(client_id)
    for row in rows:
        considered = {each.client_id for each in row.match.candidates if each.reasons != ("name",)}
        if any(owners[key] - considered for key in clues[row.id]):
            with store.writing_rows() as session:
                lock_papers(session, [row.id])
                if (paper := session.get(PaperRow, row.id)) and paper.client_id is None:
                    queue_rework(session, paper, Step.IDENTIFY)


def _of(whose: str) -> list[ColumnElement[bool]]:
    papers = select(PaperRow.id).filter_by(status=PaperStatus.PROPOSED, client_id=None if whose == "none" else whose)
    return [ProposalRow.paper_id.in_(papers)] if whose else []
