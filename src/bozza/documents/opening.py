"""A file's bytes to the sources in it, judged by content and never by name."""

import contextlib
import re
from collections.abc import Sequence

from bozza.core.errors import BozzaError
from bozza.core.model import Problem
from bozza.documents import limits
from bozza.documents.containers import Member, unwrap
from bozza.documents.pdf import count_pdf_pages, is_pdf, read_pdf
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
_OLD_WORD = tr("Bozza does not read .doc and .rtf files. Save it as DOCX or PDF.")
_OUR_FAULT = tr("Bozza or this computer failed while reading it ({name}). Try again; if it recurs, run `bozza doctor`.")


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
                from bozza.documents.images import count_image_pages

                count += count_image_pages(member.data)
            else:
                count += count_pdf_pages(member.data, passwords) if is_pdf(member.data) else 1
    return count


def _spellings(passwords: Sequence[str]) -> list[str]:
    # Issuers who lock with the codice fiscale differ on its letter case.
    return list(dict.fromkeys(each for typed in passwords for each in (typed, typed.upper(), typed.lower())))


def _members(data: bytes, passwords: Sequence[str]) -> list[Member]:
    try:
        return unwrap(data, passwords)
    except BozzaError as error:
        return [Member(data, error=error)]
    except Exception as error:
        return [Member(data, error=_explained(error))]


def _explained(error: Exception) -> BozzaError:
    """Whatever was not foreseen is taken for a fault of ours. Only its type is told: its text could quote the paper."""
    return BozzaError("machine_failed", _OUR_FAULT.format(name=type(error).__name__))


def _open_or_explain(member: Member, passwords: Sequence[str], share: Share) -> Source:
    source = Source(
        member=member.name,
        sha256=member.digest.hex(),
        signed=member.signed,
        warnings=member.warnings,
        signs=member.signs,
    )
    try:
        if member.error:
            raise member.error
        limits.check_size(len(member.data))
        return source.model_copy(update=_contents(member, passwords, share))
    except BozzaError as error:
        problem = Problem.of(error)
    except Exception as error:
        problem = Problem.of(_explained(error))
    return source.model_copy(update={"error": problem})


def _contents(member: Member, passwords: Sequence[str], share: Share) -> dict[str, object]:
    data = member.data
    if member.text:
        # Slow to import, and seldom needed.
        from bozza.documents.typesetting import typeset

        pages, _, pdf = read_pdf(typeset(member.text), (), share)
        return {"pages": pages, "pdf": pdf}
    if _PICTURE.match(data):
        from bozza.documents.images import read_image

        pages, taken_at = read_image(data, share)
        return {"pages": pages, "taken_at": taken_at}
    if is_pdf(data):
        pages, signed, pdf = read_pdf(data, passwords, share)
        return {"pages": pages, "pdf": pdf, "signed": member.signed or (data if signed else None)}
    if data.startswith(b"{\\rtf") or (data.startswith(OLD_OFFICE) and "WordDocument".encode("utf-16-le") in data):
        raise BozzaError("unsupported", _OLD_WORD)
    if data.startswith((ZIP, OLD_OFFICE)):
        return {"tables": read_tables(data)}
    text = decode(data) if data.strip(b"\0") else ""
    if text is None:
        raise BozzaError("unsupported", _UNSUPPORTED)
    if not text.strip():
        raise BozzaError("empty", tr("The file is empty. Download or copy it again."))
    if not text.lstrip().startswith("<") or is_table_markup(text):
        return {"tables": tables_in(text)}
    xml = as_utf8(text)
    signed = next(parse_xml(xml).iter(_XML_SIGNATURE), None) is not None
    return {"xml": xml, "signed": member.signed or (data if signed else None)}
