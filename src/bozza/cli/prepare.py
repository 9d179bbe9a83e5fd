"""`bozza prepare`: a folder through intake, into a draft, out as a report. It acts as its own worker."""

import time
from dataclasses import dataclass, field
from pathlib import Path

import typer
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from bozza.app.selection import ACTOR, checked_tax_code
from bozza.app.wiring import build_worker, open_office
from bozza.cli.language import local
from bozza.cli.output import print_json, printable
from bozza.cli.questions import ask_questions
from bozza.cli.summary import Prepared, prepared_json, print_prepared
from bozza.core.errors import BozzaError, UsageError
from bozza.core.identifiers import valid_number
from bozza.core.model import Problem
from bozza.documents.files import files_under, load
from bozza.drafts.office import Office
from bozza.drafts.reviews import Review
from bozza.i18n import Language, tr
from bozza.settings import Settings
from bozza.store.values import Arrival

REPORT_PREFIX = "bozza-730-"

_POLL_SECONDS = 0.1
_GAVE_UP = Problem.saying("run_gave_up", tr("Reading it kept failing. Run `bozza doctor`, then try again."))


@dataclass(frozen=True)
class Request:
    folder: Path
    year: int
    taxpayer: str | None
    passwords: tuple[str, ...]
    out: Path
    language: Language
    drop_removed: bool
    interactive: bool


def prepare_and_print(request: Request, *, as_json: bool) -> bool:
    """Whether every paper could be read and the return computed."""
    settings = Settings()
    paths = _papers_in(request.folder, settings.home.resolve())
    taxpayer = request.taxpayer and checked_tax_code(request.taxpayer)
    if request.out.resolve().is_relative_to(settings.home.resolve()):
        raise UsageError(
            "bad_output", tr("The report is not encrypted, so it stays out of the workspace. Change --out.")
        )
    with open_office(settings, create=True) as office:
        office.returns.check_year(request.year)
        pile = _Pile(office, request, paths)
        with build_worker(office, settings) as worker, worker.running(grace=0):
            client_id = office.clients.ensure(taxpayer or pile.find_taxpayer(), ACTOR).id
            pile.take_in(client_id)
            if request.interactive:
                pile.unlock(client_id)
        removed = pile.removed(client_id)
        if request.drop_removed and removed:
            office.proposals.withdraw(removed, ACTOR)
        return_id = office.returns.open(client_id, request.year)
        office.returns.refresh(return_id)
        if request.interactive:
            ask_questions(office, return_id, request.language)
        review = office.reviews.freeze(return_id, ACTOR)
        report = _write_report(office, review, request)
        prepared = Prepared(review, office.returns.view(return_id), report, pile.refused, set(removed))
    if as_json:
        print_json(prepared_json(prepared, request.language))
    else:
        print_prepared(prepared, request.language)
    unread = pile.refused or any(paper.reading.error for paper in review.snapshot.papers)
    return not (unread or review.snapshot.computation.refusal)


@dataclass
class _Pile:
    """The folder's files, and what became of them: an id in the workspace, or the reason there is none."""

    office: Office
    request: Request
    paths: dict[str, Path]
    ids: dict[str, str] = field(default_factory=dict)
    refused: dict[str, Problem] = field(default_factory=dict)

    def take_in(self, client_id: str | None, *passwords: str) -> str:
        """Hand in every file and wait until all are read. Returns the batch."""
        folder, passwords = printable(str(self.request.folder.resolve())), (*self.request.passwords, *passwords)
        self.refused.clear()
        for name, path in self.paths.items():
            try:
                data = load(path)
            except BozzaError as error:
                self.refused[name] = Problem.of(error)
                continue
            arrival = Arrival(name=name, folder=folder, passwords=passwords)
            self.ids[name] = self.office.inbox.receive(data, arrival, "folder", ACTOR, client_id)
        batch = self.office.inbox.bundle(list(self.ids.values()))
        self._wait_for(batch)
        stuck = {run.file_id for run in self.office.runs.gave_up()}
        self.refused |= {name: _GAVE_UP for name, file_id in self.ids.items() if file_id in stuck}
        return batch

    def find_taxpayer(self) -> str:
        holders = self.office.taxpayers_in(self.take_in(None), self.request.year)
        if len(holders) == 1 and valid_number(holders[0], "codice_fiscale"):
            return holders[0]
        cause = (
            local("The CUs are made out to {holders}.").format(holders=", ".join(holders))
            if holders
            else local("No readable CU names a taxpayer.")
        )
        if not self.request.interactive:
            raise UsageError(
                "taxpayer_needed", tr("{cause} Say whose return it is with --taxpayer CODE.").format(cause=cause)
            )
        while not (
            code := valid_number(
                typer.prompt(local("{cause} Whose return is it? Codice fiscale").format(cause=cause)), "codice_fiscale"
            )
        ):
            cause = local("That code fails its check.")
        return code

    def unlock(self, client_id: str) -> None:
        while locked := [
            record.file.arrival.name
            for record in self.office.papers.in_files(list(self.ids.values()))
            if record.paper.reading.error and record.paper.reading.error.code == "locked"
        ]:
            prompt = local("Locked: {locked}. Password (Enter to go on without)").format(locked=", ".join(locked))
            if not (password := typer.prompt(prompt, default="", hide_input=True, show_default=False)):
                return
            self.take_in(client_id, password)

    def removed(self, client_id: str) -> list[str]:
        """The papers that an earlier run took from this folder, and that are no longer in it."""
        folder, present = printable(str(self.request.folder.resolve())), set(self.ids.values())
        return [
            record.paper.id
            for record in self.office.papers.of_client(client_id)
            if record.file.arrival.folder == folder and record.file.id not in present
        ]

    def _wait_for(self, batch: str) -> None:
        console = Console(stderr=True)
        columns = *Progress.get_default_columns()[:2], MofNCompleteColumn()
        with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as bar:
            task = bar.add_task(local("Reading"), total=len(self.ids))
            while unfinished := self.office.inbox.state(batch).unfinished:
                bar.update(task, completed=len(self.ids) - unfinished)
                # The look itself grows with the batch, so a long queue is looked at less often.
                time.sleep(_POLL_SECONDS * (1 + unfinished // 100))


def _papers_in(folder: Path, home: Path) -> dict[str, Path]:
    """By name within the folder. Our own reports and workspace may lie there, and are no papers."""
    if not folder.is_dir():
        raise UsageError(
            "folder_not_found",
            tr("{folder} is not a folder. Give the folder that holds the papers.").format(folder=folder),
        )
    paths = {
        printable(path.relative_to(folder).as_posix()): path
        for path in sorted(files_under(folder))
        if not (path.match(f"{REPORT_PREFIX}*.html") or path.resolve().is_relative_to(home))
    }
    if not paths:
        raise UsageError("empty", tr("{folder} holds no files. Put the papers in it first.").format(folder=folder))
    return paths


def _write_report(office: Office, review: Review, request: Request) -> Path:
    path = request.out.resolve() / f"{REPORT_PREFIX}{request.year}-{review.snapshot.taxpayer}.html"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(mode=0o600)
        path.write_text(office.reviews.report(review, request.language), encoding="utf-8")
    except OSError as error:
        raise UsageError(
            "bad_output", tr("{path} cannot be written: {why}. Change --out.").format(path=path, why=error.strerror)
        ) from None
    return path
