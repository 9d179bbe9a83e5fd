"""Papers on disk."""

import os
import stat
from collections.abc import Iterator
from pathlib import Path

from bozza.core.errors import BozzaError
from bozza.documents import limits
from bozza.i18n import tr

_SYSTEM_NAMES = {"__macosx", "thumbs.db", "desktop.ini"}


def is_system_name(name: str) -> bool:
    """What operating systems and Office leave in a folder: hidden files, previews and locks."""
    return name.startswith((".", "~$")) or name.lower() in _SYSTEM_NAMES


def files_under(folder: Path) -> Iterator[Path]:
    """At any depth, in no order. Links to folders are not followed."""
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not is_system_name(name)]
        yield from (Path(parent, name) for name in names if not is_system_name(name))


def load(path: Path) -> bytes:
    """Raises `file_not_found`, `unreadable`, `empty` or `too_large`, the last without reading anything."""
    try:
        about = path.stat()
        if stat.S_ISDIR(about.st_mode):
            raise BozzaError("empty", tr("The folder holds no files. Check its name."))
        if not stat.S_ISREG(about.st_mode):
            raise BozzaError("unreadable", tr("This is a device or a pipe. Save its contents as a file."))
        limits.check_size(about.st_size)
        return path.read_bytes()
    except FileNotFoundError:
        raise BozzaError("file_not_found", tr("There is no such file. Check its name.")) from None
    except OSError as error:
        message = tr("The file cannot be opened ({why}). Check its name and permissions.").format(why=error.strerror)
        raise BozzaError("unreadable", message) from None
