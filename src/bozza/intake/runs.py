"""The durable queue of runs. A step's results and the note that it is done commit together, so none is repeated."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from itertools import compress

from sqlalchemy import ColumnElement, bindparam, delete, insert, select, update
from sqlalchemy.orm import Session

from bozza.core.errors import BozzaError
from bozza.core.model import Value
from bozza.i18n import tr
from bozza.store.clock import SecondsAgo
from bozza.store.columns import now
from bozza.store.store import Store, changed, found
from bozza.store.tables.runs import Progress, RunRow, WorkerRow
from bozza.store.values import UNFINISHED, RunStatus, Step

log = logging.getLogger(__name__)

ATTEMPTS = 5
# A worker that has not been heard from for this long is dead, and its runs are taken over.
SILENCE = timedelta(seconds=20)

_STEPS = list(Step)

# Built once, since building a statement costs more than running it.
_LIVING = select(WorkerRow.id).where(WorkerRow.seen_at > SecondsAgo(bindparam("silence")))
_ORPHANED = (RunRow.status == RunStatus.RUNNING) & RunRow.worker_id.not_in(_LIVING)
# Apart, so that each is read off an index however long the queue is.
_WAITING = [
    select(RunRow).where(which).order_by(RunRow.bulk, RunRow.created_at).limit(1)
    for which in (_ORPHANED, RunRow.status == RunStatus.QUEUED)
]
_ANY = select(*(each.with_only_columns(RunRow.id).scalar_subquery() for each in _WAITING))
_NEXT = [each.with_for_update(skip_locked=True) for each in _WAITING]
_MOVE_ON = (
    update(RunRow)
    .filter_by(id=bindparam("run"), version=bindparam("claimed"), step=bindparam("finished"), status=RunStatus.RUNNING)
    .values(attempts=1, error=None)
)


class Claim(Value):
    """A run, as of the version at which a worker claimed it, and what its finished steps hand to the next."""

    id: str
    version: int
    file_id: str
    progress: Progress


class Runs:
    """Hands each queued run to one worker at a time, and knows which workers are alive."""

    def __init__(self, store: Store, silence: timedelta = SILENCE) -> None:
        self._store = store
        self.silence = silence

    def get(self, run_id: str) -> RunRow:
        with self._store.reading() as session:
            return found(session, RunRow, run_id)

    def heartbeat(self, worker_id: str) -> None:
        """Outside any transaction: a long erasure must not make every worker look dead."""
        with self._store.one_query() as session:
            if not changed(session, update(WorkerRow).filter_by(id=worker_id).values(seen_at=SecondsAgo(0))):
                session.execute(insert(WorkerRow).values(id=worker_id, seen_at=SecondsAgo(0)))

    def leave(self, worker_id: str) -> None:
        """Its runs go back in the queue. A step still under way is cut short, so must store nothing."""
        with self._store.writing_rows() as session:
            held = update(RunRow).filter_by(worker_id=worker_id, status=RunStatus.RUNNING)
            back = held.values(status=RunStatus.QUEUED, version=RunRow.version + 1, attempts=RunRow.attempts - 1)
            changed(session, back)
            changed(session, delete(WorkerRow).filter_by(id=worker_id))

    def any_unfinished(self) -> bool:
        with self._store.reading() as session:
            return session.scalar(select(RunRow.id).where(RunRow.status.in_(UNFINISHED)).limit(1)) is not None

    def any_worker(self) -> bool:
        return self.workers() > 0

    def workers(self) -> int:
        with self._store.reading() as session:
            return len(session.scalars(_LIVING, {"silence": self.silence.total_seconds()}).all())

    def claim(self, worker_id: str) -> RunRow | None:
        """A run whose worker died, or else the oldest that is waiting, those in bulk last."""
        silence = {"silence": self.silence.total_seconds()}
        # An idle worker only reads.
        with self._store.one_query() as session:
            free = list(compress(_NEXT, session.connection().execute(_ANY, silence).one()))
        if not free:
            return None
        with self._store.writing_rows() as session:
            while run := next(filter(None, (session.scalar(each, silence) for each in free)), None):
                run.version += 1
                if run.attempts < ATTEMPTS:
                    run.status, run.worker_id, run.attempts = RunStatus.RUNNING, worker_id, run.attempts + 1
                    return run
                run.status, run.finished_at, run.error = RunStatus.GAVE_UP, now(), run.error or "worker_died"
                self._store.audit.record(session, "workflow", "run_gave_up", run=run.id, code=run.error)
                log.error("run_gave_up", extra={"details": {"run": run.id, "step": run.step, "code": run.error}})
        return None

    @contextmanager
    def completing(self, run: Claim, step: Step, progress: Progress) -> Iterator[Session]:
        """The transaction in which a step stores its results. It also moves the run on."""
        last = step is _STEPS[-1]
        moved = {"status": RunStatus.DONE, "finished_at": now()} if last else {"step": _STEPS[_STEPS.index(step) + 1]}
        values = {"run": run.id, "claimed": run.version, "finished": step, "progress": progress, **moved}
        with self._store.writing_rows() as session:
            if not session.connection().execute(_MOVE_ON, values).rowcount:
                raise BozzaError("run_taken_over", tr("Another worker has taken this run over."))
            yield session

    def release(self, claimed: RunRow, error: str) -> None:
        """Put a run back after a failure, which counts as an attempt."""
        with self._store.writing_rows() as session:
            mine = update(RunRow).filter_by(id=claimed.id, version=claimed.version, status=RunStatus.RUNNING)
            changed(session, mine.values(status=RunStatus.QUEUED, error=error))

    def gave_up(self) -> list[RunRow]:
        with self._store.reading() as session:
            return list(session.scalars(select(RunRow).filter_by(status=RunStatus.GAVE_UP).order_by(RunRow.created_at)))

    def retry(self, run_id: str, actor: str) -> None:
        """Queue a run that gave up, at the step where it stopped."""
        with self._store.writing_rows() as session:
            if retry_given_up(session, RunRow.id == run_id):
                self._store.audit.record(session, actor, "run_retried", run=run_id)


def retry_given_up(session: Session, which: ColumnElement[bool]) -> int:
    stuck = update(RunRow).where(which, RunRow.status == RunStatus.GAVE_UP)
    return changed(session, stuck.values(status=RunStatus.QUEUED, attempts=0, error=None, finished_at=None))
