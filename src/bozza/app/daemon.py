"""What a long-running Bozza is made of: the worker, its watches and its connections."""

import os
import random
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

from bozza.app.connections import connected
from bozza.app.logs import log_step, start_logging
from bozza.app.wiring import build_worker
from bozza.connectors.folder import LOOK_SECONDS, FolderSettings, WatchedFolder
from bozza.connectors.whatsapp.incoming import forget_old
from bozza.drafts.office import Office
from bozza.intake.decisions import OnDecision
from bozza.intake.watches import Watch
from bozza.intake.worker import Outbox
from bozza.settings import Settings
from bozza.tools.registry import Observer

_REFRESH_SECONDS = 1.0
_AT_A_DESK = 3
_NICE = 10


def give_way() -> None:
    """For a process that only works the queue, so that a desk on the same machine goes first."""
    if sys.platform != "win32":
        os.nice(_NICE)
    # Linux may share the cores among sessions first. A service leads its own, whereas a terminal's is not ours to slow.
    if sys.platform == "linux" and os.getsid(0) == os.getpid():
        with suppress(OSError):
            Path("/proc/self/autogroup").write_text(str(_NICE), encoding="ascii")


def refreshing(office: Office, *, at_desk: bool = False) -> Outbox:
    """Keeps up the summaries that lists show. One worker's look does for all, so each of ten rests ten times longer."""

    def rest() -> float:
        # At random, or those that started together would all look at the same moment.
        return _REFRESH_SECONDS * random.uniform(1, 2 * max(office.workers.count(), 1) - 1)

    def work() -> bool:
        # Long work in the desk's process slows its pages, so it leaves the rest to another worker if there is one.
        if at_desk and office.workers.count() > 1:
            office.returns.refresh_stale(_AT_A_DESK)
            return False
        return office.returns.refresh_stale() > 0

    return Outbox("summaries", office.returns.stale, work, rest)


@contextmanager
def working(
    office: Office,
    settings: Settings,
    observers: Sequence[Observer] = (),
    *,
    outside: bool = True,
    at_desk: bool = False,
) -> Iterator[list[OnDecision]]:
    """A running worker with its watches. Yields what must follow from every decision made meanwhile.

    Without `outside` it watches no folder and reaches no service, whatever the environment says.
    Only the one `at_desk` listens for webhooks.
    """
    start_logging()
    watches: list[Watch] = []
    if outside and (folder := FolderSettings().checked(settings.home)):
        watches.append((WatchedFolder(folder, office.store).look, LOOK_SECONDS))
    with (
        connected(office, settings.home, outside=outside, webhook=at_desk) as connections,
        build_worker(
            office,
            settings,
            listeners=connections.on_proposal,
            observers=[log_step, *observers],
            watches=[*watches, *connections.watches],
            outboxes=[refreshing(office, at_desk=at_desk), *connections.outboxes],
            upkeep=[office.memory.catch_up, partial(forget_old, office.store)],
        ) as worker,
        worker.running(),
    ):
        yield connections.on_decision
