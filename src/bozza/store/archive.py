"""The backup file: one plain line, then CBOR records, each after its length, in one encrypted stream.

The stream is Cobblestone-256 (c2sp.org/chunked-encryption), which notices any edit, reordering or truncation.
"""

import re
from collections.abc import Iterable, Iterator
from datetime import UTC
from pathlib import Path
from typing import Any

import cbor2
from cryptography.cobblestone import Cobblestone256Decryptor, Cobblestone256Encryptor
from cryptography.exceptions import InvalidTag

from bozza.atomic import replacing
from bozza.core.errors import BozzaError, UsageError
from bozza.i18n import cause_of, tr
from bozza.store.keys import Keys
from bozza.store.workspace import FORMAT

Record = dict[str, Any]

_FIRST_LINE = re.compile(rb"bozza-backup (?P<format>\d+) (?P<key>\w+)\n")
_LONGEST_LINE = 200
_LENGTH_BYTES = 4
_PIECE_BYTES = 1 << 20


class NewerBackup(UsageError):
    """The refusal of a backup in a format that this release does not know."""

    def __init__(self, path: Path) -> None:
        super().__init__(
            "newer_backup", tr("A newer Bozza wrote {path}. Update Bozza; nothing was changed.").format(path=path)
        )


def write_archive(path: Path, keys: Keys, records: Iterable[Record]) -> None:
    line = f"bozza-backup {FORMAT} {_key_check(keys)}\n".encode()
    cipher = Cobblestone256Encryptor(keys.derive("backup"), line)
    with replacing(path) as file:
        file.write(line)
        for record in records:
            encoded = cbor2.dumps(record, timezone=UTC)
            file.write(cipher.update(len(encoded).to_bytes(_LENGTH_BYTES) + encoded))
        file.write(cipher.finalize())


def read_archive(path: Path, keys: Keys) -> Iterator[Record]:
    """Each record is authentic, but only reaching the end shows that none is missing."""
    pending = bytearray()
    for piece in _decrypted(path, keys):
        pending += piece
        while len(pending) >= (end := _LENGTH_BYTES + int.from_bytes(pending[:_LENGTH_BYTES])):
            yield cbor2.loads(bytes(pending[_LENGTH_BYTES:end]))
            del pending[:end]


def first_line(path: Path) -> re.Match[bytes]:
    """Refuses what is no backup, or is of a later format."""
    try:
        with path.open("rb") as file:
            line = _FIRST_LINE.fullmatch(file.readline(_LONGEST_LINE))
    except OSError as error:
        raise _unreadable(path, error) from None
    if line is None:
        raise BozzaError(
            "not_a_backup", tr("{path} is not a backup. Name a file that `bozza backup` wrote.").format(path=path)
        )
    if int(line["format"]) > FORMAT:
        raise NewerBackup(path)
    return line


def _decrypted(path: Path, keys: Keys) -> Iterator[bytes]:
    line = first_line(path)
    if line["key"].decode() != _key_check(keys):
        message = tr("{path} was made with another key. Give the recovery phrase or key file of its workspace.").format(
            path=path
        )
        raise UsageError("wrong_key", message)
    cipher = Cobblestone256Decryptor(keys.derive("backup"), line[0])
    try:
        with path.open("rb") as file:
            file.seek(line.end())
            while piece := file.read(_PIECE_BYTES):
                yield cipher.update(piece)
        yield cipher.finalize()
    except InvalidTag:
        raise BozzaError(
            "damaged_backup", tr("{path} is damaged or incomplete. Use another copy of it.").format(path=path)
        ) from None
    except OSError as error:
        raise _unreadable(path, error) from None


def _key_check(keys: Keys) -> str:
    return keys.digest("check", "backup")[:32]


def _unreadable(path: Path, error: OSError) -> BozzaError:
    return BozzaError(
        "unreadable_backup", tr("{path} cannot be read: {why}. Check the path.").format(path=path, why=cause_of(error))
    )
