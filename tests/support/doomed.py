"""Starts `bozza worker` processes, two at a time, and has them killed. A seed comes in; how they died goes out.

To make a kill cheap they are forked from this warm process, and parse in their own rather than in a child.
One kills itself at a point that the seed picks. The other is killed from here a moment later, wherever it is.
"""

import json
import os
import random
import signal
import sys
import tempfile
import threading
import time
from collections import Counter
from pathlib import Path
from unittest.mock import patch

import httpx
from sqlalchemy import Engine, event
from sqlalchemy.orm import Session

import bozza.app.daemon
from bozza.app.kinds import KIND_PACKAGES
from bozza.cli.app import build_app
from bozza.connectors import folder
from bozza.documents import worker
from bozza.intake.presence import Presence
from bozza.workers import WorkerPool
from tests.support.intake import receipt
from tests.support.office import office_at, take_in

# Where a worker can die, and the most times that it gets there first.
POINTS = {"write": 60, "before commit": 24, "after commit": 24, "download": 2, "before send": 1, "after send": 1}
# Its companion may take all the work of some kind.
MOST = {"after commit": 26, "idle": 3}


def light_fuse(point, count):
    passed, first = Counter(), threading.Lock()

    def reach(here):
        passed[here] += 1
        if (here, passed[here]) == (point, count) or passed[here] == MOST.get(here):
            # Another thread may get here before the signal does.
            first.acquire()
            os.write(1, json.dumps(here).encode() + b"\n")
            os.kill(os.getpid(), signal.SIGKILL)

    @event.listens_for(Engine, "after_cursor_execute")
    def executed(_connection, _cursor, statement, *_):
        if statement.startswith(("INSERT", "UPDATE", "DELETE")):
            reach("write")

    def send(transport, request, send=httpx.HTTPTransport.handle_request):
        if request.method == "POST":
            reach("before send")
        response = send(transport, request)
        reach("after send" if request.method == "POST" else "download")
        return response

    def missed(presence, missed=Presence.missed):
        return missed(presence) or reach("idle") or []

    Presence.missed = missed
    event.listen(Engine, "commit", lambda _: reach("before commit"))
    event.listen(Session, "after_commit", lambda _: reach("after commit"))
    httpx.HTTPTransport.handle_request = send


def fork(command, fuse=None):
    if pid := os.fork():
        return pid
    try:
        if fuse:
            light_fuse(*fuse)
        command(["worker"])
    finally:
        os._exit(1)


def warm_up():
    with patch.object(worker, "serve") as serve, patch.object(sys, "argv", ["", *KIND_PACKAGES]):
        worker.main()
    WorkerPool.call = lambda _, request, timeout=None: serve.call_args.args[1](request)
    folder.QUIET_SECONDS = 0
    bozza.app.daemon.start_logging()
    with (
        tempfile.TemporaryDirectory() as home,
        office_at(Path(home), database_url=None, key_file=Path(home, "key")) as office,
    ):
        take_in(office, {"a.pdf": receipt()})
    return build_app()


def main():
    command = warm_up()
    for seed in map(int, sys.stdin):
        dice = random.Random(seed)
        point = list(POINTS)[seed % len(POINTS)]
        first, second = fork(command, (point, dice.randint(1, POINTS[point]))), fork(command)
        ends = [os.waitpid(first, 0)[1]]
        time.sleep(dice.uniform(0, 0.05))
        os.kill(second, signal.SIGKILL)
        ends.append(os.waitpid(second, 0)[1])
        print(json.dumps([os.waitstatus_to_exitcode(end) for end in ends]), flush=True)


if __name__ == "__main__":
    main()
