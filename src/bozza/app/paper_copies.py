"""Papers that came more than once: as a copy for the same client, or as one file for two."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Literal

from sqlalchemy import select
from sqlalchemy.orm import Session

from bozza.intake.papers import PaperRecord
from bozza.store.tables.papers import PAPER_IN_USE, FileRow, PaperRow
from bozza.store.values import IN_USE

Repeat = Literal["copy", "two_clients"]


def repeats(session: Session, records: Sequence[PaperRecord]) -> dict[str, Repeat]:
    """By paper. Of copies, the first to arrive is not flagged."""
    query = select(PaperRow.id, PaperRow.fingerprint, PaperRow.client_id, FileRow.blob).join(FileRow)
    query = query.where(PAPER_IN_USE)
    same_bytes = FileRow.blob.in_({record.file.blob for record in records})
    same_client = PaperRow.client_id.in_({record.paper.client_id for record in records} - {None})
    same_values = PaperRow.fingerprint.in_({record.paper.fingerprint for record in records})
    alike = defaultdict(list)
    for among in (same_bytes, same_client & same_values):
        for row in session.execute(query.where(among).add_columns(PaperRow.created_at)):
            alike[row.fingerprint].append(row)
    found: dict[str, Repeat] = {}
    for paper, _, file in records:
        others = [each for each in alike[paper.fingerprint] if each.id != paper.id and paper.status in IN_USE]
        # Papers from which nothing was read all have the same values.
        twins = [e for e in others if e.blob == file.blob or (paper.reading.fields and e.client_id == paper.client_id)]
        if paper.client_id and any(each.client_id not in (None, paper.client_id) for each in twins):
            found[paper.id] = "two_clients"
        elif any((each.created_at, each.id) < (paper.created_at, paper.id) for each in twins):
            found[paper.id] = "copy"
    return found
