"""Running `bozza` and the system programs that tests need."""

import itertools
import json
import os
import shutil
import socket
import subprocess
import sys
from contextlib import suppress

import pytest

BOZZA = [sys.executable, "-m", "bozza"]
# For httpx on loopback: no proxy, and no certificates, which take longer to load than a request does.
PLAIN = {"trust_env": False, "verify": False}
# Below those that the system gives out, and apart from other test processes', so none is taken before it is used.
_PORTS = itertools.cycle(range(10_000 + os.getpid() % 200 * 100, 10_100 + os.getpid() % 200 * 100))


def lacking(what):
    """Skip the test; under CI, fail it."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{what} is not installed")


def need(*names):
    """The path of the first of these programs that is installed."""
    for name in names:
        if path := shutil.which(name):
            return path
    return lacking(names[0])


def run_bozza(*arguments, stdin="", cwd=None, **env):
    return subprocess.run(
        [*BOZZA, *map(str, arguments)],
        input=stdin,
        cwd=cwd,
        env=os.environ | {name: str(value) for name, value in env.items()},
        capture_output=True,
        text=True,
        timeout=600,
    )


def json_lines(text):
    return [json.loads(line) for line in text.splitlines()]


def free_port():
    for port in itertools.islice(_PORTS, 100):
        with suppress(OSError), socket.create_server(("127.0.0.1", port)):
            return port
    raise OSError("No port is free.")
