"""The versions on this machine, and the pointer to the one in use. Nothing here opens the workspace."""

import hashlib
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from filelock import FileLock, Timeout
from packaging.version import Version

from bozza.atomic import PUBLIC, write_whole
from bozza.core.errors import BozzaError, UsageError
from bozza.core.hashing import canonical_hash
from bozza.i18n import tr
from bozza.release import environment
from bozza.release.contents import Release
from bozza.release.source import fetch, read_root

# The pointer is a file that a launcher reads, because Windows cannot swap a link to a folder in one step.
_SHELL_LAUNCHER = b"""#!/bin/sh
BOZZA_PREFIX=$(dirname "$(readlink -f "$0")")
export BOZZA_PREFIX
read -r version < "$BOZZA_PREFIX/current"
exec "$BOZZA_PREFIX/versions/$version/bin/bozza" "$@"
"""
_WINDOWS_LAUNCHER = rb"""@echo off
setlocal
set "BOZZA_PREFIX=%~dp0"
set /p version=<"%~dp0current"
"%~dp0versions\%version%\Scripts\bozza.exe" %*
""".replace(b"\n", b"\r\n")


class Installation:
    """Installs, switches and rolls back the versions under one prefix."""

    def __init__(self, prefix: Path) -> None:
        self.prefix = prefix.expanduser().absolute()
        self.launcher = self.prefix / ("bozza.cmd" if environment.WINDOWS else "bozza")
        self._pointer = self.prefix / "current"
        self._trust = self.prefix / "trust"
        self._pinned_root = self._trust / "publisher.json"
        self._log = self.prefix / "readiness.log"

    def versions(self) -> list[str]:
        """The version in use, then those to roll back to, newest first."""
        return self._pointer.read_text(encoding="utf-8").split() if self._pointer.exists() else []

    def verify(self, source: str, root: Path | None) -> Release:
        """Judge a release as `install` would, without running it or remembering it."""
        with TemporaryDirectory() as seen, TemporaryDirectory() as files:
            if self._pinned_root.exists():
                shutil.copytree(self._trust, seen, dirs_exist_ok=True)
            release = fetch(source, self._trusted_root(root), Path(seen), Path(files))
        self._check_not_older(release)
        return release

    def install(self, source: str, root: Path | None, wait: float) -> bool:
        """Switch to the release if it proves ready. False if it was already in use."""
        with self._alone(), TemporaryDirectory(dir=self.prefix) as files:
            release = self._fetch_and_remember(source, self._trusted_root(root), Path(files))
            self._check_not_older(release)
            version, earlier = str(release.version), self.versions()
            if version in earlier:
                return False
            self._prepare(release, Path(files), wait)
            write_whole(self.launcher, _WINDOWS_LAUNCHER if environment.WINDOWS else _SHELL_LAUNCHER, mode=0o755)
            self._point_to([version, *earlier])
            return True

    def roll_back(self, wait: float) -> None:
        """Switch to the previous version if it proves ready on the workspace as it is now."""
        with self._alone():
            earlier = self.versions()[1:]
            if not earlier:
                message = tr(
                    "{prefix} holds no earlier version. Check --prefix, or install a corrected release."
                ).format(prefix=self.prefix)
                raise BozzaError("no_earlier_release", message)
            environment.check_ready(self._folder(earlier[0]), wait, self._log)
            self._point_to(earlier)

    def _prepare(self, release: Release, files: Path, wait: float) -> None:
        folder = self._folder(str(release.version))
        proven = folder / "proven"
        digest = canonical_hash([hashlib.sha256((files / name).read_bytes()).hexdigest() for name in release.files])
        if proven.exists() and proven.read_bytes() == digest.encode():
            # It was rolled back from and may still be running, so it is neither rebuilt nor removed.
            environment.check_ready(folder, wait, self._log)
            return
        try:
            environment.create(folder, release, files)
            environment.check_ready(folder, wait, self._log)
        except BaseException:
            shutil.rmtree(folder, ignore_errors=True)
            raise
        proven.write_bytes(digest.encode())

    def _trusted_root(self, offered: Path | None) -> bytes:
        if not self._pinned_root.exists():
            if offered is None:
                raise UsageError(
                    "no_trusted_root", tr("No publisher is trusted yet. Name their root.json with --root.")
                )
            return read_root(offered)
        pinned = self._pinned_root.read_bytes()
        if offered and read_root(offered) != pinned:
            message = tr("Another publisher is trusted here. Leave out --root, or delete {trust} to change.").format(
                trust=self._trust
            )
            raise UsageError("other_trusted_root", message)
        return pinned

    def _fetch_and_remember(self, source: str, root: bytes, files: Path) -> Release:
        if self._pinned_root.exists():
            return fetch(source, root, self._trust, files)
        # A root is pinned only once a release has verified against it, so a mistaken --root does not stick.
        shutil.rmtree(self._trust, ignore_errors=True)
        release = fetch(source, root, self._trust, files)
        write_whole(self._pinned_root, root, PUBLIC)
        return release

    def _check_not_older(self, release: Release) -> None:
        if (versions := self.versions()) and release.version < Version(versions[0]):
            message = tr("Version {version} is older than {versions}. Go back with `bozza release rollback`.").format(
                version=release.version, versions=versions[0]
            )
            raise BozzaError("release_older", message)

    def _folder(self, version: str) -> Path:
        return self.prefix / "versions" / version

    def _point_to(self, versions: list[str]) -> None:
        write_whole(self._pointer, "".join(version + os.linesep for version in versions).encode(), PUBLIC)

    @contextmanager
    def _alone(self) -> Iterator[None]:
        self.prefix.mkdir(parents=True, exist_ok=True)
        try:
            with FileLock(self.prefix / "lock", blocking=False):
                yield
        except Timeout as error:
            raise BozzaError(
                "release_busy", tr("Another install or rollback is running. Wait for it to end.")
            ) from error
