"""Listing proposed actions, and handing a grant to whoever acts on it. The assistant never loads this module."""

from pathlib import Path
from typing import NamedTuple

from sqlalchemy import func, select

from bozza.approval.approvals import Approvals
from bozza.approval.execution import ByHand, SignOff, approved_terms, execute
from bozza.approval.grant import Terms
from bozza.connectors.portal.dispatch import dispatch
from bozza.core.errors import BozzaError
from bozza.drafts.actions import OPEN, RECORD_ONLY, Action, ActionStatus
from bozza.drafts.office import Office
from bozza.drafts.provider import DraftProvider
from bozza.store.store import Store
from bozza.store.tables.approvals import ActionRow
from bozza.store.tables.returns import ReturnRow

PAGE_SIZE = 50


class Decided(NamedTuple):
    """An action, with who approved it and when."""

    action: Action
    terms: Terms | None


def decided(store: Store, action: Action) -> Decided:
    return Decided(action, approved_terms(store, action))


def listed_actions(store: Store, page: int, *, closed: bool) -> tuple[int, list[tuple[Action, str, int]]]:
    """How many wait, or are closed, and one page of them with their client and year. Unknown outcomes come first."""
    which = ActionRow.status.not_in(OPEN) if closed else ActionRow.status.in_(OPEN)
    query = select(ActionRow, ReturnRow.client_id, ReturnRow.year).outerjoin(ReturnRow).where(which)
    query = query.order_by(ActionRow.status != ActionStatus.UNCERTAIN, ActionRow.created_at.desc())
    with store.reading() as session:
        total = session.scalar(select(func.count(ActionRow.id)).where(which)) or 0
        rows = session.execute(query.limit(PAGE_SIZE).offset(page * PAGE_SIZE)).all()
        return total, [(Action.of(row), client_id, year) for row, client_id, year in rows]


def carry_out(office: Office, home: Path, action: Action, grant_id: str, provider: DraftProvider | None) -> str | None:
    """Returns the code of what kept the portal's window from finishing. This process never sends anything itself."""
    try:
        if action.kind in RECORD_ONLY:
            execute(office.store, office.reviews, grant_id, SignOff(provider))
        elif provider is None:
            execute(office.store, office.reviews, grant_id, ByHand())
        elif trouble := dispatch(home, grant_id).trouble:
            return trouble.code
    except BozzaError:
        Approvals(office.store, office.reviews).void(grant_id)
        raise
    return None
