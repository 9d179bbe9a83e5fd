"""ZIP, tar and 7z archives and compressed files, read in memory: no member's name ever becomes a path."""

import bz2
import gzip
import io
import lzma
import re
import tarfile
import zlib
from collections.abc import Callable, Sequence
from typing import IO, TYPE_CHECKING

from bozza.core.errors import BozzaError
from bozza.documents import limits
from bozza.documents.limits import Budget
from bozza.i18n import tr

if TYPE_CHECKING:
    import pyzipper

Entries = list[tuple[str, bytes | BozzaError]]

_DAMAGE = (tarfile.TarError, zlib.error, lzma.LZMAError, EOFError, OSError, ValueError)
_ENCRYPTED = 0x1
_COMPRESSED: dict[bytes, Callable[[IO[bytes]], io.BufferedIOBase]] = {
    rb"\x1f\x8b\x08": gzip.open,
    rb"BZh\d1AY&SY": bz2.open,
    rb"\xfd7zXZ\0": lzma.open,
}
_REFUSED = {b"Rar!\x1a\x07": "RAR", b"MSCF\0\0\0\0": "CAB", b"\x28\xb5\x2f\xfd": "Zstandard", b"!BDN": "Outlook PST"}

_CUT_SHORT = tr("The archive or spreadsheet is cut short or damaged. Download it again.")
_DAMAGED_INSIDE = tr("This file is damaged inside its archive. Download the archive again.")
_LOCKED = tr("The archive needs a password. Give it with --password, or unpack it first.")
_OTHER_METHOD = tr("The archive is packed or locked in a way not read here. Unpack it first.")
_BY_NAME = tr("Bozza does not open {name} archives. Unpack it first.")


def files(data: bytes, passwords: Sequence[str], budget: Budget) -> Entries | None:
    """Each file, or why it cannot be had. None if this is no archive. A compressed file's one member has no name."""
    if name := next((name for magic, name in _REFUSED.items() if data.startswith(magic)), None):
        raise BozzaError("unsupported", _BY_NAME.format(name=name))
    try:
        if data.startswith((b"PK\x03\x04", b"PK\x05\x06")):
            return _zip(data, passwords, budget)
        if data.startswith(b"7z\xbc\xaf\x27\x1c"):
            return _seven_zip(data, passwords, budget)
        if data[257:262] == b"ustar":
            return _tar(data, budget)
        for magic, opener in _COMPRESSED.items():
            if re.match(magic, data):
                content = opener(io.BytesIO(data)).read(limits.FILE_BYTES + 1)
                budget.spend(len(content))
                return [("", content)]
    except (*_DAMAGE, NotImplementedError):
        raise BozzaError("truncated", _CUT_SHORT) from None
    return None


def _zip(data: bytes, passwords: Sequence[str], budget: Budget) -> Entries:
    # Slow to import, for its ciphers.
    import pyzipper

    try:
        archive = pyzipper.AESZipFile(io.BytesIO(data))
    except pyzipper.BadZipFile:
        raise BozzaError("truncated", _CUT_SHORT) from None
    listed = [entry for entry in archive.infolist() if not entry.filename.endswith("/")]
    # No more than the declared size is ever returned, so this holds before anything is expanded.
    for entry in listed:
        budget.spend(entry.file_size)
    return [(entry.filename.replace("\\", "/"), _zipped(archive, entry, passwords)) for entry in listed]


def _zipped(archive: "pyzipper.AESZipFile", entry: "pyzipper.ZipInfo", passwords: Sequence[str]) -> bytes | BozzaError:
    import pyzipper

    locked = entry.flag_bits & _ENCRYPTED
    for password in passwords if locked else [""]:
        try:
            with archive.open(entry, pwd=password.encode()) as stream:
                return bytes(stream.read(entry.file_size + 1))
        except NotImplementedError:
            return BozzaError("unsupported", _OTHER_METHOD)
        except (*_DAMAGE, pyzipper.BadZipFile, RuntimeError):
            continue
    return BozzaError("locked", _LOCKED) if locked else BozzaError("truncated", _DAMAGED_INSIDE)


def _tar(data: bytes, budget: Budget) -> Entries:
    entries: Entries = []
    with tarfile.open(fileobj=io.BytesIO(data), mode="r:", errors="replace") as archive:
        for entry in archive:
            budget.spend(entry.size)
            if entry.isfile() and (stream := archive.extractfile(entry)):
                entries.append((entry.name.removeprefix("./"), stream.read()))
            elif entry.issym():
                entries.append((entry.name.removeprefix("./"), BozzaError("unsupported", _OTHER_METHOD)))
        # tarfile takes a damaged or missing header for the end, which is in truth marked by blocks of zeros.
        if len(rest := data[archive.offset :]) < tarfile.BLOCKSIZE or rest.strip(b"\0"):
            raise EOFError
    return entries


def _seven_zip(data: bytes, passwords: Sequence[str], budget: Budget) -> Entries:
    # Slow to import, and seldom needed.
    import py7zr
    from py7zr.exceptions import ArchiveError, PasswordRequired, UnsupportedCompressionMethodError
    from py7zr.io import BytesIOFactory

    locked = counted = False
    for password in (None, *passwords):
        try:
            with py7zr.SevenZipFile(io.BytesIO(data), password=password) as archive:
                for entry in () if counted else archive.list():
                    budget.spend(entry.uncompressed)
                counted, made = True, BytesIOFactory(limits.EXPANDED_BYTES)
                archive.extractall(factory=made)
            for content in made.products.values():
                content.seek(0)
            return [(name, content.read()) for name, content in made.products.items()]
        except PasswordRequired:
            locked = True
        except UnsupportedCompressionMethodError:
            raise BozzaError("unsupported", _OTHER_METHOD) from None
        # A wrong password shows only as damage, of any sort.
        except (ArchiveError, TypeError, *_DAMAGE):
            if not locked:
                raise EOFError from None
    raise BozzaError("locked", _LOCKED)
