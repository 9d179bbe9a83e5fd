"""Opaque names for files found by listing a folder, because file names carry people's names."""

import os
import re
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESSIV

from bozza.atomic import write_whole
from bozza.core.errors import BozzaError
from bozza.core.hashing import new_id
from bozza.i18n import tr
from bozza.settings import Settings

HANDLES = "handles.sqlite3"


def is_handle(text: str) -> bool:
    return bool(re.fullmatch("file_[0-9a-f]{16}", text))


class Handles:
    """A file keeps its handle. They have a small file and a key of their own, so that no workspace is needed."""

    def __init__(self, settings: Settings) -> None:
        self._file = settings.home / HANDLES
        self._key_file = settings.key_folder / "handles.key"

    def name(self, paths: Sequence[Path]) -> list[str]:
        with self._database() as (database, cipher):
            sealed = [cipher.encrypt(os.fsencode(path), None) for path in paths]
            database.executemany(
                "INSERT OR IGNORE INTO sealed VALUES (?, ?)", [(new_id("file"), each) for each in sealed]
            )
            return [
                database.execute("SELECT handle FROM sealed WHERE path = ?", [each]).fetchone()[0] for each in sealed
            ]

    def resolve(self, handle: str) -> Path | None:
        if not self._file.exists():
            return None
        with self._database() as (database, cipher), suppress(InvalidTag):
            if found := database.execute("SELECT path FROM sealed WHERE handle = ?", [handle]).fetchone():
                return Path(os.fsdecode(cipher.decrypt(found[0], None)))
        return None

    @contextmanager
    def _database(self) -> Iterator[tuple[sqlite3.Connection, AESSIV]]:
        try:
            self._file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._file.touch(mode=0o600)
            with closing(sqlite3.connect(self._file)) as database, database:
                database.execute("PRAGMA secure_delete = ON")
                # The lock also keeps two processes from each making a key.
                database.execute("BEGIN IMMEDIATE")
                database.execute("CREATE TABLE IF NOT EXISTS sealed (handle TEXT PRIMARY KEY, path BLOB UNIQUE)")
                cipher = self._cipher()
                _seal_clear_paths(database, cipher)
                yield database, cipher
        except (OSError, ValueError, sqlite3.Error):
            message = tr("File handles cannot be kept. Make BOZZA_HOME writable, or delete its handles.sqlite3.")
            raise BozzaError("handles_unavailable", message) from None

    def _cipher(self) -> AESSIV:
        """This cipher seals a path the same way each time, which is how its handle is found again."""
        if not self._key_file.exists():
            write_whole(self._key_file, AESSIV.generate_key(512))
        return AESSIV(self._key_file.read_bytes())


def _seal_clear_paths(database: sqlite3.Connection, cipher: AESSIV) -> None:
    """The first release kept them unencrypted, in a table of another name."""
    if database.execute("SELECT 1 FROM sqlite_master WHERE name = 'handles'").fetchone():
        rows = [(handle, cipher.encrypt(path, None)) for handle, path in database.execute("SELECT * FROM handles")]
        database.executemany("INSERT OR IGNORE INTO sealed VALUES (?, ?)", rows)
        database.execute("DROP TABLE handles")
