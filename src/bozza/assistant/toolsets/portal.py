"""The return in the tax agency's portal. No tool here navigates, clicks or sends."""

from typing import Literal

from pydantic import Field

from bozza.assistant.capability import Arguments, capability
from bozza.assistant.errors import next_steps
from bozza.assistant.toolsets.drafts.draft import Draft
from bozza.assistant.toolsets.drafts.reviews import ProposedAction, WhichReview
from bozza.assistant.views import PAGE_BYTES, CellName, Cursor, Id, View, page_of, shown
from bozza.assistant.workbench import ACTOR, Workbench
from bozza.connectors.portal.client import PROVIDER, PortalSession, Seen
from bozza.core.errors import BozzaError
from bozza.drafts.action_kinds import ActionKind, ActionStatus
from bozza.drafts.actions import Actions
from bozza.drafts.portal_edits import mismatches
from bozza.i18n import tr
from bozza.rules.dossier import CellValue
from bozza.tools.tool import Effect


class Nothing(Arguments):
    pass


class PortalPage(Arguments):
    declaration_id: Id
    download: bool = Field(False, description="Also add the pre-filled return and health expenses to the papers")
    cursor: Cursor = 0


class Request(WhichReview):
    action: ActionKind


class Session(PortalSession, View):
    """The state of the login to the portal.

    `identity` is the user's masked tax code, and `delegation` that of whoever they act for.
    """

    next: str


class Mismatch(View):
    """A cell where the portal departs from the papers.

    Citing `evidence_id` in an edit puts the papers' value in the portal.
    """

    field: CellName
    portal: CellValue | None
    papers: CellValue | None
    evidence_id: Id
    sure: bool


class PortalReturn(Draft):
    """The return as the portal holds it.

    `computed` are the portal's own sums. `unseen` are cells that the papers fill and the map does not show: the
    person must check those. `run_id` follows the downloads. For the cells in `no_paper` the papers give less or
    nothing, which does not show the portal wrong: ask for the paper, and leave them.
    """

    delegation: str | None
    computed: dict[CellName, CellValue | None]
    unseen: list[CellName]
    no_paper: list[CellName]
    run_id: Id | None
    differences: list[Mismatch] = []
    next_cursor: int | None = None


class Requested(View):
    """An action that waits for a person's approval.

    Nothing has been done: `url` is where a person approves or declines.
    """

    status: Literal["pending", "done"]
    action: ProposedAction
    url: str | None


@capability(Effect.READ, outside=True)
def get_portal_session(bench: Workbench, given: Nothing) -> Session:
    """Whether the person has logged in to the tax agency's portal and handed its window over."""
    session = bench.portal.session()
    if session.state == "assistant_driving" and not session.taught:
        step = f"Call read_portal_draft. {next_steps()['portal_not_taught']}"
    elif session.state == "assistant_driving":
        step = "Call read_portal_draft." + ("" if session.map_verified else f" {next_steps()['map_unverified']}")
    else:
        step = next_steps()["portal_closed" if session.state == "closed" else session.state]
    return Session(**session.model_dump(), next=step)


@capability(Effect.DRAFT, outside=True)
def read_portal_draft(bench: Workbench, given: PortalPage) -> PortalReturn:
    """The return in the portal, and where it differs from the papers. Edit it with the draft tools and provider
    portal.
    """
    run_id = None
    if given.download:
        run_id = bench.portal.download(given.declaration_id)
        bench.ensure_worker()
    state = bench.portal.seen(given.declaration_id)
    view = bench.office.returns.view(given.declaration_id, Seen(state))
    editable = set(state.mapped) - set(state.computed)
    unlike = [each for each in mismatches(bench.office.store, view) if each.offer.field in editable]
    filled = [each.field for each in view.reconciliation.evidence if view.form.on_form(each.field)]
    read = PortalReturn.of(
        state,
        delegation=state.delegation,
        computed={name: shown(value) for name, value in state.computed.items()},
        unseen=[name for name in filled if name not in state.mapped],
        no_paper=[each.offer.field for each in unlike if not each.founded],
        run_id=run_id,
    )
    room = PAGE_BYTES - len(read.model_dump_json().encode())
    offered = [
        Mismatch(
            field=offer.field,
            portal=shown(there),
            papers=shown(offer.value),
            evidence_id=offer.id,
            sure=offer.sure and offer.confirmed,
        )
        for offer, there, founded in unlike
        if founded
    ]
    differences, next_cursor = page_of(offered, given.cursor, room)
    return read.model_copy(update={"differences": differences, "next_cursor": next_cursor})


@capability(Effect.LEGAL, outside=True)
def request_external_action(bench: Workbench, given: Request) -> Requested:
    """Ask a person to approve an action with legal effect on a review package. It only puts a proposal on the desk."""
    reviews = bench.office.reviews
    review = reviews.get(given.review_id)
    in_portal = review.snapshot.draft.provider == PROVIDER
    if not in_portal and given.action is not ActionKind.SIGN_OFF:
        raise BozzaError("not_a_portal_review", tr("Only the portal can carry that action out."))
    if not reviews.is_current(review, bench.provider("portal" if in_portal else "local")):
        raise BozzaError("review_outdated", tr("The draft has changed since."))
    action = Actions(bench.office.store).propose(given.action, review, ACTOR)
    return Requested(
        status="done" if action.status is ActionStatus.DONE else "pending",
        action=ProposedAction(action_id=action.id, kind=action.kind, status=action.status),
        url=bench.link(f"/reviews/{review.id}"),
    )


TOOLS = (get_portal_session, read_portal_draft, request_external_action)
