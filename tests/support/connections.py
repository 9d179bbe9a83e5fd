"""A daemon with connections, and moving the clock of their rows."""

import os
import subprocess
from contextlib import contextmanager, suppress

import httpx
from sqlalchemy import update

from bozza.store.columns import now
from tests.support.intake import until
from tests.support.programs import BOZZA, PLAIN, free_port


def make_due(office, table):
    """As if every pause had run out."""
    with office.store.writing() as session:
        session.execute(update(table).where(table.due_at.is_not(None)).values(due_at=now()))


def grow_old(office, table, by, *columns):
    with office.store.writing() as session:
        for row in session.query(table):
            for column in columns:
                if getattr(row, column):
                    setattr(row, column, getattr(row, column) - by)


@contextmanager
def serving(home, log, **environment):
    """`bozza serve`, once it is ready. Yields its process and the desk's address."""
    port = free_port()
    environment = os.environ | {"BOZZA_HOME": str(home), "BOZZA_MAX_WORKERS": "1", "BOZZA_TIMEOUT": "300"} | environment
    with log.open("wb") as output:
        command = [*BOZZA, "serve", "--port", str(port)]
        server = subprocess.Popen(command, env=environment, stdin=subprocess.DEVNULL, stdout=output, stderr=output)

    def is_ready():
        assert server.poll() is None, log.read_text()
        with suppress(httpx.TransportError):
            return httpx.get(f"http://127.0.0.1:{port}/health/ready", timeout=60, **PLAIN).is_success
        return False

    try:
        until(is_ready)
        yield server, f"http://127.0.0.1:{port}"
    finally:
        server.terminate()
        server.wait()
