"""What a long-running Bozza is made of: the worker, its schedules and its connections."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial

from bozza.app.connections import connected
from bozza.app.logs import log_step, start_logging
from bozza.app.wiring import build_worker
from bozza.connectors.folder import LOOK_SECONDS, FolderSettings, WatchedFolder
from bozza.drafts.office import Office
from bozza.intake.archive import archive_runs
from bozza.intake.decisions import OnDecision
from bozza.intake.worker import Schedule
from bozza.settings import Settings
from bozza.tools.registry import Observer

_REFRESH_SECONDS = 1.0
_ARCHIVE_SECONDS = 3600.0


@contextmanager
def working(
    office: Office,
    settings: Settings,
    observers: Sequence[Observer] = (),
    *,
    outside: bool = True,
    webhook: bool = False,
) -> Iterator[list[OnDecision]]:
    """A running worker with its schedules. Yields what must follow from every decision made meanwhile.

    Without `outside` it watches no folder and reaches no service, whatever the environment says.
    """
    start_logging()
    schedules: list[Schedule] = [
        (office.returns.refresh_stale, _REFRESH_SECONDS),
        (partial(archive_runs, office.store), _ARCHIVE_SECONDS),
        (office.memory.catch_up, _ARCHIVE_SECONDS),
    ]
    if outside and (folder := FolderSettings().checked(settings.home)):
        schedules.append((WatchedFolder(folder, office.store).look, LOOK_SECONDS))
    with (
        connected(office, settings.home, outside=outside, webhook=webhook) as connections,
        build_worker(
            office,
            settings,
            listeners=connections.on_proposal,
            observers=[log_step, *observers],
            schedules=[*schedules, *connections.schedules],
        ) as worker,
        worker.running(),
    ):
        yield connections.on_decision
