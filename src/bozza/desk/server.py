"""Listening, and stopping cleanly."""

import gc
import socket
import sys

import uvicorn
from fastapi import FastAPI

from bozza.core.errors import UsageError
from bozza.i18n import cause_of, tr
from bozza.ports import listener_at


def listen(host: str, port: int) -> socket.socket:
    try:
        return listener_at(host, port)
    except OSError as error:
        message = tr("Cannot listen on {host}:{port} ({why}). If Bozza is not running there, try --port.").format(
            host=host, port=port, why=cause_of(error)
        )
        raise UsageError("cannot_listen", message) from None


def run(app: FastAPI, listener: socket.socket) -> None:
    """Until a signal. There is no access log, since addresses hold searches and invitations."""
    config = uvicorn.Config(
        app,
        access_log=False,
        log_config=None,
        log_level="warning",
        server_header=False,
        proxy_headers=False,
        timeout_graceful_shutdown=5,
    )
    favour_pages()
    uvicorn.Server(config).run([listener])


def favour_pages() -> None:
    # Otherwise every full collection walks all that was imported, and stalls a page for a tenth of a second.
    gc.freeze()
    # After each query a page waits this long for a busy worker thread to give way. The default is five times more.
    sys.setswitchinterval(0.001)
