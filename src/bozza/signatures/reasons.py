"""Every reason for a verdict. Codes are fixed, and the sentences are ours, so neither can carry a name."""

from collections.abc import Iterable
from enum import StrEnum
from typing import Literal

from bozza.i18n import Text, tr

Indication = Literal["VALID", "INDETERMINATE", "INVALID"]
BEST_TO_WORST: tuple[Indication, ...] = ("VALID", "INDETERMINATE", "INVALID")
NOT_LEGAL_ADVICE = tr(
    "This verdict is technical, not legal. Under Uruguay's Ley 18.600, art. 6, only a timestamp from an "
    "accredited provider proves a date."
)


class Reason(StrEnum):
    """In order of urgency. A reason whose indication is `VALID` is a remark that leaves the verdict alone."""

    CONTENT_CHANGED = "content_changed"
    SIGNATURE_WRONG = "signature_wrong"
    SIGNATURE_MALFORMED = "signature_malformed"
    CERTIFICATE_MISMATCH = "certificate_mismatch"
    NOT_SIGNED = "not_signed"
    MODIFIED_AFTER_SIGNING = "modified_after_signing"
    CONTENT_NOT_COVERED = "content_not_covered"
    CERTIFICATE_REVOKED = "certificate_revoked"
    CONTENT_MISSING = "content_missing"
    CERTIFICATE_MISSING = "certificate_missing"
    ALGORITHM_UNSUPPORTED = "algorithm_unsupported"
    TIMESTAMP_BROKEN = "timestamp_broken"
    COUNTERSIGNATURE_BROKEN = "countersignature_broken"
    ISSUER_UNTRUSTED = "issuer_untrusted"
    CHAIN_INVALID = "chain_invalid"
    CERTIFICATE_NOT_FOR_SIGNING = "certificate_not_for_signing"
    CERTIFICATE_EXPIRED = "certificate_expired"
    CERTIFICATE_NOT_YET_VALID = "certificate_not_yet_valid"
    ALGORITHM_WEAK = "algorithm_weak"
    TIMESTAMP_UNTRUSTED = "timestamp_untrusted"
    TRUST_LIST_STALE = "trust_list_stale"
    REVOCATION_NOT_CHECKED = "revocation_not_checked"
    COUNTERSIGNER_NOT_RELIED_ON = "countersigner_not_relied_on"
    TIMESTAMP_NOT_RELIED_ON = "timestamp_not_relied_on"
    READ_LENIENTLY = "read_leniently"

    @property
    def indication(self) -> Indication:
        return _MEANINGS[self][0]

    @property
    def text(self) -> Text:
        return _MEANINGS[self][1]

    @property
    def sentence(self) -> str:
        return self.text.en


_MEANINGS: dict[Reason, tuple[Indication, Text]] = {
    Reason.CONTENT_CHANGED: ("INVALID", tr("The content is not what was signed.")),
    Reason.SIGNATURE_WRONG: ("INVALID", tr("The signature value does not match the signer's key.")),
    Reason.SIGNATURE_MALFORMED: ("INVALID", tr("The signature is damaged or ambiguous.")),
    Reason.CERTIFICATE_MISMATCH: ("INVALID", tr("The signature names another certificate than the one it carries.")),
    Reason.NOT_SIGNED: ("INVALID", tr("The file has no signature.")),
    Reason.MODIFIED_AFTER_SIGNING: ("INDETERMINATE", tr("The document was changed after it was signed.")),
    Reason.CONTENT_NOT_COVERED: ("INDETERMINATE", tr("Part of the content lies outside the signature.")),
    Reason.CERTIFICATE_REVOKED: (
        "INDETERMINATE",
        tr("A certificate was revoked, and the signature is not proven older."),
    ),
    Reason.CONTENT_MISSING: ("INDETERMINATE", tr("The signature covers a file that was not supplied.")),
    Reason.CERTIFICATE_MISSING: ("INDETERMINATE", tr("The signer's certificate is not in the file.")),
    Reason.ALGORITHM_UNSUPPORTED: ("INDETERMINATE", tr("The signature uses an algorithm that Bozza cannot check.")),
    Reason.TIMESTAMP_BROKEN: ("INDETERMINATE", tr("A timestamp is damaged, or belongs to something else.")),
    Reason.COUNTERSIGNATURE_BROKEN: (
        "INDETERMINATE",
        tr("A countersignature is damaged, or belongs to another signature."),
    ),
    Reason.ISSUER_UNTRUSTED: ("INDETERMINATE", tr("The certificate's issuer is in no trust store.")),
    Reason.CHAIN_INVALID: ("INDETERMINATE", tr("The certificate names a trusted issuer, but the chain does not hold.")),
    Reason.CERTIFICATE_NOT_FOR_SIGNING: ("INDETERMINATE", tr("The certificate is not meant for signing documents.")),
    Reason.CERTIFICATE_EXPIRED: (
        "INDETERMINATE",
        tr("A certificate has expired, and the signature is not proven older."),
    ),
    Reason.CERTIFICATE_NOT_YET_VALID: ("INDETERMINATE", tr("A certificate was not yet valid at the time checked.")),
    Reason.ALGORITHM_WEAK: ("INDETERMINATE", tr("The signature relies on a hash or key that is no longer safe.")),
    Reason.TIMESTAMP_UNTRUSTED: ("INDETERMINATE", tr("The timestamp is from none of the authorities in BOZZA_TSA_CA.")),
    Reason.TRUST_LIST_STALE: ("INDETERMINATE", tr("The issuer's trusted list is out of date. Run: bozza update")),
    Reason.REVOCATION_NOT_CHECKED: (
        "INDETERMINATE",
        tr("No current revocation data is at hand for the certificate. Run `bozza update`, then verify again."),
    ),
    Reason.COUNTERSIGNER_NOT_RELIED_ON: (
        "VALID",
        tr("A countersignature is intact, but its certificate was not confirmed."),
    ),
    Reason.TIMESTAMP_NOT_RELIED_ON: ("VALID", tr("The timestamp's authority is not known, so its time was not used.")),
    Reason.READ_LENIENTLY: ("VALID", tr("The PDF departs from the standard, and was read leniently.")),
}


def worst(indications: Iterable[Indication]) -> Indication:
    return max(indications, key=BEST_TO_WORST.index, default="VALID")


def awaits_update(reasons: Iterable[Reason]) -> bool:
    """Whether all that stands between these reasons and `VALID` is data that `bozza update` fetches."""
    doubts = {reason for reason in reasons if reason.indication != "VALID"}
    return bool(doubts) and doubts <= {Reason.REVOCATION_NOT_CHECKED, Reason.TRUST_LIST_STALE}


def by_urgency(reasons: Iterable[Reason]) -> tuple[Reason, ...]:
    present = set(reasons)
    return tuple(reason for reason in Reason if reason in present)
