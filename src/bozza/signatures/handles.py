"""Opaque names for files found by listing a folder, because file names carry people's names."""

import os
import re
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

from bozza.core.errors import BozzaError
from bozza.core.hashing import new_id
from bozza.i18n import tr


def is_handle(text: str) -> bool:
    return bool(re.fullmatch("file_[0-9a-f]{16}", text))


class Handles:
    """A file keeps its handle. They live in one small file of their own, so that no workspace is needed."""

    def __init__(self, home: Path) -> None:
        self._file = home / "handles.sqlite3"

    def name(self, paths: Sequence[Path]) -> list[str]:
        keys = [os.fsencode(path) for path in paths]
        with self._database() as database:
            database.executemany("INSERT OR IGNORE INTO handles VALUES (?, ?)", [(new_id("file"), key) for key in keys])
            return [database.execute("SELECT handle FROM handles WHERE path = ?", [key]).fetchone()[0] for key in keys]

    def resolve(self, handle: str) -> Path | None:
        if not self._file.exists():
            return None
        with self._database() as database:
            found = database.execute("SELECT path FROM handles WHERE handle = ?", [handle]).fetchone()
        return Path(os.fsdecode(found[0])) if found else None

    @contextmanager
    def _database(self) -> Iterator[sqlite3.Connection]:
        try:
            self._file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._file.touch(mode=0o600)
            with closing(sqlite3.connect(self._file)) as database, database:
                database.execute("CREATE TABLE IF NOT EXISTS handles (handle TEXT PRIMARY KEY, path BLOB UNIQUE)")
                yield database
        except (OSError, sqlite3.Error):
            message = tr("File handles cannot be kept. Make BOZZA_HOME writable, or delete its handles.sqlite3.")
            raise BozzaError("handles_unavailable", message) from None
