"""Handing papers to the queue, following them, and finding whose return they are."""

import time
from collections import Counter
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field

from bozza.assistant.capability import Arguments, capability
from bozza.assistant.progress import report_progress
from bozza.assistant.toolsets.documents.clients import Client, client_view
from bozza.assistant.views import Code, Id, View, page_of
from bozza.assistant.workbench import ACTOR, Workbench
from bozza.core.errors import BozzaError
from bozza.documents.files import Listing, is_our_own, storable
from bozza.documents.sandbox import Sandbox
from bozza.i18n import tr
from bozza.tools.tool import Effect

MOST_FILES = 2000
# Clients commonly give up on a call after a minute.
WAIT_SECONDS = 25
_POLL_SECONDS = 0.2

Year = Annotated[int, Field(description="The year of the income: 2025 for the 730/2026")]
Wait = Annotated[float, Field(ge=0, le=50)]


class Addition(Arguments):
    path: str = Field(min_length=1, description="The full path of a folder or file")
    year: Year | None = None
    client_id: Id | None = None
    wait_seconds: Wait = WAIT_SECONDS


class Following(Arguments):
    run_id: Id
    wait_seconds: Wait = WAIT_SECONDS


class Opening(Arguments):
    year: Year
    run_id: Id | None = None
    client_id: Id | None = None
    spouse_client_id: Id | None = Field(None, description="Makes it a joint return, filed by client_id")
    alone: bool = Field(False, description="Separates a return that was joint")


class Run(View):
    """How far the reading of some files has got.

    `kinds` counts the papers found so far, and `problems` the files or papers that could not be read, by cause.

    `candidates` are those whose return it could be, when there are several.
    """

    status: Literal["done", "pending"]
    run_id: Id | None = None
    files: int = 0
    unfinished: int = 0
    kinds: dict[Code, int] = {}
    problems: dict[Code, int] = {}
    client_id: Id | None = None
    declaration_id: Id | None = None
    spouse_declaration_id: Id | None = None
    candidates: list[Client] = []
    next: str


@capability(Effect.DRAFT)
def add_documents(bench: Workbench, given: Addition) -> Run:
    """Have a folder or file of papers read. With `year`, also find whose they are and open that declaration.
    Adding the same papers again adds only what is new. Follow `next` in the result.
    """
    deadline = time.monotonic() + given.wait_seconds
    if bench.synthetic:
        raise BozzaError("synthetic_mode", tr("The synthetic mode opens no file."))
    office = bench.office
    if given.year is not None:
        office.returns.check_year(given.year)
    run_id = _enqueue(bench, given.path, given.client_id)
    run = _follow(bench, run_id, deadline)
    if given.year is not None and given.client_id:
        run = _opened(bench, run, given.client_id, given.year)
    elif given.year is not None and run.status == "done":
        run = _claim(bench, run, given.year, deadline)
    return run.model_copy(update={"problems": dict(Counter(office.folders.refusals(run_id)) | Counter(run.problems))})


@capability(Effect.READ)
def get_run(bench: Workbench, given: Following) -> Run:
    """Wait for papers to be read, and count what was found."""
    return _follow(bench, given.run_id, time.monotonic() + given.wait_seconds)


@capability(Effect.DRAFT)
def open_declaration(bench: Workbench, given: Opening) -> Run:
    """Open a year's declaration for a client, or for whoever a finished run's papers belong to. With both, the
    run's papers go to that client.
    """
    deadline = time.monotonic() + WAIT_SECONDS
    bench.office.returns.check_year(given.year)
    if not (given.run_id or given.client_id):
        raise BozzaError("owner_needed", tr("Give run_id, client_id or both."))
    if given.spouse_client_id or given.alone:
        _join_or_separate(bench, given)
    run = _follow(bench, given.run_id, 0) if given.run_id else Run(status="done", next="")
    if given.client_id:
        return _hand_over(bench, run, given.client_id, given.year, deadline)
    return _claim(bench, run, given.year, deadline)


def _join_or_separate(bench: Workbench, given: Opening) -> None:
    returns = bench.office.returns
    if not given.client_id:
        raise BozzaError("owner_needed", tr("Give run_id, client_id or both."))
    if given.spouse_client_id:
        returns.join(returns.open(given.client_id, given.year), given.spouse_client_id, ACTOR)
    else:
        returns.separate(returns.open(given.client_id, given.year), ACTOR)


def _enqueue(bench: Workbench, given: str, client_id: str | None) -> str:
    if client_id:
        bench.office.clients.get(client_id)
    folder, listing = _allowed_files(Sandbox.of(bench.settings), given, bench.settings.home.resolve())
    if not any(isinstance(path, Path) for path in listing.values()):
        raise BozzaError("no_files", tr("There is no file to read."))
    return bench.office.folders.take_in(folder, listing, ACTOR, client_id)


def _allowed_files(sandbox: Sandbox, given: str, home: Path) -> tuple[Path, Listing]:
    if not sandbox.roots:
        raise BozzaError("no_allowed_roots", tr("Set BOZZA_ALLOWED_ROOTS."))
    if not sandbox.is_folder(given):
        path = sandbox.file(given)
        return path.parent, {} if is_our_own(path, home) else {storable(Path(path.name)): path}
    if len(listing := sandbox.listing(given, apart=home)) > MOST_FILES:
        raise BozzaError(
            "too_many_files", tr("The folder holds over {most_files} files.").format(most_files=MOST_FILES)
        )
    return sandbox.locate(given), listing


def _follow(bench: Workbench, run_id: str, deadline: float) -> Run:
    office = bench.office
    while (batch := office.inbox.state(run_id)).unfinished:
        bench.ensure_worker()
        report_progress(len(batch.files) - batch.unfinished, len(batch.files))
        if time.monotonic() >= deadline:
            break
        time.sleep(_POLL_SECONDS)
    readings = [record.paper.reading for record in office.papers.in_files(batch.files)]
    problems = Counter(reading.error.code for reading in readings if reading.error) + Counter(gave_up=batch.gave_up)
    return Run(
        status="pending" if batch.unfinished else "done",
        run_id=run_id,
        files=len(batch.files),
        unfinished=batch.unfinished,
        kinds=Counter(reading.kind for reading in readings if not reading.error),
        problems=problems,
        next="Call get_run until it is done."
        if batch.unfinished
        else "Call get_declaration_draft if you have a declaration_id, else open_declaration with this run_id.",
    )


def _claim(bench: Workbench, run: Run, year: int, deadline: float) -> Run:
    """The papers say whose they are, so the assistant never needs a tax code."""
    office = bench.office
    holders = office.taxpayers_in(run.run_id or "", year)
    declarant = office.declarant_among(holders, year)
    clients = [office.clients.ensure(code, ACTOR) for code in ([declarant] if declarant else holders)]
    if len(clients) == 1:
        return _hand_over(bench, run, clients[0].id, year, deadline)
    if not clients:
        ask = "No paper says whose return this is. Ask for that year's CU, or call open_declaration with a client_id."
        return run.model_copy(update={"next": ask})
    candidates, _ = page_of([client_view(bench, client.id) for client in clients], 0, room=5000)
    ask = (
        "Ask the person whose return it is, then call open_declaration with this run_id and that client_id."
        " For spouses who file jointly, add spouse_client_id."
    )
    return run.model_copy(update={"candidates": candidates, "next": ask})


def _hand_over(bench: Workbench, run: Run, client_id: str, year: int, deadline: float) -> Run:
    if run.run_id:
        if run.status == "pending":
            raise BozzaError("run_unfinished", tr("The papers are still being read."))
        run = _follow(bench, bench.office.hand_over(run.run_id, client_id, ACTOR), deadline)
    return _opened(bench, run, client_id, year)


def _opened(bench: Workbench, run: Run, client_id: str, year: int) -> Run:
    declaration_id = bench.office.returns.open(client_id, year)
    view = bench.view(declaration_id)
    if run.run_id:
        bench.office.folders.follow(run.run_id, [half.client_id for half in view.halves], year, ACTOR)
    bench.office.returns.catch_up(declaration_id)
    first = "get_run until it is done, then " if run.status == "pending" else ""
    found = {"client_id": client_id, "declaration_id": declaration_id, "next": f"Call {first}get_declaration_draft."}
    return run.model_copy(update=found | {"spouse_declaration_id": view.spouse and view.spouse.id})
