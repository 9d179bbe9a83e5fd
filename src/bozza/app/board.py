"""Where each client's return stands, from the summaries that returns keep."""

from datetime import date
from enum import StrEnum
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, and_, exists, func, select

from bozza.app.directory import Listing
from bozza.drafts.actions import ActionKind, ActionStatus
from bozza.store.store import Store
from bozza.store.tables.approvals import ActionRow
from bozza.store.tables.clients import ClientRow
from bozza.store.tables.papers import PaperRow
from bozza.store.tables.returns import MutationRow, ReturnRow
from bozza.store.values import PaperStatus

# Up to this many clients, asking for them by id is quicker than reading everyone.
_FEW = 1000


class State(StrEnum):
    NOT_STARTED = "not_started"
    MISSING = "missing"
    QUESTIONS = "questions"
    TO_CHECK = "to_check"
    READY = "ready"
    TO_APPROVE = "to_approve"
    UNCERTAIN = "uncertain"
    SIGNED_OFF = "signed_off"
    SENT = "sent"


class BoardRow(NamedTuple):
    client: Listing
    state: State
    papers: int
    delegation_until: date | None
    return_id: str | None
    outcome: int | None
    provisional: bool | None
    questions: int | None
    missing: int | None

    @property
    def delegated(self) -> bool:
        return self.delegation_until is not None and self.delegation_until >= date.today()


def board(store: Store, clients: list[Listing], year: int) -> list[BoardRow]:
    summaries = select(
        ClientRow.id,
        ClientRow.delegation_until,
        ReturnRow.id,
        ReturnRow.outcome,
        ReturnRow.provisional,
        ReturnRow.open_questions,
        ReturnRow.missing_papers,
    ).outerjoin(ReturnRow, and_(ReturnRow.client_id == ClientRow.id, ReturnRow.year == year))
    undecided = select(PaperRow.client_id, func.count()).filter_by(status=PaperStatus.PROPOSED).group_by("client_id")
    few = [ClientRow.id.in_([client.id for client in clients])] if len(clients) <= _FEW else []
    with store.reading() as session:
        # Without the ORM's bookkeeping, which for thousands of rows costs more than the queries.
        connection = session.connection()
        rows = {row[0]: row for row in connection.execute(summaries.where(*few)).all()}
        papers = {client_id: count for client_id, count in connection.execute(undecided).all() if client_id}
        acted = _acted(connection, [ActionRow.return_id.in_([r[2] for r in rows.values() if r[2]])] if few else [])
    lines = []
    for client in (client for client in clients if client.id in rows):
        _, until, return_id, outcome, provisional, questions, missing = rows[client.id]
        waiting = papers.get(client.id, 0)
        state = acted.get(return_id) or _drafting(return_id, waiting, questions, missing, provisional)
        lines.append(BoardRow(client, state, waiting, until, return_id, outcome, provisional, questions, missing))
    return lines


def _drafting(return_id: str | None, papers: int, questions: int, missing: int, provisional: bool) -> State:
    if return_id is None:
        return State.TO_CHECK if papers else State.NOT_STARTED
    if questions or missing:
        return State.MISSING if missing else State.QUESTIONS
    return State.TO_CHECK if papers or provisional else State.READY


def _acted(connection: Connection, among: list[ColumnElement[bool]]) -> dict[str | None, State]:
    """A sign-off or a proposal stops counting once the draft is edited. A return that was sent stays sent."""
    edited = exists().where(MutationRow.return_id == ActionRow.return_id, MutationRow.created_at > ActionRow.created_at)
    query = select(ActionRow.return_id, ActionRow.kind, ActionRow.status, edited).order_by(ActionRow.created_at)
    query = query.where(ActionRow.return_id.is_not(None), *among)
    states: dict[str | None, State] = {}
    uncertain = {}
    for return_id, kind, status, outdated in connection.execute(query).all():
        if status == ActionStatus.UNCERTAIN:
            uncertain[return_id] = State.UNCERTAIN
        elif status == ActionStatus.DONE and kind in (ActionKind.SUBMIT_RETURN, ActionKind.AMEND_RETURN):
            states[return_id] = State.SENT
        elif status == ActionStatus.DONE and kind == ActionKind.CANCEL_RETURN:
            states.pop(return_id, None)
        elif outdated or states.get(return_id) is State.SENT:
            continue
        elif status == ActionStatus.PROPOSED:
            states[return_id] = State.TO_APPROVE
        elif status == ActionStatus.DONE and kind == ActionKind.SIGN_OFF:
            states[return_id] = State.SIGNED_OFF
    return states | uncertain
