"""One paper beside what was read from it, and the decisions on it."""

from typing import TypedDict

from fastapi import APIRouter, Response

from bozza.app import messages
from bozza.app import proposal_queue as queue
from bozza.app.corrections import corrections, slots
from bozza.app.paper_lines import columns, line_change
from bozza.core.errors import BozzaError
from bozza.desk.access import SignedIn
from bozza.desk.pages.queue import begin_return
from bozza.desk.visit import Visit, download, go, go_back
from bozza.i18n import tr
from bozza.intake.decisions import LineChange
from bozza.store.values import Rejection, Step

router = APIRouter(prefix="/papers/{paper_id}")

_STEPS = (Step.READ, Step.CLASSIFY, Step.EXTRACT, Step.IDENTIFY)


class _Typed(TypedDict):
    fields: dict[str, str]
    client_id: str | None
    line: LineChange | None


@router.get("")
def show(v: SignedIn, paper_id: str) -> Response:
    return _page(v, paper_id)


def _page(v: Visit, paper_id: str, chosen_client: str | None = None) -> Response:
    office, item = v.desk.office, queue.item(v.desk.store, paper_id)
    reading, source = item.record.paper.reading, item.record.source
    kinds = {name: kind.label.say(v.language) for name, kind in office.kinds.by_name.items()}
    successors = queue.successors(v.desk.store, item)
    if len(successors) == 1 and not v.error:
        return _stay(v, successors[0].record.paper.id, "")
    return v.page(
        "paper",
        item=item,
        reading=reading,
        pages=[page for page in source.pages if page.number in reading.pages or not reading.pages],
        slots=slots(office.kinds, reading),
        columns=columns(reading),
        line_number=min(v.number("line"), len(reading.items) + 1) if reading.items else 0,
        chosen_client=chosen_client,
        kinds=sorted(kinds.items(), key=lambda kind: kind[1].casefold()),
        steps=_STEPS,
        rejections=list(Rejection),
        texts=messages.about_file(v.desk.store, item.record.file.id),
        clients=v.desk.directory.entries(),
        neighbours=queue.neighbours(v.desk.store, item.proposal, v.asked("client")),
        successors=successors,
    )


@router.get("/pages/{number}")
def page_image(v: SignedIn, paper_id: str, number: str) -> Response:
    page = v.desk.office.papers.page(paper_id, int(number)) if number.isdecimal() and len(number) < 6 else None
    if page is None:
        raise BozzaError("not_found", tr("There is no such page."))
    return Response(page.jpeg, media_type="image/jpeg")


@router.get("/original")
def original(v: SignedIn, paper_id: str) -> Response:
    papers = v.desk.office.papers
    content = papers.original(paper_id)
    v.desk.store.record(v.operator, "original_exported", file=papers.get(paper_id).file.id)
    return download(content, papers.get(paper_id).file.arrival.name.rpartition("/")[2])


@router.post("/accept")
def accept(v: SignedIn, paper_id: str) -> Response:
    item = _as_seen(v, paper_id)
    typed = _typed(v, item)
    if (client_id := typed["client_id"] or item.record.paper.client_id) is None:
        raise BozzaError("client_needed", tr("Choose whose paper this is before accepting it."), "client")
    v.desk.decisions.accept(item.proposal.id, item.proposal.version, v.operator, **typed)
    begin_return(v, client_id)
    return _onward(v, item, "accepted")


@router.post("/correct")
def correct(v: SignedIn, paper_id: str) -> Response:
    saved = _saved(v, item := _as_seen(v, paper_id))[1] != item.proposal.version
    if line := v.number("open_line"):
        return go(
            f"/papers/{paper_id}", "line", client=v.asked("client"), back=v.back, done=saved and "saved", line=line
        )
    return _stay(v, paper_id, "saved")


@router.post("/kind")
def change_kind(v: SignedIn, paper_id: str) -> Response:
    item, kind = _as_seen(v, paper_id), _kind(v)
    v.desk.decisions.correct(*_saved(v, item), v.operator, kind=kind)
    return _stay(v, paper_id, "kind_changed")


@router.post("/read-as")
def read_as(v: SignedIn, paper_id: str) -> Response:
    item, kind = _as_seen(v, paper_id), _kind(v)
    v.desk.decisions.send_back(*_saved(v, item), v.operator, Step.CLASSIFY, kind=kind)
    return _stay(v, paper_id, "")


@router.post("/unlock")
def unlock(v: SignedIn, paper_id: str) -> Response:
    item = _as_seen(v, paper_id)
    if not (password := v.secret("password")):
        raise BozzaError("password_needed", tr("Type the file's password."), "password")
    v.desk.decisions.send_back(*_saved(v, item), v.operator, Step.READ, password=password)
    return _stay(v, paper_id, "")


@router.post("/send-back")
def send_back(v: SignedIn, paper_id: str) -> Response:
    item = _as_seen(v, paper_id)
    if v.text("step") not in _STEPS:
        raise BozzaError("stale_form", tr("The page had expired, and nothing was saved. Reload it and try again."))
    v.desk.decisions.send_back(*_saved(v, item), v.operator, Step(v.text("step")), note=v.text("note") or None)
    return _onward(v, item, "sent_back")


@router.post("/reject")
def reject(v: SignedIn, paper_id: str) -> Response:
    item = _as_seen(v, paper_id)
    why = next((each for each in Rejection if each == v.text("rejection")), Rejection.OTHER)
    v.desk.decisions.reject(item.proposal.id, item.proposal.version, v.operator, v.text("note") or None, why)
    return _onward(v, item, "rejected")


@router.post("/reopen")
def reopen(v: SignedIn, paper_id: str) -> Response:
    proposal = _as_seen(v, paper_id, pending=False).proposal
    v.desk.decisions.reopen(proposal.id, proposal.version, v.operator)
    return _stay(v, paper_id, "reopened")


def _as_seen(v: Visit, paper_id: str, *, pending: bool = True) -> queue.Item:
    """The paper, if it is still as the page showed it. The decision checks the version again as it commits."""
    v.again = lambda: show(v, paper_id)
    item = queue.item(v.desk.store, paper_id)
    if pending and not item.pending:
        raise BozzaError("already_decided", tr("Someone else has already dealt with this proposal."))
    if (item.proposal.id, item.proposal.version) != (v.text("proposal"), v.number("version")):
        raise BozzaError("version_conflict", tr("Someone else changed this proposal."))
    return item


def _typed(v: Visit, item: queue.Item) -> _Typed:
    """A client whom the paper's own tax code contradicts is taken only at the second asking."""
    office, paper = v.desk.office, item.record.paper
    fields, client_id = corrections(office.kinds, paper.reading, v.form), _client(v)
    client_id = None if client_id == paper.client_id else client_id
    holders = set(office.kinds.holders(paper.reading))
    unasked = client_id and v.text("despite") != client_id and holders.isdisjoint(fields)
    if client_id and unasked and queue.names_someone_else(office, paper.reading, client_id):
        v.again = lambda: _page(v, paper.id, client_id)
        why = tr("The paper bears someone else's tax code, not that of {name}. Check, then confirm below.")
        raise BozzaError("other_holder", why.format(name=v.desk.directory.entries()[client_id].title), "client")
    return _Typed(fields=fields, client_id=client_id, line=line_change(paper.reading, v.form))


def _saved(v: Visit, item: queue.Item) -> tuple[str, int]:
    """Saves whatever was typed on the page, and gives the proposal with its version after that."""
    proposal, typed = item.proposal, _typed(v, item)
    if not any(typed.values()):
        return proposal.id, proposal.version
    return proposal.id, v.desk.decisions.correct(proposal.id, proposal.version, v.operator, **typed)


def _client(v: Visit) -> str | None:
    """A name that was typed wins over the candidate that is ticked."""
    return v.desk.directory.only(v.text("client")).id if v.text("client") else v.text("candidate") or None


def _kind(v: Visit) -> str:
    if not v.text("kind"):
        raise BozzaError("kind_needed", tr("Choose a kind of paper."), "kind")
    return v.text("kind")


def _stay(v: Visit, paper_id: str, done: str) -> Response:
    return go(f"/papers/{paper_id}", client=v.asked("client"), back=v.back, done=done)


def _onward(v: Visit, item: queue.Item, done: str) -> Response:
    """To the next paper that waits. `paper` lets that page offer to undo this decision."""
    if v.back:
        return go_back(v.back)
    whose = v.asked("client")
    if following := queue.neighbours(v.desk.store, item.proposal, whose)[1]:
        return go(f"/papers/{following}", client=whose, done=done, paper=item.record.paper.id)
    address = "/queue" if whose in ("", "none") else f"/clients/{whose}"
    return go(address, client=whose, done=done, paper=item.record.paper.id)
