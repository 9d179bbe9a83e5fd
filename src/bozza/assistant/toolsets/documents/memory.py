"""What people decided before, in sentences of our own."""

from datetime import date

from pydantic import Field

from bozza.assistant.capability import Arguments, capability
from bozza.assistant.views import Code, Id, View
from bozza.assistant.workbench import Workbench
from bozza.tools.tool import Effect


class Cue(Arguments):
    query: str = Field(min_length=1, max_length=500, description="Such as: pharmacy receipt 2025 rejected")
    client_id: Id | None = None
    limit: int = Field(5, ge=1, le=10)


class Decision(View):
    document_id: Id
    client_id: Id | None
    kind: Code
    decision: Code
    summary: str
    decided_on: date
    score: float


class Decisions(View):
    """Past decisions that resemble the query.

    Closest first. A summary is Bozza's own sentence, with identifiers masked.
    """

    decisions: list[Decision]


@capability(Effect.READ)
def recall(bench: Workbench, given: Cue) -> Decisions:
    """Find what people decided about earlier papers: accepted, corrected, rejected or sent back."""
    office = bench.office
    client_id = given.client_id and office.clients.get(given.client_id).id
    return Decisions(
        decisions=[
            Decision(
                document_id=each.paper_id,
                client_id=each.client_id,
                kind=each.kind,
                decision=each.decision,
                summary=each.summary.en,
                decided_on=each.decided_on,
                score=each.score,
            )
            for each in office.memory.recall(given.query, client_id, given.limit)
        ]
    )
