"""Handing a grant to whoever acts on it, and what is known of an action afterwards."""

from typing import NamedTuple

from bozza.approval.execution import ByHand, SignOff, approved_terms, execute
from bozza.approval.grant import Terms
from bozza.connectors.portal.dispatch import dispatch
from bozza.core.errors import BozzaError
from bozza.desk.desk import Desk
from bozza.drafts.actions import RECORD_ONLY, Action
from bozza.drafts.provider import DraftProvider


class Decided(NamedTuple):
    """`terms` say who approved it and when."""

    action: Action
    terms: Terms | None


def decided(desk: Desk, action: Action) -> Decided:
    return Decided(action, approved_terms(desk.store, action))


def provider_of(desk: Desk, action: Action) -> DraftProvider | None:
    if action.review_id is None:
        return None
    return desk.provider(desk.office.reviews.get(action.review_id).snapshot.draft.provider)


def carry_out(desk: Desk, action: Action, grant_id: str, provider: DraftProvider | None) -> str | None:
    """Returns the code of what kept the portal's window from finishing. The desk itself never sends anything."""
    try:
        if action.kind in RECORD_ONLY:
            execute(desk.store, desk.office.reviews, grant_id, SignOff(provider))
        elif provider is None:
            execute(desk.store, desk.office.reviews, grant_id, ByHand())
        elif trouble := dispatch(desk.home, grant_id).trouble:
            return trouble.code
    except BozzaError:
        desk.approvals.void(grant_id)
        raise
    return None
