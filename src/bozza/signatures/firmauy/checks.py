"""A signature's checks under firmauy's names and in its order, because its clients match on them."""

from pydantic import ConfigDict

from bozza.core.model import Value
from bozza.signatures.reasons import Reason
from bozza.signatures.verdict import Signature, Timestamp

_CHAIN_REASONS = (
    Reason.CERTIFICATE_MISSING,
    Reason.CERTIFICATE_REVOKED,
    Reason.ISSUER_UNTRUSTED,
    Reason.CHAIN_INVALID,
    Reason.CERTIFICATE_NOT_FOR_SIGNING,
    Reason.CERTIFICATE_EXPIRED,
    Reason.CERTIFICATE_NOT_YET_VALID,
    Reason.ALGORITHM_WEAK,
)
_COVERAGE_REASONS = (Reason.MODIFIED_AFTER_SIGNING, Reason.CONTENT_NOT_COVERED)


class Check(Value):
    """`detail` is a sentence of our own. What could not be checked is not `ok`."""

    model_config = ConfigDict(extra="forbid")

    name: str
    ok: bool
    detail: str = ""


def checks_of(signature: Signature) -> tuple[Check, ...]:
    def check(name: str, ok: bool | None, *causes: Reason) -> Check:
        sentences = " ".join(cause.sentence for cause in causes if cause in signature.reasons)
        return Check(name=name, ok=bool(ok), detail="" if ok else "Not checked." if ok is None else sentences)

    def digests(name: str, ok: bool | None = signature.digests_match) -> Check:
        return check(name, ok, Reason.CONTENT_CHANGED)

    def value(name: str) -> Check:
        return check(name, signature.value_holds, Reason.SIGNATURE_WRONG, Reason.SIGNATURE_MALFORMED)

    chain = check("certificate chain to trusted root", signature.trusted, *_CHAIN_REASONS)
    coverage = check("coverage (whole file)", signature.coverage != "partial", *_COVERAGE_REASONS)
    if Reason.SIGNATURE_MALFORMED in signature.reasons and signature.syntax == "xml":
        return (check("signature structure", False, Reason.SIGNATURE_MALFORMED),)
    if Reason.CERTIFICATE_MISSING in signature.reasons and signature.syntax == "xml":
        return (check("signing certificate", False, Reason.CERTIFICATE_MISSING),)
    if signature.syntax == "pdf":
        checks = [digests("signature intact (covered bytes unmodified)"), value("signature cryptographically valid")]
        checks += [coverage, chain, *_timestamp_checks(signature.timestamp, "")]
        if Reason.READ_LENIENTLY in signature.reasons:
            checks.append(Check(name="hybrid cross-reference sections: validated in relaxed mode", ok=True))
        return tuple(checks)
    if signature.syntax == "cms":
        checks = [digests("signature intact (signed bytes unmodified)"), value("signature cryptographically valid")]
        checks += [chain, *_timestamp_checks(signature.timestamp, "")]
    else:
        checks = [
            # When the properties' digest fails, xmlsec does not say whether the document's holds.
            digests("document digest (reference)", signature.digests_match if signature.properties_match else None),
            digests("signed-properties digest", signature.properties_match),
            value("SignedInfo signature (RSA-SHA256)"),
            check(
                "SigningCertificate binding",
                Reason.CERTIFICATE_MISMATCH not in signature.reasons,
                Reason.CERTIFICATE_MISMATCH,
            ),
        ]
        sound = all(each.ok for each in checks)
        checks += [*_timestamp_checks(signature.timestamp, "XAdES-T, "), *([chain] if sound else [])]
    return tuple(checks if coverage.ok else [*checks, coverage])


def _timestamp_checks(timestamp: Timestamp | None, prefix: str) -> list[Check]:
    if timestamp is None:
        return []
    name = f"signature timestamp ({prefix}TSA chain validated)"
    if timestamp.trusted is None:
        name = f"signature timestamp present ({prefix}TSA not trust-validated)"
    ok = timestamp.intact and timestamp.valid and timestamp.trusted is not False
    return [Check(name=name, ok=ok, detail=timestamp_detail(timestamp))]


def timestamp_detail(timestamp: Timestamp) -> str:
    if not (timestamp.intact and timestamp.valid):
        return Reason.TIMESTAMP_BROKEN.sentence
    if timestamp.trusted:
        return "The signer's certificate was checked at this time."
    return Reason.TIMESTAMP_NOT_RELIED_ON.sentence
