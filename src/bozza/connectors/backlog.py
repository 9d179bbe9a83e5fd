"""What waits for an outside service or went wrong with one: counts and codes only."""

from sqlalchemy import case, func, select

from bozza.core.model import Value
from bozza.store.store import Store
from bozza.store.tables.connections import MessageRow, ReplyRow, SubmissionRow, SubmissionStatus

_FILE_STATUS = case(
    (MessageRow.file_id.is_not(None), "received"),
    (MessageRow.due_at.is_not(None), "queued"),
    (MessageRow.error.is_not(None), "failed"),
)
_GROUPS = {
    "whatsapp_files": select(_FILE_STATUS.label("status"), MessageRow.error).where(_FILE_STATUS.is_not(None)),
    "whatsapp_replies": select(ReplyRow.status, ReplyRow.error),
    "cms_proposals": select(SubmissionRow.status, SubmissionRow.error).where(
        SubmissionRow.status != SubmissionStatus.CLOSED
    ),
}


class Count(Value):
    """How many files, replies or proposals are in one state. `error` is the code of the last failure."""

    status: str
    error: str | None
    count: int


def backlog(store: Store) -> dict[str, list[Count]]:
    counts = {}
    with store.reading() as session:
        for name, query in _GROUPS.items():
            status, error = query.subquery().c
            rows = session.execute(select(status, error, func.count()).group_by(status, error).order_by(status, error))
            counts[name] = [Count(status=row[0], error=row[1], count=row[2]) for row in rows]
    return counts
