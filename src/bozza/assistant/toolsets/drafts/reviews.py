"""Where the assistant's work ends: a frozen package, and a link for the person."""

from typing import Literal

from bozza.assistant.capability import Arguments, capability
from bozza.assistant.toolsets.drafts.draft import WhichDraft
from bozza.assistant.views import Code, Id, Sha256, View
from bozza.assistant.workbench import ACTOR, Workbench
from bozza.drafts.actions import Actions
from bozza.drafts.reviews import Review
from bozza.tools.tool import Effect


class WhichReview(Arguments):
    review_id: Id


class ProposedAction(View):
    action_id: Id
    kind: Code
    status: Code


class Package(View):
    """`outdated`: the draft, the papers or the answers have changed since. A person must accept the unaccepted
    papers and answers before they can approve; `actions` shows what was asked of them, and what came of it.
    """

    state: Literal["review_prepared", "outdated"]
    review_id: Id
    declaration_id: Id
    provider: Code
    draft_version: int
    sha256: Sha256
    url: str | None
    synthetic_data: bool
    outcome: int | None
    provisional: bool
    open_questions: int
    unaccepted_documents: int
    unaccepted_answers: int
    actions: list[ProposedAction]
    next: str


@capability(Effect.DRAFT, outside=True)
def prepare_review(bench: Workbench, given: WhichDraft) -> Package:
    """Freeze a draft into a review package, and give the person its `url`. Only they can approve it there."""
    review = bench.office.reviews.freeze(given.declaration_id, ACTOR, bench.provider(given.provider))
    return _package(bench, review, current=True)


@capability(Effect.READ, outside=True)
def get_review(bench: Workbench, given: WhichReview) -> Package:
    """Whether a review package still matches its draft, and what the person has decided."""
    review, current = bench.office.reviews.shown(given.review_id, lambda: bench.portal)
    return _package(bench, review, current=current)


def _package(bench: Workbench, review: Review, *, current: bool) -> Package:
    snapshot, unaccepted = review.snapshot, bench.office.reviews.unaccepted(review)
    actions = Actions(bench.office.store).find(return_id=review.return_id)
    return Package(
        state="review_prepared" if current else "outdated",
        review_id=review.id,
        declaration_id=review.return_id,
        provider=snapshot.draft.provider,
        draft_version=snapshot.draft.version,
        sha256=review.sha256,
        url=bench.review_link(review.id),
        synthetic_data=snapshot.draft.synthetic_data,
        outcome=snapshot.outcome,
        provisional=not snapshot.final,
        open_questions=len(snapshot.questions),
        unaccepted_documents=len(unaccepted.papers),
        unaccepted_answers=len(unaccepted.answers),
        actions=[
            ProposedAction(action_id=action.id, kind=action.kind, status=action.status)
            for action in actions
            if action.review_id == review.id
        ],
        next=_next_step(current=current, synthetic=bench.synthetic),
    )


def _next_step(*, current: bool, synthetic: bool) -> str:
    if not current:
        return "Call prepare_review again."
    if synthetic:
        return "Stop here. A synthetic package cannot be approved."
    return "Give the person the url, which opens while `bozza serve` runs, and stop. Nothing has been filed or sent."
