"""The board: every client, and where their return stands."""

from datetime import date

from fastapi import APIRouter, Response

from bozza.app.board_sheet import Wanted
from bozza.desk import board_export
from bozza.desk.access import SignedIn
from bozza.desk.visit import Visit, download
from bozza.drafts.lifecycle import Stage

router = APIRouter()

_PAGE_SIZE = 100


@router.get("/")
def show(v: SignedIn) -> Response:
    year = v.year
    chosen = v.desk.board.choose(year, _wanted(v), v.number("page"), _PAGE_SIZE)
    deadline = v.desk.office.form.deadline(year)
    return v.page(
        "board",
        year=year,
        deadline=deadline,
        days_left=(deadline - date.today()).days,
        anyone=bool(chosen.found or v.desk.directory.entries()),
        found=chosen.found,
        counts={state: chosen.counts[state] for state in Stage if chosen.counts[state] or state == v.asked("state")},
        lines=chosen.lines,
        paging=(chosen.page, chosen.total, _PAGE_SIZE),
    )


@router.get("/board.xlsx")
@router.get("/board.csv")
def export(v: SignedIn) -> Response:
    year = v.year
    lines = v.desk.board.choose(year, _wanted(v)).lines
    v.desk.store.record(v.operator, "clients_exported", year=year, rows=len(lines))
    table = board_export.rows(lines, v.desk.office.form.deadline(year), v.language)
    if v.request.url.path.endswith(".csv"):
        return download(board_export.as_csv(table, v.language), f"bozza-{year}.csv")
    return download(board_export.as_xlsx(table), f"bozza-{year}.xlsx")


def _wanted(v: Visit) -> Wanted:
    return Wanted(*map(v.asked, ("q", "household", "delegation", "state", "sort")))
