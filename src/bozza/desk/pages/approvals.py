"""Proposed actions, and the only place where one is approved."""

import re

from fastapi import APIRouter, Response

from bozza.app.approving import PAGE_SIZE, carry_out, decided, listed_actions
from bozza.approval.credentials import Credentials
from bozza.approval.refusals import Refusal
from bozza.core.errors import BozzaError
from bozza.desk.access import SignedIn
from bozza.desk.pages import reviews
from bozza.desk.signing import signature
from bozza.desk.visit import Visit, go
from bozza.drafts.action_kinds import ActionKind
from bozza.drafts.actions import Action
from bozza.i18n import tr

router = APIRouter()
router.include_router(reviews.router)


@router.get("/approvals")
def action_list(v: SignedIn) -> Response:
    """What waits, with unknown outcomes first; or with `show=closed`, the rest."""
    closed, page = v.asked("show") == "closed", v.number("page")
    total, actions = listed_actions(v.desk.office, page, closed=closed)
    clients = v.desk.directory.entries()
    listed = [(action, clients.get(client_id), year) for action, client_id, year in actions]
    return v.page("approvals/list", listed=listed, closed=closed, total=total, page=page, size=PAGE_SIZE)


@router.get("/approvals/{action_id}")
def action_page(v: SignedIn, action_id: str) -> Response:
    action = v.desk.actions.get(action_id)
    return _back_to(action) if action.review_id else _page_of(v, action)


@router.post("/approvals/{action_id}/approve")
def approve(v: SignedIn, action_id: str) -> Response:
    return _approve(v, _acting_on(v, action_id), v.text("seen"))


@router.post("/reviews/{review_id}/sign-off")
def sign_off(v: SignedIn, review_id: str) -> Response:
    """What a package is approved for when nothing else was proposed. The address itself says what was seen."""
    v.again = lambda: reviews.review_page(v, review_id)
    review = v.desk.office.reviews.get(review_id)
    if reviews.is_declined(reviews.current_actions(v, review)):
        raise Refusal("action_closed")
    action = v.desk.actions.propose(ActionKind.SIGN_OFF, review, v.operator)
    return _approve(v, action, action.sha256)


@router.post("/approvals/{action_id}/decline")
def decline(v: SignedIn, action_id: str) -> Response:
    action = _acting_on(v, action_id)
    v.desk.approvals.decline(action_id, v.operator)
    return _back_to(action)


@router.post("/approvals/{action_id}/reconcile")
def record_outcome(v: SignedIn, action_id: str) -> Response:
    action, found, reference = _acting_on(v, action_id), v.text("happened"), v.text("reference")
    if found not in ("yes", "no"):
        raise BozzaError("no_outcome", tr("Say whether it was done or not."), "happened")
    if reference and found == "no":
        raise BozzaError(
            "protocol_without_effect", tr("If there is a protocol number, it was done. Check again."), "reference"
        )
    if not re.fullmatch(r"[\w ./-]{0,60}", reference):
        raise BozzaError(
            "bad_protocol",
            tr("Copy the protocol number as it is on the receipt: digits, letters and dashes."),
            "reference",
        )
    happened, seen = found == "yes", v.secret("seen")
    v.desk.approvals.record_outcome(action_id, v.operator, happened=happened, reference=reference or None, seen=seen)
    return _back_to(action)


def _approve(v: Visit, action: Action, seen: str) -> Response:
    approvals, provider = v.desk.approvals, v.desk.provider_of(action)
    ticket, answer = signature(v, lambda: approvals.challenge(action.id, seen, v.operator, v.origin, provider))
    grant_id = approvals.approve(action.id, v.operator, ticket, answer, provider)
    trouble = carry_out(v.desk.office, v.desk.home, action, grant_id, provider)
    return _back_to(action, why=trouble, of=trouble and action.id)


def _acting_on(v: Visit, action_id: str) -> Action:
    v.again = lambda: _page_of(v, v.desk.actions.get(action_id))
    return v.desk.actions.get(action_id)


def _page_of(v: Visit, action: Action) -> Response:
    if action.review_id:
        return reviews.review_page(v, action.review_id)
    return v.page(
        "approvals/map", it=decided(v.desk.office, action), method=Credentials(v.desk.store).method(v.operator)
    )


def _back_to(action: Action, **parameters: str | None) -> Response:
    return go(
        f"/reviews/{action.review_id}" if action.review_id else f"/approvals/{action.id}", action.id, **parameters
    )
