"""ASiC containers (ETSI EN 319 162): a ZIP of files, with their signatures under META-INF."""

import re
import zipfile
import zlib
from collections.abc import Callable
from functools import partial
from typing import IO

from bozza.core.errors import BozzaError
from bozza.documents import envelope, limits
from bozza.i18n import tr
from bozza.signatures.reasons import Reason
from bozza.signatures.verdict import Format
from bozza.signatures.worker.cades import examine_cms
from bozza.signatures.worker.examination import MALFORMED, Content, Examination, Stamp, UnsupportedAlgorithmError
from bozza.signatures.worker.xades import examine_xml
from bozza.signatures.worker.xmldsig import Element, algorithm_of, external_name, hash_name, parse_xml, states_digest_of

Members = dict[str, Content]


def examine_container(
    stream: IO[bytes], look_inside: Callable[[bytes], list[Examination]]
) -> tuple[Format, list[Examination]]:
    """`look_inside` finds a member's own signatures. Raises `truncated`, `locked` or `too_large`."""
    try:
        # It is left open, as its stream is: members are read again when the timestamps are judged.
        members = _members(zipfile.ZipFile(stream, metadata_encoding="utf-8"))
        simple = "mimetype" in members and b"asic-s" in _read(members["mimetype"])
        format: Format = "asic-s" if simple else "asic-e"
        examinations = _examine_members(members)
        # The container's signers are the ones to report, but they must not hide a broken file that they signed.
        inner = (each for document in _documents(members) for each in look_inside(_read(document)))
        return format, examinations + [each for each in inner if each.shows_change]
    except (zipfile.BadZipFile, zlib.error, EOFError, UnicodeDecodeError, NotImplementedError):
        raise BozzaError("truncated", tr("The container is damaged or cut short. Download it again.")) from None


def _members(archive: zipfile.ZipFile) -> Members:
    entries = [entry for entry in archive.infolist() if not entry.is_dir()]
    if len(entries) > limits.MEMBERS:
        raise limits.too_large(tr("{count} files inside").format(count=limits.MEMBERS))
    if sum(entry.file_size for entry in entries) > limits.EXPANDED_BYTES:
        raise limits.too_large(tr("{size} MB once unpacked").format(size=limits.EXPANDED_BYTES // limits.MEGABYTE))
    if any(entry.flag_bits & 1 for entry in entries):
        raise BozzaError("locked", tr("The container needs a password. Ask its sender for a copy without one."))
    members = {entry.filename: Content(partial(archive.open, entry)) for entry in entries}
    # xmlsec reads through callbacks that cannot raise, so a bad checksum must be found before it does.
    if len(members) < len(entries) or archive.testzip():
        raise zipfile.BadZipFile
    return members


def _read(member: Content) -> bytes:
    with member.open() as stream:
        return stream.read()


def _documents(members: Members) -> list[Content]:
    return [member for name, member in members.items() if name != "mimetype" and not name.startswith("META-INF/")]


def _examine_members(members: Members) -> list[Examination]:
    def named(pattern: str) -> list[str]:
        return sorted(name for name in members if re.fullmatch(f"META-INF/[^/]*{pattern}", name, re.IGNORECASE))

    documents = _documents(members)
    examinations = []
    for name in named(r"signature[^/]*\.xml"):
        examinations += examine_xml(parse_xml(_read(members[name])), members.get)
    manifests = {name: parse_xml(_read(members[name])) for name in named(r"ASiCManifest[^/]*\.xml")}
    for name in named(r"signature[^/]*\.p7s"):
        own = next(
            (each for each, root in manifests.items() if name in map(external_name, root.iterfind("{*}SigReference"))),
            None,
        )
        if own:
            signers = _examine_signers(members[name], members[own])
            _check_manifest(signers, manifests[own], members)
            examinations += signers
        elif len(documents) == 1:
            examinations += _examine_signers(members[name], documents[0])
        else:
            examinations.append(Examination("cms", reasons={Reason.CONTENT_MISSING}))
    stamps = [_archive_stamp(members[name], members) for name in named(r"ASiCArchiveManifest[^/]*\.xml")]
    for examination in examinations:
        examination.archive_stamps += stamps
        if Reason.CONTENT_MISSING in examination.reasons:
            # A container holds everything that was signed, so a missing file was taken out.
            examination.digests_match = False
        elif not all(document.used for document in documents):
            examination.leaves_out()
    return examinations


def _archive_stamp(manifest: Content, members: Members) -> Stamp:
    """The token that an archive manifest names. It stamps nothing if a file that the manifest lists has changed."""
    root = parse_xml(_read(manifest))
    token = next((members.get(external_name(each) or "") for each in root.iterfind("{*}SigReference")), None)

    def stamped(algorithm: str) -> bytes:
        for reference in root.iterfind("{*}DataObjectReference"):
            # A copy, because being stamped must not count as being signed.
            if not states_digest_of(reference, Content(members[external_name(reference) or ""].opener)):
                return b""
        return manifest.digest(algorithm)

    return Stamp(_read(token) if token else b"", [stamped])


def _examine_signers(signature: Content, content: Content) -> list[Examination]:
    try:
        signed_data = envelope.signed_data(_read(signature))
        examinations = [] if signed_data is None else examine_cms(signed_data, content.digest, detached=content)
    except (*MALFORMED, BozzaError):
        examinations = []
    return examinations or [Examination.malformed("cms")]


def _check_manifest(signers: list[Examination], manifest: Element, members: Members) -> None:
    for reference in manifest.iterfind("{*}DataObjectReference"):
        content = members.get(external_name(reference) or "")
        try:
            matches = content is not None and states_digest_of(reference, content)
        except UnsupportedAlgorithmError:
            matches = None
        for examination in signers:
            examination.hashes.add(hash_name(algorithm_of(reference, "DigestMethod")))
            if matches is None:
                examination.reasons.add(Reason.ALGORITHM_UNSUPPORTED)
            if not matches and examination.digests_match is not False:
                examination.digests_match = matches
