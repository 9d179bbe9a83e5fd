"""The desk put together, with a worker behind it."""

from collections.abc import Iterator
from contextlib import contextmanager

from fastapi import FastAPI

from bozza.app.daemon import working
from bozza.app.kinds import KIND_PACKAGES
from bozza.app.readiness import Readiness
from bozza.connectors.folder import FolderSettings
from bozza.desk.app import create_app
from bozza.desk.desk import Desk
from bozza.desk.health import health_routes
from bozza.desk.metrics import Metrics
from bozza.desk.warming import kept_warm
from bozza.documents.reader import Reader
from bozza.drafts.office import Office
from bozza.settings import Settings


@contextmanager
def serving(
    office: Office, settings: Settings, demo_password: str | None = None, year: int | None = None
) -> Iterator[FastAPI]:
    """The application, with a worker running behind it and the webhook on a port of its own."""
    metrics, outside = Metrics(office), demo_password is None
    watched = FolderSettings().checked(settings.home) if outside else None
    with (
        working(office, settings, [metrics.observe], outside=outside, at_desk=True) as listeners,
        Reader(KIND_PACKAGES, 1, settings.timeout) as reader,
    ):
        desk = Desk(office, settings, reader, listeners=listeners, demo_password=demo_password, year=year)
        app = create_app(desk)
        app.include_router(health_routes(Readiness(office, reader, settings.home, watched)))
        app.include_router(metrics.routes())
        with kept_warm(app):
            yield app
