"""`bozza worker`: reading the queued files."""

import signal
import time
from typing import Annotated

import typer

from bozza.cli.language import local

app = typer.Typer()

_GLANCE_SECONDS = 0.2


@app.command(help=local("Read queued papers until stopped. Several workers can share one workspace."))
def worker(
    until_idle: Annotated[
        float | None,
        typer.Option(min=0, metavar="SECONDS", help=local("Stop once the queue has been empty for this long.")),
    ] = None,
) -> None:
    from bozza.app.daemon import give_way, working
    from bozza.app.wiring import open_office
    from bozza.settings import Settings

    give_way()
    settings, signals = Settings(), []
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, lambda number, _: signals.append(number))
    with open_office(settings, create=True) as office, working(office, settings):
        busy_at = time.monotonic()
        while not signals:
            time.sleep(_GLANCE_SECONDS)
            if until_idle is None or office.runs.any_unfinished():
                busy_at = time.monotonic()
            elif time.monotonic() - busy_at >= until_idle:
                break
