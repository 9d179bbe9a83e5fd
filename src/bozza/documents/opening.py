"""A file's bytes to the sources in it, judged by content and never by name."""

import contextlib
import hashlib
import re
from collections.abc import Sequence

from bozza.core.errors import BozzaError
from bozza.core.model import Problem
from bozza.documents import limits
from bozza.documents.containers import Member, unwrap
from bozza.documents.images import count_image_pages, read_image
from bozza.documents.pdf import count_pdf_pages, read_pdf
from bozza.documents.protocol import WHOLE, Share
from bozza.documents.source import Source
from bozza.documents.tables import OLD_OFFICE, ZIP, is_table_markup, read_tables, tables_in
from bozza.documents.text import decode
from bozza.documents.xml import as_utf8, parse_xml
from bozza.i18n import tr

_PICTURE = re.compile(
    rb"\xff\xd8\xff|\x89PNG|II[*+]\0|MM\0[*+]|RIFF....WEBP|GIF8[79]a|BM....\0\0\0\0|....ftyp(hei|hev|mif|msf|avi)",
    re.DOTALL,
)
_XML_SIGNATURE = "{http://www.w3.org/2000/09/xmldsig#}Signature"
_UNSUPPORTED = tr("The file is of a type that Bozza does not read. Unpack it, or save it as PDF, JPEG, XLSX or CSV.")


def open_file(data: bytes, passwords: Sequence[str] = (), share: Share = WHOLE) -> list[Source]:
    """At least one source. Bad input never raises: it gives a source with an `error`."""
    passwords = _spellings(passwords)
    members = enumerate(_members(data, passwords))
    return [_open_or_explain(member, passwords, share.in_member(position)) for position, member in members]


def count_pages(data: bytes, passwords: Sequence[str] = ()) -> int:
    """How much work opening will be, found quickly. A file without pages counts as one."""
    passwords, count = _spellings(passwords), 0
    for member in _members(data, passwords):
        with contextlib.suppress(BozzaError):
            if _PICTURE.match(member.data):
                count += count_image_pages(member.data)
            else:
                count += count_pdf_pages(member.data, passwords) if _is_pdf(member.data) else 1
    return count


def _spellings(passwords: Sequence[str]) -> list[str]:
    # Issuers who lock with the codice fiscale differ on its letter case.
    return list(dict.fromkeys(each for typed in passwords for each in (typed, typed.upper(), typed.lower())))


def _members(data: bytes, passwords: Sequence[str]) -> list[Member]:
    try:
        return unwrap(data, passwords)
    except BozzaError as error:
        return [Member(data, error=error)]


def _is_pdf(data: bytes) -> bool:
    return b"%PDF-" in data[:1024] and not data.startswith((ZIP, b"Rar!", b"7z"))


def _open_or_explain(member: Member, passwords: Sequence[str], share: Share) -> Source:
    source = Source(member=member.name, sha256=hashlib.sha256(member.data).hexdigest(), signed=member.signed)
    try:
        if member.error:
            raise member.error
        limits.check_size(len(member.data))
        return source.model_copy(update=_contents(member, passwords, share))
    except BozzaError as error:
        problem = Problem.of(error)
    except Exception:
        # Parsers fail on damaged files in ways that nobody has listed, and the other members must still be read.
        problem = Problem.saying("unreadable", tr("The file could not be read. Save or scan it again."))
    return source.model_copy(update={"error": problem})


def _contents(member: Member, passwords: Sequence[str], share: Share) -> dict[str, object]:
    data = member.data
    if _PICTURE.match(data):
        pages, taken_at = read_image(data, share)
        return {"pages": pages, "taken_at": taken_at}
    if _is_pdf(data):
        pages, signed = read_pdf(data, passwords, share)
        return {"pages": pages, "signed": member.signed or (data if signed else None)}
    if data.startswith((ZIP, OLD_OFFICE)):
        return {"tables": read_tables(data)}
    text = decode(data) if data.strip(b"\0") else ""
    if text is None or text.startswith("{\\rtf"):
        raise BozzaError("unsupported", _UNSUPPORTED)
    if not text.strip():
        raise BozzaError("empty", tr("The file is empty. Download or copy it again."))
    if not text.lstrip().startswith("<") or is_table_markup(text):
        return {"tables": tables_in(text)}
    xml = as_utf8(text)
    signed = next(parse_xml(xml).iter(_XML_SIGNATURE), None) is not None
    return {"xml": xml, "signed": member.signed or (data if signed else None)}
