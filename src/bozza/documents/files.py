"""Papers on disk."""

import os
import re
import stat
from collections.abc import Callable, Iterator
from pathlib import Path

from bozza.core.errors import BozzaError
from bozza.documents import limits
from bozza.i18n import cause_of, tr

REPORT_PREFIX = "bozza-730-"

# By name within a folder: each file, or why something there cannot be had.
Listing = dict[str, Path | BozzaError]

_LITTER = re.compile(
    r"\._.*|~\$.*|\.~lock\..*#|.*:zone\.identifier|icon\r|(eh)?thumbs\.db|desktop\.ini|__macosx|@eadir|\$recycle\.bin"
    r"|system volume information|\.(ds_store|localized|directory|nomedia|thumbnails|spotlight-v100|fseventsd"
    r"|temporaryitems|trash(es|-\d+)?|git|gitkeep|gitignore|dropbox(\.cache)?|stfolder|picasa\.ini)",
    re.IGNORECASE,
)
_HIDDEN = tr("This folder is hidden, and was not read. If it holds papers, take the dot off its name.")
_LEADS_UP = tr("This link leads to a folder that holds the papers' own, and was not followed.")
_UNLISTABLE = tr("This folder cannot be opened ({why}). Check its permissions.")


def is_litter(name: str) -> bool:
    """What file managers, Office and syncing programs leave in a folder. A leading dot alone is no proof."""
    return bool(_LITTER.fullmatch(name))


def files_under(folder: Path) -> Iterator[Path]:
    """The visible files at any depth, in no order. Links to folders are not followed."""
    for parent, folders, names in os.walk(folder):
        folders[:] = filter(_is_visible, folders)
        yield from (Path(parent, name) for name in filter(_is_visible, names))


def list_folder(folder: Path, apart: Path, refusal: Callable[[Path], BozzaError | None] = lambda _: None) -> Listing:
    """All but litter, our reports and the workspace `apart`, through links too. `refusal` may bar a resolved path."""
    listing: Listing = {}
    root, apart = folder.resolve(), apart.resolve()
    pending, seen = [root], {root}
    while pending:
        try:
            entries = sorted((parent := pending.pop()).iterdir())
        except OSError as error:
            listing[storable(parent.relative_to(root))] = BozzaError(
                "unreadable", _UNLISTABLE.format(why=cause_of(error))
            )
            continue
        for path in entries:
            name, real = storable(path.relative_to(root)), Path(os.path.realpath(path))
            if is_litter(path.name) or is_our_own(real, apart):
                continue
            # Unlike Path.is_dir, this says no to what may not be looked at.
            if (barred := refusal(real)) or not os.path.isdir(real):  # noqa: PTH112
                listing[name] = barred or real
            elif real in seen or (path.is_symlink() and real.is_relative_to(root)):
                continue
            elif root.is_relative_to(real):
                listing[name] = BozzaError("not_followed", _LEADS_UP)
            elif path.name.startswith("."):
                listing[name] = BozzaError("not_followed", _HIDDEN)
            else:
                seen.add(real)
                pending.append(path)
    return dict(sorted(listing.items()))


def is_our_own(path: Path, home: Path) -> bool:
    """The workspace and our reports may lie among the papers."""
    return path.is_relative_to(home) or path.match(f"{REPORT_PREFIX}*.html")


def storable(path: Path) -> str:
    """A name on disk need not be valid Unicode."""
    return os.fsencode(path.as_posix()).decode(errors="backslashreplace")


def _is_visible(name: str) -> bool:
    return not (name.startswith(".") or is_litter(name))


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
        message = tr("The file cannot be opened ({why}). Check its name and permissions.").format(why=cause_of(error))
        raise BozzaError("unreadable", message) from None
