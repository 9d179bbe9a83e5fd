"""What the verifier found. It holds signers' names: `views` decides what may leave the machine."""

from datetime import datetime
from typing import Literal

from bozza.core.model import Problem, Value
from bozza.signatures.reasons import Indication, Reason, awaits_update, by_urgency, worst

Format = Literal["pades", "cades-attached", "cades-detached", "xades", "asic-e", "asic-s"]
Syntax = Literal["pdf", "cms", "xml"]
Revocation = Literal["good", "revoked", "not_checked"]
# `signed_revision`: only later signatures, form values or validation data follow what was signed.
Coverage = Literal["whole", "signed_revision", "partial"]

_TAINTING = {
    Reason.CONTENT_CHANGED,
    Reason.SIGNATURE_WRONG,
    Reason.SIGNATURE_MALFORMED,
    Reason.CERTIFICATE_MISMATCH,
    Reason.MODIFIED_AFTER_SIGNING,
    Reason.CONTENT_NOT_COVERED,
}


class Party(Value):
    """A certificate's holder. `listed`: these names are those of an authority in a trust store."""

    common_name: str | None = None
    serial_number: str | None = None
    organization: str | None = None
    country: str | None = None
    certificate_serial: str | None = None
    fingerprint: str
    listed: bool = False


class Timestamp(Value):
    """What was found about one timestamp.

    `intact`: it stamps these bytes. `valid`: its own signature holds. `trusted` is None with no authority set.
    """

    intact: bool
    valid: bool
    trusted: bool | None = None
    gen_time: datetime | None = None
    authority: Party | None = None


class Signature(Value):
    """What was found about one signature.

    `digests_match` and `value_holds` are None where they could not be checked.

    `properties_match` singles out one of an XML signature's digests, that of its own signed properties.
    """

    syntax: Syntax
    digests_match: bool | None = None
    value_holds: bool | None = None
    properties_match: bool | None = None
    coverage: Coverage = "whole"
    trusted: bool = False
    revocation: Revocation = "not_checked"
    signer: Party | None = None
    issuer: Party | None = None
    timestamp: Timestamp | None = None
    reasons: tuple[Reason, ...] = ()

    @property
    def indication(self) -> Indication:
        return worst(reason.indication for reason in self.reasons)

    @property
    def intact(self) -> bool | None:
        if False in (self.digests_match, self.value_holds):
            return False
        return (self.digests_match and self.value_holds) or None


class Verification(Value):
    """One file. With an `error` it could not be examined at all, and the rest says nothing."""

    format: Format | None = None
    indication: Indication = "INDETERMINATE"
    intact: bool | None = None
    modified_after_signing: bool = False
    reasons: tuple[Reason, ...] = ()
    signatures: tuple[Signature, ...] = ()
    error: Problem | None = None

    @classmethod
    def of(cls, format: Format, signatures: list[Signature]) -> "Verification":
        reasons = by_urgency(reason for signature in signatures for reason in signature.reasons)
        if not signatures:
            reasons = (Reason.NOT_SIGNED,)
        answers = {signature.intact for signature in signatures}
        return cls(
            format=format,
            indication=worst(reason.indication for reason in reasons),
            intact=False if False in answers else answers == {True} or None,
            modified_after_signing=Reason.MODIFIED_AFTER_SIGNING in reasons,
            reasons=reasons,
            signatures=tuple(signatures),
        )

    @property
    def needs_attention(self) -> bool:
        """Not `VALID`, for a cause that `bozza update` does not cure."""
        return self.indication != "VALID" and not awaits_update(self.reasons)

    @property
    def tainted(self) -> bool:
        """Broken, changed or not checkable: nothing read from this file may count as sure.

        An unsigned file is not tainted, nor is a sound one whose signer is unknown or expired.
        """
        return bool(self.error or _TAINTING.intersection(self.reasons) or (self.signatures and not self.intact))
