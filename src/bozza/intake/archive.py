"""Moving finished runs out of the queue, so that it stays small however many papers have passed through."""

from datetime import timedelta

from sqlalchemy import delete, insert, select

from bozza.store.clock import SecondsAgo
from bozza.store.columns import now
from bozza.store.store import Store, changed
from bozza.store.tables.runs import ArchivedRunRow, RunRow, WorkerRow
from bozza.store.values import RunStatus

KEPT_FOR = timedelta(days=7)
_AT_ONCE = 500


def archive_runs(store: Store, kept_for: timedelta = KEPT_FOR) -> int:
    """How many were moved; call it again until none are. Runs that gave up stay, for a person to see."""
    before = now() - kept_for
    columns = (RunRow.id, RunRow.file_id, RunRow.created_at, RunRow.finished_at)
    finished = select(*columns).where(RunRow.status == RunStatus.DONE, RunRow.finished_at <= before)
    with store.writing_rows("archive") as session:
        changed(session, delete(WorkerRow).where(WorkerRow.seen_at < SecondsAgo(KEPT_FOR.total_seconds())))
        runs = [dict(run) for run in session.execute(finished.limit(_AT_ONCE)).mappings()]
        if runs:
            session.execute(insert(ArchivedRunRow), runs)
            changed(session, delete(RunRow).where(RunRow.id.in_([run["id"] for run in runs])))
    return len(runs)
