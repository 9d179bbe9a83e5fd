"""A frozen package. Its address opens nothing without a sign-in, and approves nothing without a signature."""

from datetime import date

from fastapi import APIRouter, Response

from bozza.app import proposal_queue as queue
from bozza.app.approving import decided, described, possible
from bozza.app.board import stage_of
from bozza.approval.credentials import Credentials
from bozza.core.errors import BozzaError
from bozza.desk.access import SignedIn
from bozza.desk.package import package_context, report_page
from bozza.desk.pages.returns import return_page
from bozza.desk.visit import Visit, download, go
from bozza.drafts.action_kinds import DESCRIBED, PAYMENTS, ActionKind, ActionStatus
from bozza.drafts.action_rules import has_error, unpaid_dates
from bozza.drafts.actions import Action
from bozza.drafts.evidence_dossier import export_dossier
from bozza.drafts.interview import progress
from bozza.drafts.lives import life_of
from bozza.drafts.local import LOCAL
from bozza.drafts.reviews import Review
from bozza.i18n import tr
from bozza.rules.dossier import CellValue
from bozza.rules.interview import Section

router = APIRouter()


@router.get("/reviews/{review_id}")
def review_page(v: SignedIn, review_id: str) -> Response:
    reviews, store = v.desk.office.reviews, v.desk.store
    review = reviews.get(review_id)
    actions, unaccepted = _actions_on(v, review), reviews.unaccepted(review)
    current = _is_current(v, review, actions)
    stage = stage_of(v.desk.office, review.return_id, review.snapshot.year)
    life = life_of(store, v.desk.office.returns, review.return_id, practice=review.snapshot.draft.practice)
    owed = v.desk.actions.owed(life, review.snapshot)
    return v.page(
        "approvals/review",
        **package_context(v, review.snapshot, f"/reviews/{review_id}"),
        review=review,
        unfinished=_unfinished(v, review) if current and not life.filing and not _approved(actions) else [],
        current=current,
        stage=stage,
        life=life,
        faulty=has_error(review.snapshot),
        declined=is_declined(actions),
        pending=[queue.item(store, paper_id) for paper_id in unaccepted.papers] if current else [],
        unlike_ours=_unlike_ours(v, review) if current else [],
        here=[decided(v.desk.office, action) for action in actions],
        sign_off=ActionKind.SIGN_OFF,
        kinds=possible(life, owed),
        dues={due: sum(line.amount for line in owed if line.due == due) for due in unpaid_dates(life, owed)},
        described=DESCRIBED,
        paying=PAYMENTS,
        method=Credentials(store).method(v.operator),
    )


def _unfinished(v: Visit, review: Review) -> list[tuple[str, list[Section]]]:
    """Each spouse's sections of the interview that are still open."""
    halves = v.desk.office.returns.view(review.return_id).halves
    return [(half.id, parts) for half in halves if (parts := progress(half).open_sections)]


def _approved(actions: list[Action]) -> bool:
    return any(action.status == ActionStatus.DONE for action in actions)


def current_actions(v: Visit, review: Review) -> list[Action]:
    """Those on this package, provided that it can still be approved."""
    if not _is_current(v, review, actions := _actions_on(v, review)):
        raise BozzaError(
            "package_outdated",
            tr("The return has changed since this version, and nothing was approved. Review the current one."),
        )
    return actions


def is_declined(actions: list[Action]) -> bool:
    """Whether the last word on a package was no. Approving it after all takes a new proposal."""
    return bool(actions) and actions[0].status == ActionStatus.DECLINED


def _actions_on(v: Visit, review: Review) -> list[Action]:
    return [action for action in v.desk.actions.find(return_id=review.return_id) if action.review_id == review.id]


def _is_current(v: Visit, review: Review, actions: list[Action]) -> bool:
    """Only an attempt to approve reads the portal, and so finds that it has changed."""
    return not any(action.outdated for action in actions) and v.desk.office.reviews.seems_current(review)


@router.get("/reviews/{review_id}/report")
def report(v: SignedIn, review_id: str) -> Response:
    return report_page(v, v.desk.office.reviews.get(review_id).snapshot)


@router.post("/reviews/{review_id}/papers")
def accept_papers(v: SignedIn, review_id: str) -> Response:
    v.again = lambda: review_page(v, review_id)
    ticked = {name.removeprefix("proposal."): v.number(name) for name in v.form if name.startswith("proposal.")}
    if not ticked:
        raise BozzaError("no_paper_ticked", tr("Tick the papers to accept first."))
    for proposal_id, version in ticked.items():
        v.desk.decisions.accept(proposal_id, version, v.operator)
    return go(f"/reviews/{review_id}", done="beneath_accepted")


@router.post("/reviews/{review_id}/answers/accept")
def accept_answer(v: SignedIn, review_id: str) -> Response:
    """Whether an answer is accepted is part of a package, so this leads to a new one."""
    v.again = lambda: review_page(v, review_id)
    review = v.desk.office.reviews.get(review_id)
    v.desk.office.returns.accept_answer(review.return_id, v.text("key"), v.secret("seen"), v.operator)
    return go(f"/reviews/{_frozen_again(v, review).id}", done="answer_accepted")


@router.post("/reviews/{review_id}/refresh")
def refresh(v: SignedIn, review_id: str) -> Response:
    v.again = lambda: review_page(v, review_id)
    return go(f"/reviews/{_frozen_again(v, v.desk.office.reviews.get(review_id)).id}")


@router.post("/reviews/{review_id}/actions")
def propose(v: SignedIn, review_id: str) -> Response:
    v.again = lambda: review_page(v, review_id)
    review = v.desk.office.reviews.get(review_id)
    try:
        kind, due = ActionKind(v.text("kind")), date.fromisoformat(v.text("due")) if v.text("due") else None
    except ValueError:
        kind = None
    if kind is None or kind is ActionKind.VERIFY_PORTAL_MAP:
        raise BozzaError("stale_form", tr("The page had expired, and nothing was saved. Reload it and try again."))
    current_actions(v, review)
    details = described(kind, v.text("description"))
    action = v.desk.actions.propose(kind, review, v.operator, details, due=due if kind in PAYMENTS else None)
    return go(f"/reviews/{review_id}", action.id)


@router.post("/reviews/{review_id}/dossier")
def dossier(v: SignedIn, review_id: str) -> Response:
    v.again = lambda: review_page(v, review_id)
    return _dossier(v, v.desk.office.reviews.get(review_id))


@router.post("/returns/{return_id}/dossier")
def current_dossier(v: SignedIn, return_id: str) -> Response:
    v.again = lambda: return_page(v, return_id)
    return _dossier(v, v.desk.office.reviews.freeze(return_id, v.operator))


def _dossier(v: Visit, review: Review) -> Response:
    done = [decided(v.desk.office, each) for each in v.desk.actions.find(ActionStatus.DONE, review.return_id)]
    approvals = [
        {
            "action": it.action.kind.value,
            "review_sha256": it.action.subject,
            "approved_by": it.terms and it.terms.operator,
            "approved_at": it.terms and it.terms.asked_at.isoformat(),
            "protocol": it.action.reference,
        }
        for it in reversed(done)
        if not it.action.practice
    ]
    snapshot = review.snapshot
    content = export_dossier(v.desk.office, review, v.language, approvals, v.operator)
    return download(content, f"{snapshot.form}-{snapshot.year}-{snapshot.taxpayer}.zip")


def _frozen_again(v: Visit, old: Review) -> Review:
    review = v.desk.office.reviews.freeze(old.return_id, v.operator, v.desk.provider(old.snapshot.draft.provider))
    v.desk.actions.carry_over(review)
    return review


def _unlike_ours(v: Visit, review: Review) -> list[tuple[str, CellValue | None, CellValue | None]]:
    """Each cell of the form that the portal's draft has otherwise than the workspace's, with the two values."""
    office, theirs = v.desk.office, review.snapshot.draft.cells
    if review.snapshot.draft.provider == LOCAL:
        return []
    ours = office.returns.view(review.return_id).cells
    cells = office.form.in_order(filter(office.form.on_form, {*theirs, *ours}))
    pairs = ((cell, theirs.get(cell) or None, ours.get(cell) or None) for cell in cells)
    return [(cell, there, here) for cell, there, here in pairs if there != here]
