"""What a CAdES archive timestamp stamps: version 3 (ETSI EN 319 122-1, 5.5.3) and version 2 (TS 101 733, 6.4.1)."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import chain

from asn1crypto import algos, cms, core, parser, tsp

from bozza.signatures.worker.der import children, members, values, values_of
from bozza.signatures.worker.examination import (
    MALFORMED,
    Content,
    Digester,
    Stamp,
    UnsupportedAlgorithmError,
    digest_of,
)

_VERSION_1 = "1.2.840.113549.1.9.16.2.27"
_VERSION_2 = "1.2.840.113549.1.9.16.2.48"
_VERSION_3 = "0.4.0.1733.2.4"
_HASH_INDEXES = ("0.4.0.1733.2.5", "0.4.0.19122.1.4", "0.4.0.19122.1.5")


def archive_stamps(
    signed_data: cms.SignedData, signer: cms.SignerInfo, content: Digester, detached: Content | None
) -> list[Stamp]:
    """Raises for version 1, which signing software never hashed in one agreed way."""
    unsigned = signer["unsigned_attrs"]
    if values(unsigned, _VERSION_1):
        raise UnsupportedAlgorithmError
    stamps = []
    for token in values(unsigned, _VERSION_3):
        stamps.append(Stamp(token, [partial(_version_3, signed_data, signer, content, token)]))
    for token in values(unsigned, _VERSION_2):
        endings = _earlier_attributes(signer, token)
        stamps.append(Stamp(token, [partial(_version_2, signed_data, signer, detached, each) for each in endings]))
    return stamps


def _signed_fields(signer: cms.SignerInfo) -> list[bytes]:
    """All but the unsigned attributes, which come last, under the tag [1]."""
    return [field for field in members(signer) if field[0] != 0xA1]


def _version_3(
    signed_data: cms.SignedData, signer: cms.SignerInfo, content: Digester, token: bytes, algorithm: str
) -> bytes:
    [index] = values(cms.ContentInfo.load(token)["content"]["signer_infos"][0]["unsigned_attrs"], *_HASH_INDEXES)
    if not _holds_all_of(index, signed_data, signer):
        raise ValueError("something that was archived is gone")
    content_type = signed_data["encap_content_info"]["content_type"].dump()
    return digest_of([content_type, content(algorithm), *_signed_fields(signer), index], algorithm)


def _holds_all_of(index: bytes, signed_data: cms.SignedData, signer: cms.SignerInfo) -> bool:
    """The index lists the hashes of the certificates, revocation data and attributes that were there."""
    *stated, certificates, revocations, attributes = children(index)
    algorithm = algos.DigestAlgorithm.load(stated[0])["algorithm"].native if stated else "sha256"
    present = [*members(signed_data["certificates"]), *members(signed_data["crls"])]
    for attribute in members(signer["unsigned_attrs"]):
        kind, listed = children(attribute)
        present += [attribute, *(kind + value for value in children(listed))]
    hashes = {digest_of([each], algorithm) for each in present}
    wanted = (each for part in (certificates, revocations, attributes) for each in children(part))
    return all(core.OctetString.load(each).native in hashes for each in wanted)


def _earlier_attributes(signer: cms.SignerInfo, token: bytes) -> Iterator[bytes]:
    """Editions of the standard differ on their order, and on whether the set's own header is hashed."""

    def came_later(attribute: bytes) -> bool:
        return any(
            each == token or _time(each) >= _time(token) for each in values_of(attribute, _VERSION_3, _VERSION_2)
        )

    earlier = [each for each in members(signer["unsigned_attrs"]) if not came_later(each)]
    for joined in dict.fromkeys((b"".join(earlier), b"".join(sorted(earlier)))):
        yield parser.emit(2, 1, 1, joined)
        yield joined


def _time(token: bytes) -> float:
    with suppress(*MALFORMED):
        info = tsp.TSTInfo.load(bytes(cms.ContentInfo.load(token)["content"]["encap_content_info"]["content"]))
        return float(info["gen_time"].native.timestamp())
    return 0


def _version_2(
    signed_data: cms.SignedData, signer: cms.SignerInfo, detached: Content | None, attributes: bytes, algorithm: str
) -> bytes:
    _, _, encapsulated, *validation_data, _ = members(signed_data)
    outside = detached.pieces() if detached else ()
    return digest_of(chain([encapsulated], outside, validation_data, _signed_fields(signer), [attributes]), algorithm)
