"""What the templates need to show a return, whether live or frozen."""

from typing import Any
from urllib.parse import urlencode

from fastapi import Response
from fastapi.responses import HTMLResponse

from bozza.core.reading import Box
from bozza.desk.visit import Visit
from bozza.drafts.report.context import wording
from bozza.drafts.report.origins import Origins
from bozza.drafts.report.picture import picture
from bozza.drafts.report.readable import sorted_checklist
from bozza.drafts.report.words import WORDS
from bozza.drafts.snapshot import Snapshot, all_questions, relayed_answers

_REPORT_POLICY = "sandbox allow-modals; default-src 'none'; img-src data:; style-src 'unsafe-inline'"


def package_context(v: Visit, snapshot: Snapshot, address: str, shown: str | None = None) -> dict[str, Any]:
    """`address` is the page's own, to which a paper's page leads back. `shown` picks a half of a joint return."""
    form, whole, couple = v.desk.office.form, snapshot, snapshot.halves
    snapshot = next((half for half in couple if half.return_id == shown), whole)
    return {
        "couple": couple,
        "at": "",
        "live": shown is not None,
        "spouse_origins": Origins(couple[-1], _crop_address),
        "all_questions": all_questions(*couple),
        "relayed_answers": relayed_answers(*(couple if snapshot is whole else [snapshot])),
        "unaccepted": v.desk.office.reviews.unaccepted_in(whole),
        "s": snapshot,
        "address": address,
        "client_id": v.desk.office.clients.of_return(snapshot.return_id).id,
        "r": {name: text.say(v.language) for name, text in WORDS.items()},
        "origins": Origins(snapshot, _crop_address),
        "charts": picture(snapshot.computation.lines),
        **wording(form, v.language),
        "remarks": sorted_checklist(form, snapshot.checklist)[1],
        "keep_until": form.keep_until(snapshot.year),
    }


def report_page(v: Visit, snapshot: Snapshot) -> Response:
    page = v.desk.office.reviews.page(snapshot, v.language)
    return HTMLResponse(page, headers={"Content-Security-Policy": f"{_REPORT_POLICY}; frame-ancestors 'none'"})


def _crop_address(paper_id: str, page: int, box: Box) -> str:
    return f"/crops/{paper_id}?" + urlencode({"page": page, "box": " ".join(f"{edge:.1f}" for edge in box)})
