"""Looking, over and over, at things that tell no one when they change."""

import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from bozza.tools.registry import log_failure

PAUSE_AFTER_FAILURE = 2.0

# Seconds, or what works them out.
Rest = float | Callable[[], float]
# A look, and the rest that follows whenever it returns a false value.
# It is no workflow, since an idle worker would then write all the time.
Watch = tuple[Callable[[], object], Rest]


@contextmanager
def watching(watches: Sequence[Watch], grace: float) -> Iterator[None]:
    """Each in a thread of its own. At the end a look that is under way gets `grace` seconds."""
    stop = threading.Event()

    def repeat(look: Callable[[], object], rest: Rest) -> None:
        while not stop.is_set():
            try:
                if not look():
                    stop.wait(rest() if callable(rest) else rest)
            except Exception as error:
                # The database may be away for a moment; a watch outlives that.
                log_failure("worker", error)
                stop.wait(PAUSE_AFTER_FAILURE)

    threads = [threading.Thread(target=repeat, args=watch, daemon=True) for watch in watches]
    for thread in threads:
        thread.start()
    try:
        yield
    finally:
        stop.set()
        deadline = time.monotonic() + grace
        for thread in threads:
            thread.join(max(deadline - time.monotonic(), 0))
