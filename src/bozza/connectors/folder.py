"""A watched folder, such as a scanner's. Files are taken in once they are whole, and are never moved or changed."""

import hashlib
import logging
import os
import stat
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from pydantic_settings import BaseSettings, SettingsConfigDict

from bozza.core.errors import BozzaError, UsageError
from bozza.documents.files import files_under, load
from bozza.i18n import tr
from bozza.intake.inbox import Inbox
from bozza.store.store import Store
from bozza.store.tables.folders import FolderMarkRow
from bozza.store.values import Arrival

log = logging.getLogger(__name__)

CHANNEL = "folder"
LOOK_SECONDS = 1.0
QUIET_SECONDS = 3.0
# A scanner leaves its PDF open while someone fetches the next sheet.
UNFINISHED_SECONDS = 300.0

_TEMPORARY = (".part", ".partial", ".tmp", ".crdownload", ".download", ".filepart", "~")
# How a file of each format begins, and what its last bytes hold once it is whole.
_ENDINGS = {b"%PDF": b"%%EOF", b"\xff\xd8": b"\xff\xd9", b"\x89PNG": b"IEND", b"PK\x03\x04": b"PK\x05\x06"}
_TAIL_BYTES = 1024
# However many files pile up, looking at them takes at most this share of a processor.
_DUTY = 0.005


class FolderSettings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="BOZZA_", env_ignore_empty=True, frozen=True)

    watch_folder: Path | None = None

    def checked(self, home: Path) -> Path | None:
        if self.watch_folder is None:
            return None
        folder = self.watch_folder.expanduser().resolve()
        if not folder.is_dir() or not os.access(folder, os.R_OK | os.X_OK):
            raise UsageError(
                "bad_setting",
                tr("BOZZA_WATCH_FOLDER names {folder}, which is not a readable folder.").format(folder=folder),
            )
        if home.resolve().is_relative_to(folder) or folder.is_relative_to(home.resolve()):
            raise UsageError(
                "bad_setting", tr("BOZZA_WATCH_FOLDER overlaps the workspace. Choose a folder outside it.")
            )
        return folder


class _State(NamedTuple):
    path: Path
    size: int
    changed_ns: int


class WatchedFolder:
    """It polls, because network shares send no notice of changes."""

    def __init__(self, folder: Path, store: Store, clock: Callable[[], float] = time.monotonic) -> None:
        self._folder = folder
        self._store = store
        self._clock = clock
        self._taken: set[_State] = set()
        self._refused: set[_State] = set()
        self._since: dict[_State, float] = {}
        self._next_look = 0.0

    def look(self) -> None:
        if self._clock() < self._next_look:
            return
        started = time.thread_time()
        present = {state for path in files_under(self._folder) if (state := _state(path))}
        self._next_look = self._clock() + (time.thread_time() - started) / _DUTY
        self._taken &= present
        self._refused &= present
        self._since = {state: self._since.get(state, self._clock()) for state in present - self._taken}
        for state, since in sorted(self._since.items()):
            if (quiet := self._clock() - since) >= QUIET_SECONDS and self._take(state, quiet):
                self._taken.add(state)

    def _take(self, state: _State, quiet: float) -> bool:
        """The mark is stored last: after a crash the file is received again, which the inbox recognises."""
        # A name that is not valid text could not be stored.
        name = os.fsencode(state.path.relative_to(self._folder).as_posix()).decode(errors="replace")
        mark = self._store.keys.digest("folder", f"{name}:{state.size}:{state.changed_ns}")
        if self._is_marked(mark):
            return True
        try:
            data = load(state.path)
        except BozzaError as error:
            self._report(state, error.code)
            return False
        if _state(state.path) != state or (_is_cut_short(data) and quiet < UNFINISHED_SECONDS):
            return False
        # Renaming a scan, or tidying it into a subfolder, keeps its content and its time.
        moved = self._store.keys.digest("folder content", f"{hashlib.sha256(data).hexdigest()}:{state.changed_ns}")
        if not self._is_marked(moved):
            Inbox(self._store).receive(data, Arrival(name=name, folder=str(self._folder)), CHANNEL, CHANNEL)
        with self._store.writing() as session:
            for digest in (mark, moved):
                session.merge(FolderMarkRow(digest=digest))
        return True

    def _is_marked(self, mark: str) -> bool:
        with self._store.reading() as session:
            return session.get(FolderMarkRow, mark) is not None

    def _report(self, state: _State, code: str) -> None:
        """Once for each file, though it is tried again: a scanner may only be holding it locked."""
        if state not in self._refused:
            self._refused.add(state)
            log.warning("watched_file_refused", extra={"details": {"code": code}})
            self._store.record(CHANNEL, "file_refused", code=code)


def _state(path: Path) -> _State | None:
    """None for what is not a paper yet. A link is none either: it could lead anywhere on this machine."""
    if not path.name.lower().endswith(_TEMPORARY):
        with suppress(OSError):
            if (about := path.lstat()).st_size and stat.S_ISREG(about.st_mode):
                return _State(path, about.st_size, about.st_mtime_ns)
    return None


def _is_cut_short(data: bytes) -> bool:
    """Phones append their own data after a JPEG's end, so there it may come anywhere after the last scan begins."""
    tail = data[data.rfind(b"\xff\xda") :] if data.startswith(b"\xff\xd8") else data[-_TAIL_BYTES:]
    return any(data.startswith(start) and end not in tail for start, end in _ENDINGS.items())
