"""Which papers are read again when their file is handed in again, and what a new reading keeps of the old."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from bozza.core.reading import UNKNOWN_KIND, Reading
from bozza.intake.papers import corrections
from bozza.store.store import found
from bozza.store.tables.papers import PaperRow, SourceRow
from bozza.store.tables.returns import AnswerRow, ReturnRow
from bozza.store.values import PaperStatus

# Raise this when a release reads papers better than the last.
EDITION = 1


def needs_reading_again(session: Session, paper: PaperRow, *, new_keys: bool) -> bool:
    """A person's work is never read over: neither a correction, an accepted reading, nor their word on the kind."""
    reading = paper.reading
    if paper.status == PaperStatus.FILED and not gave_nothing(reading):
        return False
    if reading.machine_failed or (new_keys and reading.error is not None and reading.error.code == "locked"):
        return True
    if reading.edition >= EDITION or paper.read_as or corrections(session, [paper.id]):
        return False
    return not (gave_nothing(reading) and _is_answered_for(session, paper))


def gave_nothing(reading: Reading) -> bool:
    return reading.kind == UNKNOWN_KIND or reading.error is not None


def with_same_questions(new: Reading, old: Reading, sha256: str) -> Reading:
    """Its questions keep their keys, and so their answers, if they are still about the same rows of the same paper."""
    same = (new.kind, new.member, len(new.items)) == (old.kind, old.member, len(old.items))
    return new.model_copy(update={"tag": old.tag_in(sha256)}) if same and not gave_nothing(old) else new


def _is_answered_for(session: Session, paper: PaperRow) -> bool:
    tag = paper.reading.tag_in(found(session, SourceRow, paper.source_id).sha256)
    theirs = select(AnswerRow.key).join(ReturnRow).where(ReturnRow.client_id == paper.client_id)
    return session.scalar(theirs.where(AnswerRow.key.startswith(f"{tag}.")).limit(1)) is not None
