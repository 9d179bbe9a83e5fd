"""From an examination to a verdict. Timestamps come first: a trusted one sets the time of the signer's check."""

import hashlib
from collections.abc import Iterator
from datetime import UTC, datetime

from asn1crypto import cms, tsp, x509

from bozza.core.errors import BozzaError
from bozza.documents import envelope
from bozza.signatures.reasons import Reason, by_urgency
from bozza.signatures.verdict import Party, Revocation, Signature, Timestamp
from bozza.signatures.worker.cades import examine_cms
from bozza.signatures.worker.examination import (
    MALFORMED,
    Content,
    Examination,
    Material,
    Stamp,
    UnsupportedAlgorithmError,
)
from bozza.signatures.worker.trust import Chain, Store, Trust, validity_fault

_WEAK_HASHES = {"md2", "md5", "sha1", "ripemd160"}
_LEAST_KEY_BITS = {"rsa": 2048, "rsassa_pss": 2048, "dsa": 2048, "ec": 224}
_DAMAGE = {
    Reason.SIGNATURE_MALFORMED,
    Reason.CERTIFICATE_MISMATCH,
    Reason.CONTENT_NOT_COVERED,
    Reason.TIMESTAMP_BROKEN,
    Reason.COUNTERSIGNATURE_BROKEN,
}


def judge(examination: Examination, trust: Trust) -> Signature:
    reasons = set(examination.reasons)
    if examination.digests_match is False:
        reasons.add(Reason.CONTENT_CHANGED)
    elif examination.value_holds is False and Reason.SIGNATURE_MALFORMED not in reasons:
        reasons.add(Reason.SIGNATURE_WRONG)
    reasons.update(_of_countersignatures(examination, trust))
    archived = [_check_stamp(stamp, examination.material, trust) for stamp in examination.archive_stamps]
    if not all(each.intact and each.valid for each in archived):
        reasons.add(Reason.TIMESTAMP_BROKEN)
    timestamp = _best_timestamp(examination, trust, reasons)
    signature = Signature(
        syntax=examination.syntax,
        digests_match=examination.digests_match,
        value_holds=examination.value_holds,
        properties_match=examination.properties_match,
        coverage=examination.coverage,
        timestamp=timestamp,
    )
    proven = timestamp.gen_time if timestamp and timestamp.trusted else None
    try:
        if examination.certificate is not None:
            signature = signature.model_copy(update=_signer(examination, trust, proven or datetime.now(UTC), reasons))
    except MALFORMED:
        # A key of an unknown kind makes a sound certificate unreadable too.
        if Reason.ALGORITHM_UNSUPPORTED not in reasons:
            reasons.add(Reason.SIGNATURE_MALFORMED)
    return signature.model_copy(update={"reasons": by_urgency(reasons)})


def _of_countersignatures(examination: Examination, trust: Trust) -> Iterator[Reason]:
    """A countersigner signs a signature and not the content, so only damage counts against the file."""
    for each in examination.countersignatures:
        each.material += examination.material
        verdict = judge(each, trust)
        if verdict.intact is False or not _DAMAGE.isdisjoint(verdict.reasons):
            yield Reason.COUNTERSIGNATURE_BROKEN
        elif verdict.intact is None:
            yield from {Reason.ALGORITHM_UNSUPPORTED, Reason.CERTIFICATE_MISSING, Reason.CONTENT_MISSING}.intersection(
                verdict.reasons
            )
        elif verdict.indication != "VALID" or Reason.COUNTERSIGNER_NOT_RELIED_ON in verdict.reasons:
            yield Reason.COUNTERSIGNER_NOT_RELIED_ON


def _signer(examination: Examination, trust: Trust, moment: datetime, reasons: set[Reason]) -> dict[str, object]:
    certificate = examination.certificate
    assert certificate is not None
    chain = trust.signers.chain(certificate, examination.material.certificates, moment)
    revocation = _revocation(chain, trust.signers, examination.material, trust, moment)
    faults = {fault for fault in (chain.fault, validity_fault(certificate, moment)) if fault}
    if revocation == "revoked":
        faults.add(Reason.CERTIFICATE_REVOKED)
    if not _may_sign(certificate):
        faults.add(Reason.CERTIFICATE_NOT_FOR_SIGNING)
    doubts = {
        Reason.ALGORITHM_WEAK: _is_weak(examination),
        # Where the chain fails anyway, no list would help.
        Reason.REVOCATION_NOT_CHECKED: revocation == "not_checked" and not faults,
        Reason.TRUST_LIST_STALE: chain.stale,
    }
    reasons.update(faults, (reason for reason, applies in doubts.items() if applies))
    return {
        "trusted": not faults,
        "revocation": revocation,
        "signer": _party(certificate.subject, certificate.sha256, serial=f"{certificate.serial_number:X}"),
        "issuer": _issuer(certificate, chain, trust.signers),
    }


def _revocation(chain: Chain, store: Store, material: Material, trust: Trust, moment: datetime) -> Revocation:
    return "not_checked" if chain.path is None else trust.revocations.status(chain.path, material, moment, store.lists)


def _may_sign(certificate: x509.Certificate) -> bool:
    usage = certificate.key_usage_value
    return usage is None or not usage.native.isdisjoint({"non_repudiation", "digital_signature"})


def _is_weak(examination: Examination) -> bool:
    assert examination.certificate is not None
    key = examination.certificate.public_key
    least = _LEAST_KEY_BITS.get(key.algorithm)
    return not _WEAK_HASHES.isdisjoint(examination.hashes) or (least is not None and key.bit_size < least)


def _best_timestamp(examination: Examination, trust: Trust, reasons: set[Reason]) -> Timestamp | None:
    """A broken timestamp if there is one, else the earliest trusted one, else the first."""
    timestamps = [_check_stamp(stamp, examination.material, trust) for stamp in examination.stamps]
    if broken := [each for each in timestamps if not (each.intact and each.valid)]:
        reasons.add(Reason.TIMESTAMP_BROKEN)
        return broken[0]
    if trusted := {each.gen_time: each for each in timestamps if each.trusted and each.gen_time}:
        return trusted[min(trusted)]
    if timestamps:
        reasons.add(Reason.TIMESTAMP_UNTRUSTED if trust.demands_known_timestamps else Reason.TIMESTAMP_NOT_RELIED_ON)
    return next(iter(timestamps), None)


def _check_stamp(stamp: Stamp, carried: Material, trust: Trust) -> Timestamp:
    untrusted = False if trust.timestamps.entries else None
    try:
        signed_data = cms.ContentInfo.load(stamp.token)["content"]
        payload = envelope.payload(signed_data) or b""
        info = tsp.TSTInfo.load(payload)
        [token] = examine_cms(signed_data, Content.of(payload).digest, carried.certificates)
        algorithm = info["message_imprint"]["hash_algorithm"]["algorithm"].native
        token.hashes.add(algorithm)
        intact = any(digest(algorithm) == info["message_imprint"]["hashed_message"].native for digest in stamp.stamped)
        is_token = signed_data["encap_content_info"]["content_type"].native == "tst_info"
        valid = bool(is_token and token.digests_match and token.value_holds and not token.reasons)
        time = info["gen_time"].native.astimezone(UTC)
        if token.certificate is None:
            return Timestamp(intact=intact, valid=False, trusted=untrusted, gen_time=time)
        trusted = untrusted
        if intact and valid and trust.timestamps.entries:
            trusted = _is_trusted_authority(token, carried, trust, time)
        authority = _party(
            token.certificate.subject, token.certificate.sha256, listed=trust.timestamps.lists(token.certificate)
        )
        return Timestamp(intact=intact, valid=valid, trusted=trusted, gen_time=time, authority=authority)
    except (*MALFORMED, BozzaError, UnsupportedAlgorithmError):
        return Timestamp(intact=False, valid=False, trusted=untrusted)


def _is_trusted_authority(token: Examination, carried: Material, trust: Trust, time: datetime) -> bool:
    assert token.certificate is not None
    purposes = token.certificate.extended_key_usage_value
    if purposes is None or "time_stamping" not in purposes.native or _is_weak(token):
        return False
    material = token.material + carried
    chain = trust.timestamps.chain(token.certificate, material.certificates, time)
    in_time = validity_fault(token.certificate, time) is None
    return in_time and chain.fault is None and _revocation(chain, trust.timestamps, material, trust, time) != "revoked"


def _issuer(certificate: x509.Certificate, chain: Chain, store: Store) -> Party:
    """A self-issued certificate's issuer is the signer, so it is never shown as an authority."""
    if certificate.self_issued:
        return _party(certificate.issuer, certificate.sha256)
    path = [] if chain.path is None else list(chain.path.iter_certs(include_root=True))
    if len(path) > 1:
        return _party(path[-2].subject, path[-2].sha256, listed=store.lists(path[-2]))
    # Files may or may not carry an unknown issuer's certificate. Its name and key are what they all share.
    identity = certificate.issuer.dump() + (certificate.authority_key_identifier or b"")
    return _party(certificate.issuer, hashlib.sha256(identity).digest())


def _party(name: x509.Name, fingerprint: bytes, *, serial: str | None = None, listed: bool = False) -> Party:
    parts = name.native

    def text(key: str) -> str | None:
        value = parts.get(key)
        return ", ".join(map(str, value)) if isinstance(value, list) else value and str(value)

    return Party(
        common_name=text("common_name"),
        serial_number=text("serial_number"),
        organization=text("organization_name"),
        country=text("country_name"),
        certificate_serial=serial,
        fingerprint=fingerprint.hex(),
        listed=listed,
    )
