"""From a file to the examinations on its signatures, judged by content and never by name.

Each format's libraries are imported when the first such file arrives, which keeps a worker's start short.
"""

import io
import re
from typing import IO

from bozza.core.errors import BozzaError
from bozza.documents import envelope, limits
from bozza.i18n import tr
from bozza.signatures.verdict import Format
from bozza.signatures.worker.cades import examine_cms
from bozza.signatures.worker.examination import MALFORMED, Content, Examination

# These are parsed whole, and a tree takes many times the size of its file.
_XML_BYTES = 32 * limits.MEGABYTE
_XML_START = re.compile(rb"(\xef\xbb\xbf)?\s*<|\xff\xfe<\x00|\xfe\xff\x00<")


def examine_file(stream: IO[bytes], original: Content | None) -> tuple[Format, list[Examination]]:
    """Raises a BozzaError when there is nothing to examine."""
    size = stream.seek(0, io.SEEK_END)
    if not size:
        raise BozzaError("empty", tr("The file is empty. Download it again."))
    limits.check_size(size)
    format, examinations = _examine(stream, size, original, depth=0)
    if original and not original.used:
        # A verdict on this file alone would pass for a verdict on the original.
        for examination in examinations:
            examination.leaves_out()
    return format, examinations


def _examine(stream: IO[bytes], size: int, original: Content | None, depth: int) -> tuple[Format, list[Examination]]:
    stream.seek(0)
    head = stream.read(1024)
    stream.seek(0)
    if head.startswith(b"PK\x03\x04"):
        from bozza.signatures.worker.asic import examine_container

        return examine_container(stream, lambda member: _inner_findings(member, depth + 1))
    if _XML_START.match(head):
        from bozza.signatures.worker.xades import examine_xml_file

        if size > _XML_BYTES:
            raise limits.too_large(tr("{size} MB of XML").format(size=_XML_BYTES // limits.MEGABYTE))
        return "xades", examine_xml_file(stream.read(), original)
    # An envelope around a PDF shows the PDF's header too, after its own first byte.
    if b"%PDF-" in head and not head.startswith(b"\x30"):
        from bozza.signatures.worker.pades import examine_pdf

        return "pades", examine_pdf(stream)
    return _examine_envelope(stream.read(), original, depth)


def _examine_envelope(data: bytes, original: Content | None, depth: int) -> tuple[Format, list[Examination]]:
    try:
        signed_data = envelope.signed_data(data)
        if signed_data is None:
            message = tr("The file is not a PDF, XML, CMS (.p7m, .p7s) or ASiC file, so it holds no signature.")
            raise BozzaError("unsupported", message)
        payload = envelope.payload(signed_data)
        if payload is None:
            if original is None:
                message = tr("This signature is detached, and its original was not found. Name it as the original.")
                raise BozzaError("original_missing", message)
            return "cades-detached", examine_cms(signed_data, original.digest, detached=original)
        content = Content.of(payload)
        examinations = examine_cms(signed_data, content.digest)
    except MALFORMED:
        raise BozzaError("truncated", tr("The signed envelope is damaged or cut short. Download it again.")) from None
    if original and original.digest("sha256") != content.digest("sha256"):
        original.used = False
    return "cades-attached", examinations + _inner_findings(payload, depth + 1)


def _inner_findings(payload: bytes, depth: int) -> list[Examination]:
    """A sound outer signature can wrap a broken inner one."""
    if depth > limits.NESTING:
        raise limits.too_large(
            tr("{count} envelopes one inside another").format(count=limits.NESTING), tr("Unwrap the outer ones first.")
        )
    try:
        envelope.signed_data(payload)
    except BozzaError:
        return [Examination.malformed("cms")]
    try:
        return _examine(io.BytesIO(payload), len(payload), None, depth)[1]
    except BozzaError as error:
        if error.code == "too_large":
            raise
        # Anything may be signed: content that is no readable signed file has no signatures of its own.
        return []
