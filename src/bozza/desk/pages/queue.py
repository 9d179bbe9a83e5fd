"""The list of papers that wait, handing in more, and accepting many at once."""

from contextlib import suppress

from fastapi import APIRouter, Response
from fastapi.responses import JSONResponse

from bozza.app import messages
from bozza.app import proposal_queue as queue
from bozza.core.errors import BozzaError
from bozza.desk.access import SignedIn
from bozza.desk.visit import STALE, Visit, go
from bozza.i18n import tr
from bozza.store.columns import now
from bozza.store.values import Arrival

router = APIRouter(prefix="/queue")

_LONGEST_NAME = 300


@router.get("")
def show(v: SignedIn) -> Response:
    whose, store = v.asked("client"), v.desk.store
    if whose not in ("", "none"):
        v.desk.office.clients.get(whose)
    totals = {"": v.waiting.papers} | {each: queue.count(store, each) for each in {"none", whose} - {""}}
    refused, show_refused = queue.count_rejected(store), v.asked("show") == "rejected"
    total = refused if show_refused else totals[whose]
    page = min(v.number("page"), max(total - 1, 0) // queue.PAGE_SIZE)
    return v.page(
        "queue",
        whose=whose,
        totals=totals,
        refused=refused,
        show_refused=show_refused,
        items=queue.rejected(store, page) if show_refused else queue.pending(store, whose, page),
        paging=(page, total, queue.PAGE_SIZE),
        clients=v.desk.directory.entries(),
        any_message=messages.any_message(store),
        stuck=bool(queue.given_up(store)),
    )


@router.get("/messages")
def show_messages(v: SignedIn) -> Response:
    return v.page("messages", texts=messages.latest(v.desk.store), clients=v.desk.directory.entries())


@router.post("/upload")
def upload(v: SignedIn) -> Response:
    """The page's script sends one file at a time, and asks for JSON."""
    v.again = lambda: show(v)
    client_id, started, new = v.text("client") or None, now(), set()
    for name, data in v.files():
        arrival = Arrival(name="".join(filter(str.isprintable, name))[-_LONGEST_NAME:])
        file_id = v.desk.office.inbox.receive(data, arrival, "upload", v.operator, client_id)
        new |= {file_id} if queue.arrived_at(v.desk.store, file_id) >= started else set()
        # Handing it in again is a person's word that it should not have been rejected.
        for item in queue.rejected_in(v.desk.store, file_id):
            v.desk.decisions.reopen(item.proposal.id, item.proposal.version, v.operator)
            if client_id and client_id != item.record.paper.client_id:
                v.desk.decisions.correct(item.proposal.id, item.proposal.version + 1, v.operator, client_id=client_id)
            new.add(file_id)
    if v.wants_json:
        return JSONResponse({"new": len(new)})
    return go(f"/clients/{client_id}" if client_id else "/queue", done="uploaded" if new else "known", n=len(new))


@router.post("/accept")
def accept_many(v: SignedIn) -> Response:
    """Only papers with nothing to look at, each as the person saw it."""
    v.again = lambda: show(v)
    chosen = dict(str(each).partition(":")[::2] for each in v.form.getlist("proposal"))
    if not chosen:
        raise BozzaError("none_chosen", tr("Select at least one paper."))
    accepted = 0
    for item in queue.by_proposal(v.desk.store, list(chosen)):
        if item.clear and str(item.proposal.version) == chosen[item.proposal.id]:
            accepted += _accepted(v, item)
    if accepted < len(chosen):
        raise BozzaError(
            "partly_accepted",
            tr(
                "Accepted: {accepted}. Left as they were, because someone decided or changed them meanwhile: {left}."
            ).format(accepted=accepted, left=len(chosen) - accepted),
        )
    undo = " ".join(f"{proposal_id}:{int(version) + 1}" for proposal_id, version in chosen.items())
    return go("/queue", client=v.asked("client"), done="accepted_many", n=accepted, undo=undo)


@router.post("/reopen")
def reopen_many(v: SignedIn) -> Response:
    """Undoes accepting many, for each that nobody has touched since."""
    reopened = 0
    for proposal_id, _, version in (each.partition(":") for each in v.text("proposals").split()[: queue.PAGE_SIZE]):
        with suppress(BozzaError, ValueError):
            v.desk.decisions.reopen(proposal_id, int(version), v.operator)
            reopened += 1
    return go("/queue", client=v.asked("client"), done="reopened_many", n=reopened)


def _accepted(v: Visit, item: queue.Item) -> bool:
    try:
        v.desk.decisions.accept(item.proposal.id, item.proposal.version, v.operator)
    except BozzaError as error:
        if error.code in STALE:
            return False
        raise
    begin_return(v, item.record.paper.client_id)
    return True


def begin_return(v: Visit, client_id: str | None) -> None:
    """A filed paper starts this year's return, so that the board shows a result. Not everyone can have one."""
    if client_id:
        with suppress(BozzaError):
            v.desk.office.returns.open(client_id, v.desk.year, v.operator)
