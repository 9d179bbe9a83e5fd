"""What may be shown of a verdict, in the shape of firmauy-mcp-inspect's results.

A certificate's names are text from a file. They appear only for an authority in a trust store, or when the
operator has allowed personal data.
"""

import re
from typing import Literal

from pydantic import ConfigDict

from bozza.core.model import Value
from bozza.signatures.firmauy.checks import Check, checks_of, timestamp_detail
from bozza.signatures.reasons import NOT_LEGAL_ADVICE, Indication, Reason
from bozza.signatures.verdict import Coverage, Format, Party, Revocation, Signature, Timestamp, Verification

REDACTED = "[REDACTED]"
NOTICE = NOT_LEGAL_ADVICE.en


class View(Value):
    model_config = ConfigDict(extra="forbid")


class Nobody(View):
    """The empty object that stands for the signer and issuer of a signature without a certificate."""


class NameView(View):
    common_name: str | None
    serial_number: str | None
    organization: str | None
    country: str | None


class SignerView(NameView):
    certificate_serial: str | None


class IssuerView(NameView):
    fingerprint: str


class TimestampView(View):
    present: Literal[True] = True
    intact: bool
    valid: bool
    trusted: bool | None
    gen_time: str | None
    tsa_common_name: str
    detail: str


class SignatureView(View):
    indication: Indication
    reasons: tuple[Reason, ...]
    intact: bool | None = None
    trusted: bool = False
    coverage: Coverage | None = None
    revocation: Revocation = "not_checked"
    signer: SignerView | Nobody = Nobody()
    issuer: IssuerView | Nobody = Nobody()
    timestamp: TimestampView | None = None
    checks: tuple[Check, ...]


class VerifyResult(View):
    schema_version: Literal[2] = 2
    redacted: bool
    indication: Indication
    format: Format | None
    intact: bool | None
    modified_after_signing: bool
    reasons: tuple[Reason, ...]
    signatures: tuple[SignatureView, ...]
    notice: str = NOTICE


class Refusal(View):
    """The file was not opened, or took too long. `error` begins as firmauy-mcp-inspect's does."""

    error: str
    code: str


class Failure(View):
    """The file was opened and could not be examined. `error_code` is firmauy's one code; `code` says why."""

    schema_version: Literal[2] = 2
    ok: Literal[False] = False
    error_code: Literal["operation_failed"] = "operation_failed"
    error: str
    code: str


def verify_result(verification: Verification, *, allow_pii: bool) -> VerifyResult:
    signatures = [_signature(signature, allow_pii) for signature in verification.signatures]
    if not signatures:
        absent = Check(name="signature present", ok=False, detail=Reason.NOT_SIGNED.sentence)
        signatures = [SignatureView(indication="INVALID", reasons=(Reason.NOT_SIGNED,), checks=(absent,))]
    return VerifyResult(
        redacted=not allow_pii,
        indication=verification.indication,
        format=verification.format,
        intact=verification.intact,
        modified_after_signing=verification.modified_after_signing,
        reasons=verification.reasons,
        signatures=tuple(signatures),
    )


def authority_label(party: Party, *, allow_pii: bool) -> str:
    name = party.common_name or party.organization
    return name if name and (party.listed or allow_pii) else f"sha256:{party.fingerprint[:16]}"


def _signature(signature: Signature, allow_pii: bool) -> SignatureView:
    return SignatureView(
        indication=signature.indication,
        reasons=signature.reasons,
        intact=signature.intact,
        trusted=signature.trusted,
        coverage=signature.coverage,
        revocation=signature.revocation,
        signer=_signer(signature.signer, allow_pii) if signature.signer else Nobody(),
        issuer=_issuer(signature.issuer, allow_pii) if signature.issuer else Nobody(),
        timestamp=_timestamp(signature.timestamp, allow_pii) if signature.timestamp else None,
        checks=checks_of(signature),
    )


def _shown(text: str | None, allowed: bool) -> str | None:
    return text if allowed or text is None else REDACTED


def _names(party: Party, allowed: bool) -> dict[str, str | None]:
    return {
        "common_name": _shown(party.common_name, allowed),
        "serial_number": _shown(party.serial_number, allowed),
        "organization": _shown(party.organization, allowed),
        # Nothing stops a certificate from putting a sentence where the country belongs.
        "country": _shown(party.country, allowed or bool(re.fullmatch("[A-Z]{2}", party.country or ""))),
    }


def _signer(party: Party, allow_pii: bool) -> SignerView:
    return SignerView(**_names(party, allow_pii), certificate_serial=_shown(party.certificate_serial, allow_pii))


def _issuer(party: Party, allow_pii: bool) -> IssuerView:
    return IssuerView(**_names(party, allow_pii or party.listed), fingerprint=party.fingerprint)


def _timestamp(timestamp: Timestamp, allow_pii: bool) -> TimestampView:
    return TimestampView(
        intact=timestamp.intact,
        valid=timestamp.valid,
        trusted=timestamp.trusted,
        gen_time=timestamp.gen_time.isoformat() if timestamp.gen_time else None,
        tsa_common_name=authority_label(timestamp.authority, allow_pii=allow_pii) if timestamp.authority else "",
        detail=timestamp_detail(timestamp),
    )
