"""ZIP archives, read in memory: no member's name ever becomes a path."""

import io
import lzma
import zipfile
import zlib
from collections.abc import Sequence

from bozza.core.errors import BozzaError
from bozza.documents.limits import Budget
from bozza.i18n import tr

Entries = list[tuple[str, bytes | BozzaError]]

_DAMAGE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError, ValueError)
_ENCRYPTED = 0x1
_OFFICE_PARTS = {"[Content_Types].xml", "content.xml"}


def files(data: bytes, passwords: Sequence[str], budget: Budget) -> Entries | None:
    """Each file, or why it cannot be had. None if this is no archive: an Office file is a ZIP, but one document."""
    if not data.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        return None
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
    except (*_DAMAGE, NotImplementedError):
        message = tr("The archive or spreadsheet is cut short or damaged. Download it again.")
        raise BozzaError("truncated", message) from None
    listed = [entry for entry in archive.infolist() if not entry.filename.endswith("/")]
    # zipfile never returns more than the declared size, so this holds before anything is expanded.
    for entry in listed:
        budget.spend(entry.file_size)
    if _OFFICE_PARTS & set(archive.namelist()):
        return None
    return [(entry.filename.replace("\\", "/"), _content(archive, entry, passwords)) for entry in listed]


def _content(archive: zipfile.ZipFile, entry: zipfile.ZipInfo, passwords: Sequence[str]) -> bytes | BozzaError:
    locked = entry.flag_bits & _ENCRYPTED
    for password in passwords if locked else [""]:
        try:
            with archive.open(entry, pwd=password.encode()) as stream:
                return stream.read(entry.file_size + 1)
        except NotImplementedError:
            return BozzaError(
                "unsupported", tr("The archive is packed or locked in a way not read here. Unpack it first.")
            )
        except (*_DAMAGE, RuntimeError):
            continue
    if locked:
        return BozzaError("locked", tr("The archive needs a password. Give it with --password, or unpack it first."))
    return BozzaError("truncated", tr("This file is damaged inside its archive. Download the archive again."))
