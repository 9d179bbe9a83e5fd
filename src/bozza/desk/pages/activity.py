"""What happened and who did it, what got stuck, and how often proposals were right."""

from fastapi import APIRouter, Response

from bozza.app.proposal_queue import given_up
from bozza.app.trail import PAGE_SIZE, trail
from bozza.desk.access import SignedIn
from bozza.desk.visit import go
from bozza.intake.accuracy import accuracy_by_kind

router = APIRouter(prefix="/activity")


@router.get("")
def show(v: SignedIn) -> Response:
    entries = trail(v.desk.store, v.asked("actor"), v.number("before"))
    return v.page(
        "activity",
        stuck=given_up(v.desk.store),
        entries=entries,
        older=entries[-1][0].number if len(entries) == PAGE_SIZE else 0,
        operators=v.desk.operators.names(),
        clients=v.desk.directory.entries(),
    )


@router.get("/accuracy")
def accuracy(v: SignedIn) -> Response:
    return v.page("accuracy", kinds=accuracy_by_kind(v.desk.store))


@router.post("/retry")
def retry(v: SignedIn) -> Response:
    runs = v.desk.office.runs
    chosen = [v.text("run")] if v.text("run") else [run.id for run in runs.gave_up()]
    for run_id in chosen:
        runs.retry(run_id, v.operator)
    return go("/activity", done="retried", n=len(chosen))
