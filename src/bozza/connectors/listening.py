"""Serving a small web application from a thread."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

import uvicorn
from starlette.types import ASGIApp

from bozza.core.errors import UsageError
from bozza.i18n import cause_of, tr
from bozza.ports import listener_at


@contextmanager
def listening(site: ASGIApp, host: str, port: int, settings: str) -> Iterator[uvicorn.Server]:
    try:
        listener = listener_at(host, port)
    except OSError as error:
        message = tr("Cannot listen on {host}:{port} ({why}). Check {settings}.").format(
            host=host, port=port, why=cause_of(error), settings=settings
        )
        raise UsageError("cannot_listen", message) from None
    # No access log: a handshake carries its token in the query.
    config = uvicorn.Config(
        site,
        log_config=None,
        access_log=False,
        server_header=False,
        ws="none",
        lifespan="off",
        timeout_graceful_shutdown=1,
    )
    server = uvicorn.Server(config)
    thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
    thread.start()
    try:
        yield server
    finally:
        server.should_exit = True
        thread.join()
        listener.close()
