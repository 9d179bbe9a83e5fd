"""CMS signatures (RFC 5652), which PAdES, ASiC and timestamps also use."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from asn1crypto import algos, cms, core, ocsp, parser, tsp, x509
from cryptography.exceptions import InvalidSignature, UnsupportedAlgorithm
from pyhanko_certvalidator.errors import AlgorithmNotSupported
from pyhanko_certvalidator.sig_validate import DefaultSignatureValidator, SignatureValidationContext

from bozza.signatures.reasons import Reason
from bozza.signatures.worker import der
from bozza.signatures.worker.cades_archive import archive_stamps
from bozza.signatures.worker.examination import (
    MALFORMED,
    Content,
    Digester,
    Examination,
    Material,
    Stamp,
    UnsupportedAlgorithmError,
)

_CONTENT_TYPE = "1.2.840.113549.1.9.3"
_MESSAGE_DIGEST = "1.2.840.113549.1.9.4"
_COUNTERSIGNATURE = "1.2.840.113549.1.9.6"
_SIGNING_CERTIFICATE = "1.2.840.113549.1.9.16.2.12"
_SIGNING_CERTIFICATE_V2 = "1.2.840.113549.1.9.16.2.47"
_TIMESTAMP = "1.2.840.113549.1.9.16.2.14"
_CERTIFICATE_VALUES = "1.2.840.113549.1.9.16.2.23"
_REVOCATION_VALUES = "1.2.840.113549.1.9.16.2.24"
_ADOBE_REVOCATION = "1.2.840.113583.1.1.8"

# Mechanisms that asn1crypto cannot name, as the equivalent that takes its hash from the signer's digest algorithm.
_EQUIVALENTS = {
    "1.2.840.10045.2.1": "ecdsa",
    **{f"2.16.840.1.101.3.4.3.{number}": "rsassa_pkcs1v15" for number in (13, 14, 15, 16)},
}


def examine_cms(
    signed_data: cms.SignedData,
    content: Digester,
    nearby: Sequence[x509.Certificate] = (),
    detached: Content | None = None,
) -> list[Examination]:
    """One examination per parallel signer. `nearby` are certificates carried elsewhere in the same file."""
    examinations = []
    for signer in signed_data["signer_infos"]:
        try:
            content_type = signed_data["encap_content_info"]["content_type"]
            examination = _examine_signer(signed_data, signer, content, content_type, nearby)
            examination.archive_stamps = archive_stamps(signed_data, signer, content, detached)
        except UnsupportedAlgorithmError:
            examination.reasons.add(Reason.ALGORITHM_UNSUPPORTED)
        except MALFORMED:
            examination = Examination.malformed("cms")
        examinations.append(examination)
    return examinations


def _countersignature(
    signed_data: cms.SignedData, encoded: bytes, signature: Content, nearby: Sequence[x509.Certificate]
) -> Examination:
    """It signs the value of another signature, which has no content type (RFC 5652, 11.4)."""
    try:
        return _examine_signer(signed_data, cms.SignerInfo.load(encoded), signature.digest, None, nearby)
    except (*MALFORMED, RecursionError):
        return Examination.malformed("cms")


def _examine_signer(
    signed_data: cms.SignedData,
    signer: cms.SignerInfo,
    content: Digester,
    content_type: cms.ContentType | None,
    nearby: Sequence[x509.Certificate],
) -> Examination:
    algorithm = _hash_of(signer)
    examination = Examination("cms", hashes={algorithm}, material=_material(signed_data, signer))
    signature_value = Content.of(signer["signature"].native)
    examination.stamps = [
        Stamp(token, [signature_value.digest]) for token in der.values(signer["unsigned_attrs"], _TIMESTAMP)
    ]
    candidates = (*examination.material.certificates, *nearby)
    examination.countersignatures = [
        _countersignature(signed_data, each, signature_value, candidates)
        for each in der.values(signer["unsigned_attrs"], _COUNTERSIGNATURE)
    ]
    examination.certificate = next((each for each in candidates if _names(signer["sid"], each)), None)
    attributes = signer["signed_attrs"]
    try:
        digest = content(algorithm)
        if attributes:
            examination.digests_match = _attests(attributes, digest, content_type)
        if examination.certificate is None:
            examination.reasons.add(Reason.CERTIFICATE_MISSING)
        elif attributes:
            examination.value_holds = any(
                _holds(signer, examination.certificate, data) for data in _encodings(attributes)
            )
            if not _is_bound(attributes, examination.certificate):
                examination.reasons.add(Reason.CERTIFICATE_MISMATCH)
        else:
            examination.digests_match = examination.value_holds = _holds(
                signer, examination.certificate, digest, prehashed=True
            )
    except UnsupportedAlgorithmError:
        examination.reasons.add(Reason.ALGORITHM_UNSUPPORTED)
    with suppress(ValueError):
        examination.hashes.add(signer["signature_algorithm"].hash_algo)
    return examination


def _hash_of(signer: cms.SignerInfo) -> str:
    """Some software puts a signature algorithm, such as sha256WithRSAEncryption, where its hash belongs."""
    stated = signer["digest_algorithm"]["algorithm"]
    try:
        return str(algos.SignedDigestAlgorithm({"algorithm": stated.dotted}).hash_algo)
    except (ValueError, TypeError):
        return str(stated.native)


def _names(identifier: cms.SignerIdentifier, certificate: x509.Certificate) -> bool:
    if identifier.name == "subject_key_identifier":
        return bool(identifier.native == certificate.key_identifier)
    issuer, serial = identifier.chosen["issuer"], identifier.chosen["serial_number"].native
    if serial != certificate.serial_number:
        return False
    return bool(issuer.dump() == certificate.issuer.dump() or issuer == certificate.issuer)


def _attests(attributes: cms.CMSAttributes, digest: bytes, content_type: cms.ContentType | None) -> bool:
    [stated_digest] = der.values(attributes, _MESSAGE_DIGEST)
    if content_type is not None:
        [stated_type] = der.values(attributes, _CONTENT_TYPE)
        if stated_type != content_type.dump():
            return False
    return bool(core.OctetString.load(stated_digest).native == digest)


def _encodings(attributes: cms.CMSAttributes) -> Iterator[bytes]:
    yield (stored := der.as_set(attributes.contents))
    # Some Italian software stores the attributes unsorted, yet signs their DER form, as the standard says.
    yield der.as_set(b"".join(sorted(der.children(stored))))


def _holds(signer: cms.SignerInfo, certificate: x509.Certificate, data: bytes, *, prehashed: bool = False) -> bool:
    mechanism = signer["signature_algorithm"]
    if equivalent := _EQUIVALENTS.get(mechanism["algorithm"].dotted):
        mechanism = algos.SignedDigestAlgorithm({"algorithm": equivalent})
    context = SignatureValidationContext(_hash_of(signer), prehashed)
    value = signer["signature"].native
    try:
        DefaultSignatureValidator().validate_signature(value, data, certificate.public_key, mechanism, context)
    except (AlgorithmNotSupported, UnsupportedAlgorithm, *MALFORMED):
        # An unknown hash or kind of key fails a lookup somewhere in pyHanko or asn1crypto.
        raise UnsupportedAlgorithmError from None
    except InvalidSignature:
        return False
    return True


def _is_bound(attributes: cms.CMSAttributes, certificate: x509.Certificate) -> bool:
    """Whether the signed reference to the signer's certificate, where there is one, is to this certificate."""
    stated = [
        ("sha1", tsp.SigningCertificate.load(encoded)["certs"][0])
        for encoded in der.values(attributes, _SIGNING_CERTIFICATE)
    ]
    for encoded in der.values(attributes, _SIGNING_CERTIFICATE_V2):
        reference = tsp.SigningCertificateV2.load(encoded)["certs"][0]
        stated.append((reference["hash_algorithm"]["algorithm"].native, reference))
    digest = Content.of(certificate.dump()).digest
    return all(digest(algorithm) == reference["cert_hash"].native for algorithm, reference in stated)


def _material(signed_data: cms.SignedData, signer: cms.SignerInfo) -> Material:
    certificates = [each.chosen for each in signed_data["certificates"] or () if each.name == "certificate"]
    material = Material(certificates)
    # Validation data is optional: damage in it says nothing about the signature.
    with suppress(*MALFORMED):
        for entry in signed_data["crls"] or ():
            if entry.name == "crl":
                material.crls.append(entry.chosen.dump())
            else:
                material.ocsps.append(entry.chosen["other_rev_info"].dump())
        for values in der.values(signer["unsigned_attrs"], _CERTIFICATE_VALUES):
            material.certificates += map(x509.Certificate.load, der.children(values))
        archives = der.values(signer["unsigned_attrs"], _REVOCATION_VALUES) + der.values(
            signer["signed_attrs"], _ADOBE_REVOCATION
        )
        for archive in archives:
            _add_archive(material, archive)
    return material


def _add_archive(material: Material, archive: bytes) -> None:
    """CAdES and Adobe both keep CRLs under tag 0 and OCSP responses under tag 1."""
    for part in der.children(archive):
        [entries] = der.children(part)
        tag = parser.parse(part)[2]
        if tag == 0:
            material.crls += der.children(entries)
        elif tag == 1:
            material.ocsps += map(_as_response, der.children(entries))


def _as_response(encoded: bytes) -> bytes:
    """CAdES keeps a response without the wrapper that starts with its status."""
    if parser.parse(next(der.children(encoded)))[2] == core.Enumerated.tag:
        return encoded
    body: dict[str, Any] = {"response_type": "basic_ocsp_response", "response": ocsp.BasicOCSPResponse.load(encoded)}
    return bytes(ocsp.OCSPResponse({"response_status": "successful", "response_bytes": body}).dump())
