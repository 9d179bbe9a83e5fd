"""A worker: a DBOS executor with a heartbeat, which serves the intake queue and whatever else it is given."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from datetime import timedelta
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from bozza.core.hashing import new_id
from bozza.intake.presence import SILENCE, Presence
from bozza.intake.runs import Runs
from bozza.intake.watches import Rest, Watch, watching
from bozza.intake.workflow import Intake
from bozza.store.store import Store
from bozza.store.tables.runs import QUEUE
from bozza.store.workflows import enqueue_sole
from bozza.tools.registry import Registry, log_failure

if TYPE_CHECKING:
    from bozza.intake.executor import Executor

IDLE_SECONDS = 0.25
KEPT_FOR = timedelta(days=7)
_FIRST_RETRY_SECONDS = 1.0
_GRACE_SECONDS = 10
_UPKEEP, _HOURLY = "upkeep", "0 * * * *"

# Done hourly by one of the office's workers, and repeated until it returns a false value.
Upkeep = Callable[[], object]


class Outbox(NamedTuple):
    """Work such as calls to an outside service. When any is due, a workflow repeats `work` while that finds more.

    The office has one such workflow at a time, so calls keep their order, and a dead worker's are taken over with it.
    """

    name: str
    any_due: Callable[[], object]
    work: Callable[[], object]
    rest: Rest


class Worker:
    """Works the queue, either until it is empty or in the background. DBOS is loaded only then."""

    def __init__(
        self,
        store: Store,
        steps: Registry,
        *,
        threads: int,
        watches: Sequence[Watch] = (),
        outboxes: Sequence[Outbox] = (),
        upkeep: Sequence[Upkeep] = (),
    ) -> None:
        self._store = store
        self._steps = steps
        self._threads = threads
        self._watches = watches
        self._outboxes = outboxes
        self._upkeep = upkeep
        self._presence = Presence(store)

    def drain(self) -> None:
        """Work until the queue is empty. What fails is tried again at once."""
        runs = Runs(self._store)
        if runs.any_unfinished():
            with self._alive(_GRACE_SECONDS, pause=0) as executor:
                while runs.any_unfinished():
                    executor.wait(IDLE_SECONDS)

    def running(self, grace: float = _GRACE_SECONDS) -> AbstractContextManager["Executor"]:
        """Work in the background. At the end a workflow under way gets `grace` seconds; then it is left to others."""
        return self._alive(grace, _FIRST_RETRY_SECONDS)

    @contextmanager
    def _alive(self, grace: float, pause: float) -> Iterator["Executor"]:
        from bozza.intake.executor import Executor

        # A new id each time: DBOS would run again whatever is under way under the id that it is launched with.
        worker_id = new_id("wo")
        beat: Watch = (partial(self._presence.beat, worker_id), SILENCE.total_seconds() / 5)
        with ExitStack() as stack:
            self._presence.beat(worker_id)
            stack.callback(self._presence.leave, worker_id)
            stack.enter_context(watching([beat], grace))
            executor = Executor(self._store, worker_id)
            intake = Intake(self._store, self._steps, executor, threads=self._threads, pause=pause)
            executor.serve(QUEUE, intake.run, at_once=self._threads)
            watches: list[Watch] = [
                (executor.glance, IDLE_SECONDS),
                (partial(self._take_over, executor, worker_id), 1),
                *self._watches,
            ]
            for outbox in self._outboxes:
                executor.serve(outbox.name, partial(_work_off, executor, [outbox.work]), at_once=1)
                watches.append((partial(self._call_for, executor, outbox), outbox.rest))
            if self._upkeep:
                tasks: list[Upkeep] = [partial(executor.archive, KEPT_FOR), self._presence.forget_dead, *self._upkeep]
                executor.serve(_UPKEEP, partial(_work_off, executor, tasks), at_once=1)
            stack.enter_context(executor.running(grace))
            if self._upkeep:
                executor.schedule(_UPKEEP, _HOURLY)
            stack.enter_context(watching(watches, grace))
            stack.callback(executor.take_no_more)
            yield executor

    def _take_over(self, executor: "Executor", own_id: str) -> None:
        """A laptop that wakes has itself been silent."""
        if dead := [each for each in self._presence.missed() if each != own_id]:
            executor.take_over(dead)

    def _call_for(self, executor: "Executor", outbox: Outbox) -> None:
        if outbox.any_due():
            with self._store.writing_rows() as session:
                enqueue_sole(session, outbox.name)
            executor.look()


def _work_off(executor: "Executor", tasks: Sequence[Callable[[], object]], _: str) -> None:
    """An exception must not end the workflow: DBOS would store its text."""
    for task in tasks:
        try:
            while not executor.is_stopping and task():
                pass
        except Exception as error:
            log_failure("worker", error)
