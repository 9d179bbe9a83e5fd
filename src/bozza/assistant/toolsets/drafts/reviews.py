"""Where the assistant's work ends: a frozen package, and a link for the person."""

from typing import Literal

from bozza.assistant.capability import Arguments, capability
from bozza.assistant.toolsets.drafts.draft import WhichDraft
from bozza.assistant.views import Code, Id, Sha256, View
from bozza.assistant.workbench import ACTOR, Workbench
from bozza.drafts.actions import Actions
from bozza.drafts.lifecycle import Filed
from bozza.drafts.lives import life_of
from bozza.drafts.reviews import Review
from bozza.drafts.snapshot import all_questions
from bozza.tools.tool import Effect

_AFTER_SENDING = {
    "uncertain": "A sending or a cancellation may have happened. The person must record its outcome on the desk.",
    "this_version_sent": "This version has been sent. Tell the person, and ask for no other sending.",
    "other_version_sent": "Another version has been sent, and stands. To change it the person must cancel or amend it.",
    "cancelled": "The sending was cancelled, so no return is filed. Tell the person that it must be sent again.",
}


class WhichReview(Arguments):
    review_id: Id


class ProposedAction(View):
    action_id: Id
    kind: Code
    status: Code


class Package(View):
    """A return frozen for a person to review.

    `outdated`: the draft, the papers or the answers have changed since. A person must accept the unaccepted
    papers and answers before they can approve; `actions` shows what was asked of them, and what came of it.
    `filing` is where the return stands with the tax agency, whichever package was sent; `sent_outcome` is the result
    of the one that stands. With `practice`, both are about the practice portal, and nothing real was sent.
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
    joint_outcome: int | None = None
    provisional: bool
    open_questions: int
    unaccepted_documents: int
    unaccepted_answers: int
    actions: list[ProposedAction]
    filing: Filed
    sent_outcome: int | None
    practice: bool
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
    life = life_of(bench.office.store, bench.office.returns, review.return_id, practice=snapshot.draft.practice)
    filing = life.filed(review.sha256)
    return Package(
        state="review_prepared" if current else "outdated",
        review_id=review.id,
        declaration_id=review.return_id,
        provider=snapshot.draft.provider,
        draft_version=snapshot.draft.version,
        sha256=review.sha256,
        url=bench.link(f"/reviews/{review.id}"),
        synthetic_data=snapshot.draft.synthetic_data,
        outcome=snapshot.outcome,
        joint_outcome=snapshot.joint_outcome if snapshot.spouse else None,
        provisional=not snapshot.final,
        open_questions=len(all_questions(*snapshot.halves)),
        unaccepted_documents=len(unaccepted.papers),
        unaccepted_answers=len(unaccepted.answers),
        actions=[
            ProposedAction(action_id=action.id, kind=action.kind, status=life.standing(action.id) or action.status)
            for action in actions
            if action.review_id == review.id
        ],
        filing=filing,
        sent_outcome=life.filing.particulars.outcome if life.filing else None,
        practice=snapshot.draft.practice,
        next=_next_step(filing, practice=snapshot.draft.practice, current=current, synthetic=bench.synthetic),
    )


def _next_step(filing: str, *, practice: bool, current: bool, synthetic: bool) -> str:
    if filing != "not_sent":
        return ("This is practice: nothing reached the tax agency. " if practice else "") + _AFTER_SENDING[filing]
    if not current:
        return "Call prepare_review again."
    if synthetic:
        return "Stop here. A synthetic package cannot be approved."
    return "Give the person the url, which opens while `bozza serve` runs, and stop. Nothing has been filed or sent."
