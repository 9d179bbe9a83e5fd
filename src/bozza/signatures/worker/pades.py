"""Signatures in a PDF. The file is read in pieces, so its size costs no memory."""

import io
import mmap
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import IO, Any

from asn1crypto import cms, x509
from pyhanko.pdf_utils.crypt import AuthStatus
from pyhanko.pdf_utils.reader import PdfFileReader
from pyhanko.sign.diff_analysis import DEFAULT_DIFF_POLICY, DiffResult, ModificationLevel
from pyhanko.sign.fields import enumerate_sig_fields
from pyhanko.sign.validation.pdf_embedded import EmbeddedPdfSignature, extract_contents

from bozza.core.errors import BozzaError
from bozza.i18n import tr
from bozza.signatures.reasons import Reason
from bozza.signatures.worker.cades import examine_cms
from bozza.signatures.worker.examination import MALFORMED, PIECE, Content, Examination, Material, Stamp, digest_of

_BYTE_RANGE = re.compile(rb"/ByteRange\s*\[\s*(\d{1,12})\s+(\d{1,12})\s+(\d{1,12})\s+(\d{1,12})\s*\]")
_PADDING = b" \t\r\n\x00"


@dataclass(frozen=True)
class _Seal:
    """A signature or a document timestamp, and the bytes that it claims."""

    stream: IO[bytes]
    byte_range: Sequence[int]
    contents: bytes
    subfilter: str

    @property
    def end(self) -> int:
        return sum(self.byte_range[-2:])

    @property
    def is_timestamp(self) -> bool:
        return self.subfilter == "/ETSI.RFC3161"

    def digest(self, algorithm: str) -> bytes:
        return digest_of(self._pieces(), algorithm)

    def _pieces(self) -> Iterator[bytes]:
        for start, left in zip(self.byte_range[::2], self.byte_range[1::2], strict=True):
            self.stream.seek(start)
            while left > 0 and (piece := self.stream.read(min(left, PIECE))):
                yield piece
                left -= len(piece)

    def skips_only_itself(self) -> bool:
        """Anything else in the gap between the two ranges could be changed freely."""
        if len(self.byte_range) != 4 or self.byte_range[0] != 0:
            return False
        return bool(self.contents) and _gap(self.stream, self.byte_range) == self.contents

    def ends_the_file(self) -> bool:
        self.stream.seek(max(self.end, 0))
        return not self.stream.read(PIECE).strip(_PADDING) and not self.stream.read(1)


def examine_pdf(stream: IO[bytes]) -> list[Examination]:
    """Raises `locked` or `truncated`."""
    for strict in (True, False):
        try:
            reader = _open(stream, strict=strict)
            seals, signed = _seals(reader)
            material = _validation_data(reader)
        except (BozzaError, ImportError, MemoryError):
            raise
        except Exception:
            # pyHanko reads lazily, and a damaged file can make it raise anything.
            continue
        examinations = [each for seal, kept in signed for each in _examine_seal(seal, seals, kept=kept)]
        for examination in examinations:
            examination.material += material
            if not strict or reader.xrefs.hybrid_xrefs_present:
                examination.reasons.add(Reason.READ_LENIENTLY)
        return examinations
    return _examine_unreadable(stream)


def _open(stream: IO[bytes], *, strict: bool) -> PdfFileReader:
    reader = PdfFileReader(stream, strict=strict)
    if reader.encrypted and reader.decrypt("").status == AuthStatus.FAILED:
        raise BozzaError("locked", tr("The PDF needs a password. Ask its sender for a signed copy without one."))
    return reader


def _seals(reader: PdfFileReader) -> tuple[list[_Seal], list[tuple[_Seal, bool]]]:
    """All the seals; then the signatures among them, each with whether what it signed was kept as it was."""
    fields = [
        (_seal(reader.stream, field.get_object()["/V"]), name, field)
        for name, _, field in enumerate_sig_fields(reader, filled_status=True)
    ]
    signed = sorted((each for each in fields if not each[0].is_timestamp), key=lambda each: each[0].end)
    return [seal for seal, _, _ in fields], [
        (seal, seal.ends_the_file() or _only_extended(reader, field, name, is_last=seal is signed[-1][0]))
        for seal, name, field in signed
    ]


def _seal(stream: IO[bytes], signature: Any) -> _Seal:
    try:
        byte_range = [int(number) for number in signature["/ByteRange"]]
        return _Seal(stream, byte_range, extract_contents(signature), signature.get("/SubFilter", ""))
    except MALFORMED:
        return _Seal(stream, (), b"", "")


def _only_extended(reader: PdfFileReader, field: Any, name: str, *, is_last: bool) -> bool:
    """Whether the later revisions add only what a signature allows: signatures, timestamps, validation data."""
    try:
        signature = EmbeddedPdfSignature(reader, field, name)
    except MALFORMED:
        return False
    if signature.signed_revision == reader.xrefs.total_revisions - 1:
        return False
    signature.coverage = signature.evaluate_signature_coverage()  # type: ignore[assignment]
    changes = signature.evaluate_modifications(DEFAULT_DIFF_POLICY)
    if not isinstance(changes, DiffResult):
        return False
    if signature.docmdp_level and changes.modification_level.value > signature.docmdp_level.value:
        return False
    # A later signer may fill in a form. A value entered after the last signature is one that nobody signed.
    if not is_last or changes.modification_level <= ModificationLevel.LTA_UPDATES:
        return True
    # pyHanko also counts some software's document timestamps as filling in.
    unseen = {name for name, _, field in enumerate_sig_fields(reader) if _is_invisible(field.get_object())}
    return changes.changed_form_fields <= unseen


def _is_invisible(field: Any) -> bool:
    if "/Rect" not in field:
        return "/Kids" not in field
    left, bottom, right, top = field["/Rect"]
    return bool(left == right or bottom == top)


def _examine_seal(seal: _Seal, seals: list[_Seal], *, kept: bool) -> list[Examination]:
    examinations = _examine_contents(seal)
    later_stamps = [each for each in seals if each.is_timestamp and each.end > seal.end and each.skips_only_itself()]
    for examination in examinations:
        examination.syntax = "pdf"
        examination.stamps += [Stamp(each.contents, [each.digest]) for each in later_stamps]
        if not seal.skips_only_itself():
            examination.leaves_out()
        elif not kept:
            examination.leaves_out(Reason.MODIFIED_AFTER_SIGNING)
        elif not seal.ends_the_file():
            examination.coverage = "signed_revision"
    return examinations


def _examine_contents(seal: _Seal) -> list[Examination]:
    if seal.subfilter == "/adbe.x509.rsa_sha1":
        return [Examination("pdf", reasons={Reason.ALGORITHM_UNSUPPORTED})]
    try:
        signed_data = cms.ContentInfo.load(seal.contents)["content"]
        if seal.subfilter != "/adbe.pkcs7.sha1":
            return examine_cms(signed_data, seal.digest) or [Examination.malformed("pdf")]
        # This older form signs, as its content, the SHA-1 of the document.
        examinations = examine_cms(signed_data, Content.of(seal.digest("sha1")).digest)
    except MALFORMED:
        return [Examination.malformed("pdf")]
    for examination in examinations:
        examination.hashes.add("sha1")
    return examinations or [Examination.malformed("pdf")]


def _validation_data(reader: PdfFileReader) -> Material:
    def streams(key: str) -> list[bytes]:
        store = reader.root["/DSS"]
        return [each.get_object().data for each in store[key]] if key in store else []

    with suppress(*MALFORMED):
        return Material([x509.Certificate.load(der) for der in streams("/Certs")], streams("/CRLs"), streams("/OCSPs"))
    return Material()


def _gap(stream: IO[bytes], byte_range: Sequence[int]) -> bytes:
    """The hexadecimal string between the two ranges, decoded; empty if anything else is there."""
    _, start, stop, _ = byte_range
    if not 0 <= start < stop <= stream.seek(0, io.SEEK_END):
        return b""
    stream.seek(start)
    text = stream.read(stop - start).strip()
    try:
        return bytes.fromhex(text[1:-1].decode("ascii")) if text[:1] + text[-1:] == b"<>" else b""
    except ValueError:
        return b""


def _examine_unreadable(stream: IO[bytes]) -> list[Examination]:
    """An edit often breaks a PDF's structure too. Its signatures can still be found, and say so."""
    data = (
        stream.getvalue() if isinstance(stream, io.BytesIO) else mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ)
    )
    seals = []
    for byte_range in dict.fromkeys(tuple(map(int, match.groups())) for match in _BYTE_RANGE.finditer(data)):
        contents = _gap(stream, byte_range)
        is_timestamp = False
        with suppress(*MALFORMED):
            is_timestamp = (
                cms.ContentInfo.load(contents)["content"]["encap_content_info"]["content_type"].native == "tst_info"
            )
        seals.append(_Seal(stream, byte_range, contents, "/ETSI.RFC3161" if is_timestamp else ""))
    if not seals or max(seal.end for seal in seals) > len(data):
        raise BozzaError("truncated", tr("The PDF is damaged or cut short. Download it again."))
    examinations = []
    for seal in (seal for seal in seals if not seal.is_timestamp):
        examinations += _examine_seal(seal, seals, kept=seal.ends_the_file())
    for examination in examinations:
        examination.reasons.add(Reason.READ_LENIENTLY)
    return examinations
