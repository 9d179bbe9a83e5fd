"""One version's own Python environment: making it, and asking whether it is ready to serve."""

import os
import socket
import subprocess
import sys
import time
import venv
from pathlib import Path

import httpx

from bozza.core.errors import BozzaError
from bozza.i18n import Text, cause_of, tr
from bozza.release.contents import REQUIREMENTS, Release

WINDOWS = os.name == "nt"
_SECONDS_TO_STOP = 20


def create(folder: Path, release: Release, files: Path) -> None:
    """Install the verified `files`. Each dependency is either among them, or fetched by its signed hash."""
    venv.create(folder, clear=True, symlinks=not WINDOWS)
    origin = ["--no-index", "--find-links", str(files)] if release.dependencies else ["--require-hashes"]
    _pip_install(folder, *origin, "--requirement", str(files / REQUIREMENTS))
    _pip_install(folder, "--no-index", str(files / release.wheel))


def check_ready(folder: Path, seconds: float, log: Path) -> None:
    """Serve the workspace from this environment, on a spare loopback port, until it says that it is ready."""
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    with log.open("wb") as output:
        try:
            server = subprocess.Popen(
                [_program(folder, "bozza"), "serve", "--port", str(port)],
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                env=_variables(),
            )
        except OSError as error:
            raise _not_ready(
                folder,
                tr("could not start ({why})").format(why=cause_of(error)),
                log,
            ) from error
    try:
        deadline = time.monotonic() + seconds
        with httpx.Client(trust_env=False) as client:
            while not _answers_ready(client, port):
                if server.poll() is not None:
                    raise _not_ready(
                        folder,
                        tr("stopped with status {status}").format(status=server.returncode),
                        log,
                    )
                if time.monotonic() > deadline:
                    raise _not_ready(
                        folder,
                        tr("was not ready within {seconds:g} seconds (--wait)").format(seconds=seconds),
                        log,
                    )
                time.sleep(0.2)
    finally:
        _stop(server)


def _not_ready(folder: Path, reason: Text, log: Path) -> BozzaError:
    return BozzaError(
        "release_unhealthy",
        tr("Version {name} {reason}, so nothing was switched. See {log}.").format(
            name=folder.name, reason=reason, log=log
        ),
    )


def _answers_ready(client: httpx.Client, port: int) -> bool:
    try:
        return client.get(f"http://127.0.0.1:{port}/health/ready").status_code == httpx.codes.OK
    except httpx.TransportError:
        return False


def _stop(server: subprocess.Popen[bytes]) -> None:
    server.terminate()
    try:
        server.wait(_SECONDS_TO_STOP)
    except subprocess.TimeoutExpired:
        server.kill()
        server.wait()


def _pip_install(folder: Path, *arguments: str) -> None:
    pip = [sys.executable, "-P", "-m", "pip", "--python", _program(folder, "python"), "--disable-pip-version-check"]
    # Building from source would run build tools that no signed hash covers.
    options = ["--quiet", "--no-input", "--no-deps", "--only-binary", ":all:"]
    done = subprocess.run(
        [*pip, "install", *options, *arguments], capture_output=True, text=True, errors="replace", env=_variables()
    )
    if done.returncode:
        message = tr("Version {name} could not be installed, so nothing was switched. pip said:\n{output}")
        raise BozzaError(
            "release_not_installable", message.format(name=folder.name, output=done.stderr.strip()[-1000:])
        )


def _program(folder: Path, name: str) -> str:
    return str(folder / "Scripts" / f"{name}.exe" if WINDOWS else folder / "bin" / name)


def _variables() -> dict[str, str]:
    """Ours, without those that would let other code stand in for the release's."""
    return {name: value for name, value in os.environ.items() if name not in ("PYTHONPATH", "PYTHONHOME")}
