"""Where each client's return stands, from the summaries that returns keep and from their life cycles."""

from datetime import date
from functools import cache
from itertools import permutations
from typing import Any, NamedTuple

from sqlalchemy import and_, func, select, union

from bozza.app.roll import Listing
from bozza.drafts.lifecycle import Stage
from bozza.drafts.lives import lives
from bozza.drafts.office import Office
from bozza.drafts.view import ReturnView
from bozza.store.tables.clients import ClientRow
from bozza.store.tables.papers import PaperRow
from bozza.store.tables.returns import CoupleRow, ReturnRow
from bozza.store.values import PaperStatus

# Up to this many clients, asking for them by id is quicker than reading everyone.
FEW = 1000
_REFRESHED_AT_ONCE = 20
# Each half of a joint return is made from the papers of both, so it is out of date with the other.
_BESIDE_STALE = [
    select(own).join(ReturnRow, other == ReturnRow.id).join(ClientRow).where(ReturnRow.revision != ClientRow.revision)
    for own, other in permutations((CoupleRow.return_id, CoupleRow.spouse_return_id))
]


class BoardRow(NamedTuple):
    """One client on the board.

    `outcome` is what was sent, or else the draft's; while that is unknown, the income tax alone, as provisional.

    `behind`: papers or answers have changed since the summary that it shows, and a decision rests on that summary.
    """

    client: Listing
    state: Stage
    papers: int
    delegation_until: date | None
    return_id: str | None
    outcome: int | None
    provisional: bool | None
    questions: int | None
    missing: int | None
    facts: frozenset[Stage]
    behind: bool

    @property
    def delegation(self) -> str:
        return delegation_of(self.delegation_until)


def delegation_of(until: date | None) -> str:
    """`valid`, `expired` or `absent`."""
    if until is None:
        return "absent"
    return "valid" if until >= date.today() else "expired"


def stage_of(office: Office, return_id: str, year: int) -> Stage:
    client = office.clients.of_return(return_id)
    return board(office, [Listing.of(client.id, client.person)], year)[0].state


def board(office: Office, clients: list[Listing], year: int, *, afresh: bool = True) -> list[BoardRow]:
    """With `afresh` it works out the first few of the returns that would be behind."""
    summaries = select(
        *(ClientRow.id, ClientRow.delegation_until, ReturnRow.id, ReturnRow.outcome, ReturnRow.main_tax),
        *(ReturnRow.provisional, ReturnRow.open_questions, ReturnRow.missing_papers),
        ReturnRow.revision != ClientRow.revision,
    ).outerjoin(ReturnRow, and_(ReturnRow.client_id == ClientRow.id, ReturnRow.year == year))
    undecided = select(PaperRow.client_id, func.count()).filter_by(status=PaperStatus.PROPOSED).group_by("client_id")
    few = [ClientRow.id.in_([client.id for client in clients])] if len(clients) <= FEW else []
    with office.store.reading() as session:
        # Without the ORM's bookkeeping, which for thousands of rows costs more than the queries.
        connection = session.connection()
        rows = {row[0]: row for row in connection.execute(summaries.where(*few)).all()}
        undecided = undecided.where(PaperRow.client_id.in_(rows)) if few else undecided
        papers = {client_id: count for client_id, count in connection.execute(undecided).all() if client_id}
        return_ids = [row[2] for row in rows.values() if row[2]] if few else select(ReturnRow.id).filter_by(year=year)
        lived = lives(session, return_ids, {})
        beside = union(*(each.where(each.selected_columns[0].in_(return_ids)) for each in _BESIDE_STALE))
        outdated = {row[2] for row in rows.values() if row[-1]}.union(connection.scalars(beside))
        # The worker keeps summaries fresh, but "signed off" or "sent" must not outlast a change even until it does.
        stale = [row[2] for row in rows.values() if row[2] in outdated and (row[2] in lived or len(clients) == 1)]
        views = [office.returns.afresh_in(session, each).view for each in stale[:_REFRESHED_AT_ONCE] if afresh]
        if fresh := {half.id: half for view in views for half in view.halves}:
            lived |= lives(session, fresh, fresh)
    lines, outdated = [], outdated - fresh.keys()
    for client in (client for client in clients if client.id in rows):
        _, until, return_id, *stored, _ = rows[client.id]
        summary: list[Any] = _summary(fresh[return_id]) if return_id in fresh else stored
        outcome, main_tax, provisional, questions, missing = summary
        # A figure that its papers have outdated is not called ready.
        provisional = provisional or return_id in outdated
        waiting = papers.get(client.id, 0)
        state = _drafting(return_id, waiting, questions, missing, provisional)
        figure = main_tax if outcome is None else outcome
        life = lived.get(return_id)
        behind = life is not None and not outdated.isdisjoint((return_id, *(each.partner for each in life.events)))
        if life:
            decided = life.stage(state, outcome)
            state = state if behind and decided is Stage.SIGNED_OFF else decided
            if life.filing:
                figure, provisional = life.figure(outcome), False
        facts = _facts(state, bool(missing), bool(questions), bool(waiting))
        figures = (figure, provisional, questions, missing)
        lines.append(BoardRow(client, state, waiting, until, return_id, *figures, facts, behind))
    return lines


@cache
def _facts(state: Stage, missing: bool, questions: bool, papers: bool) -> frozenset[Stage]:
    """Every filter that finds a client: one who lacks a paper may have open questions too."""
    also = {
        Stage.MISSING: missing,
        Stage.QUESTIONS: questions,
        Stage.TO_CHECK: papers,
        Stage.SENT: state is Stage.CHANGED,
    }
    return frozenset({state, *(stage for stage, holds in also.items() if holds)})


def _summary(view: ReturnView) -> list[Any]:
    results = [view.computation.lines[name].value for name in ("outcome", "irpef_settled")]
    return [*results, not view.final, len(view.questions), len(view.reconciliation.missing)]


def _drafting(return_id: str | None, papers: int, questions: int, missing: int, provisional: bool) -> Stage:
    if return_id is None:
        return Stage.TO_CHECK if papers else Stage.NOT_STARTED
    if questions or missing:
        return Stage.MISSING if missing else Stage.QUESTIONS
    return Stage.TO_CHECK if papers or provisional else Stage.READY
