"""A worker takes runs from the queue and walks each through its remaining steps."""

import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from typing import NamedTuple

from bozza.core.hashing import new_id
from bozza.intake.runs import ATTEMPTS, Runs
from bozza.store.tables.runs import RunRow
from bozza.store.values import Step
from bozza.tools.registry import Registry, log_failure
from bozza.tools.tool import Failed

IDLE_SECONDS = 0.25
PAUSE_AFTER_FAILURE = 2.0
_FIRST_RETRY_SECONDS = 1.0
_GRACE_SECONDS = 10

# Something to do again and again, and the seconds to rest whenever it returns a false value.
Schedule = tuple[Callable[[], object], float]


class _Failure(NamedTuple):
    run: RunRow
    code: str
    retry_at: float


class Worker:
    """Works the queue, either until it is empty or in the background."""

    def __init__(self, runs: Runs, steps: Registry, *, threads: int, schedules: Sequence[Schedule] = ()) -> None:
        self.id = new_id("wo")
        self._runs = runs
        self._steps = steps
        self._threads = threads
        self._schedules = schedules
        self._stop = threading.Event()
        self._failures: list[_Failure] = []
        self._releasing = threading.Lock()

    def work_once(self, pause: float = 0) -> bool:
        """Take one run as far as it goes. False if there was none.

        A run that fails waits `pause` seconds, and twice as long each time, while others go ahead.
        """
        self._release_failed()
        run = self._runs.claim(self.id)
        if run and (failed := self._walk(run)):
            step, code = failed
            attempts = run.attempts if step == run.step else 1
            wait = pause * 2 ** (attempts - 1) if attempts < ATTEMPTS else 0
            self._failures.append(_Failure(run, code, time.monotonic() + wait))
            self._release_failed()
        return run is not None

    def drain(self) -> None:
        """Work in this thread until the queue is empty."""
        with self._alive([], grace=_GRACE_SECONDS):
            while self.work_once():
                pass

    def running(self, grace: float = _GRACE_SECONDS) -> AbstractContextManager[None]:
        """Work in the background. At the end a step under way gets `grace` seconds; then its run is left to others."""
        # Between them, the threads look at the queue no more often than one would.
        work: Schedule = (partial(self.work_once, _FIRST_RETRY_SECONDS), IDLE_SECONDS * self._threads)
        return self._alive([*[work] * self._threads, *self._schedules], grace)

    @contextmanager
    def _alive(self, schedules: list[Schedule], grace: float) -> Iterator[None]:
        self._stop.clear()
        beat = partial(self._runs.heartbeat, self.id)
        beat()
        schedules = [*schedules, (beat, self._runs.silence.total_seconds() / 5)]
        threads = [threading.Thread(target=self._repeat, args=schedule, daemon=True) for schedule in schedules]
        for thread in threads:
            thread.start()
        try:
            yield
        finally:
            self._stop.set()
            deadline = time.monotonic() + grace
            for thread in threads:
                thread.join(max(deadline - time.monotonic(), 0))
            self._runs.leave(self.id)

    def _walk(self, run: RunRow) -> tuple[Step, str] | None:
        """The step that failed and its code, if one did."""
        steps, progress = list(Step), run.progress
        claim = {"id": run.id, "version": run.version, "file_id": run.file_id}
        for step in steps[steps.index(Step(run.step)) :]:
            if self._stop.is_set():
                break
            result = self._steps.call(step, claim | {"progress": progress})
            if isinstance(result, Failed):
                return step, result.code
            progress = result.value
        return None

    def _release_failed(self) -> None:
        """Kept until the database takes them: no one would take a run over from a worker that is alive."""
        with self._releasing:
            for failure in [each for each in self._failures if each.retry_at <= time.monotonic()]:
                self._runs.release(failure.run, failure.code)
                self._failures.remove(failure)

    def _repeat(self, schedule: Callable[[], object], rest: float) -> None:
        while not self._stop.is_set():
            try:
                if not schedule():
                    self._stop.wait(rest)
            except Exception as error:
                # The database may be away for a moment; the worker outlives that.
                log_failure("worker", error)
                self._stop.wait(PAUSE_AFTER_FAILURE)
