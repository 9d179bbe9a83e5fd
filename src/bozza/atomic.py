"""Writing a file so that readers find the old content or the new, even after a crash or on a full disk."""

import errno
import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from bozza.core.errors import BozzaError
from bozza.i18n import cause_of, tr

PRIVATE = 0o600
PUBLIC = 0o644

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


class DiskFull(BozzaError):
    """A write that failed for want of room."""

    def __init__(self, place: object) -> None:
        super().__init__(
            "disk_full",
            tr("The disk of {place} is full. Free some space and retry; nothing was damaged.").format(place=place),
        )


def write_whole(path: Path, content: bytes, mode: int = PRIVATE) -> None:
    """Makes the file's folder if there is none."""
    with explained(path):
        path.parent.mkdir(mode=0o700 if mode == PRIVATE else 0o777, parents=True, exist_ok=True)
    with replacing(path, mode) as file:
        file.write(content)


@contextmanager
def replacing(path: Path, mode: int = PRIVATE) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` if the block ends without an error."""
    partial = path.with_name(f".{secrets.token_hex(8)}.part")
    try:
        with explained(path):
            with open(partial, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            partial.replace(path)
    except BaseException:
        with suppress(OSError):
            partial.unlink()
        raise


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """Turns a failure to write at `path` into an error for people."""
    try:
        yield
    except OSError as error:
        if error.errno in _NO_ROOM:
            raise DiskFull(path) from None
        message = tr("{path} could not be written: {why}. Check the folder and its permissions.").format(
            path=path, why=cause_of(error)
        )
        raise BozzaError("write_failed", message) from error
