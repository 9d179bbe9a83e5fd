"""What a long-running Bozza is made of: the worker, its watches and its connections."""

import os
import random
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial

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


def give_way() -> None:
    """For a process that only works the queue, so that a desk on the same machine goes first."""
    if sys.platform != "win32":
        os.nice(10)


def refreshing(office: Office) -> Outbox:
    """Keeps up the summaries that lists show. One worker's look does for all, so each of ten rests ten times longer."""

    def rest() -> float:
        # At random, or those that started together would all look at the same moment.
        return _REFRESH_SECONDS * random.uniform(1, 2 * max(office.workers.count(), 1) - 1)

    return Outbox("summaries", office.returns.stale, office.returns.refresh_stale, rest)


@contextmanager
def working(
    office: Office,
    settings: Settings,
    observers: Sequence[Observer] = (),
    *,
    outside: bool = True,
    webhook: bool = False,
) -> Iterator[list[OnDecision]]:
    """A running worker with its watches. Yields what must follow from every decision made meanwhile.

    Without `outside` it watches no folder and reaches no service, whatever the environment says.
    """
    start_logging()
    watches: list[Watch] = []
    if outside and (folder := FolderSettings().checked(settings.home)):
        watches.append((WatchedFolder(folder, office.store).look, LOOK_SECONDS))
    with (
        connected(office, settings.home, outside=outside, webhook=webhook) as connections,
        build_worker(
            office,
            settings,
            listeners=connections.on_proposal,
            observers=[log_step, *observers],
            watches=[*watches, *connections.watches],
            outboxes=[refreshing(office), *connections.outboxes],
            upkeep=[office.memory.catch_up, partial(forget_old, office.store)],
        ) as worker,
        worker.running(),
    ):
        yield connections.on_decision
