"""Whether this installation can verify signatures. Details are sentences of our own, without paths or names."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

from bozza.core.errors import BozzaError
from bozza.i18n import Text, tr
from bozza.signatures import card
from bozza.signatures.settings import SignatureSettings
from bozza.signatures.stores import read_certificates, read_eu_lists, read_revocation_lists, uruguayan_authorities
from bozza.signatures.verifier import Verifier

Status = Literal["PASS", "WARN", "FAIL"]

VERIFIER = tr("signature verifier")
REINSTALL = tr("Reinstall Bozza.")
_UPDATE = tr("Run: bozza update")


@dataclass(frozen=True)
class Diagnosis:
    """One line of `bozza doctor`. Programs know it by the English of its `subject`."""

    status: Status
    subject: Text
    detail: Text
    fix: Text | None = None


def diagnose(settings: SignatureSettings, verifier: Verifier, more: Sequence[Diagnosis] = ()) -> list[Diagnosis]:
    return [
        _verifier(verifier),
        _bundled_authorities(),
        _eu_lists(settings.eu_lists),
        _own_trust(settings),
        *more,
        *card_checks(card.cedula_module()),
    ]


def _verifier(verifier: Verifier) -> Diagnosis:
    if error := verifier.verify_bytes(b"<unsigned/>").error:
        detail = tr("The verifier failed: {code}.")
        return Diagnosis("FAIL", VERIFIER, detail.format(code=error.code), REINSTALL)
    return Diagnosis("PASS", VERIFIER, tr("Bozza's own verifier answers."))


def _bundled_authorities() -> Diagnosis:
    subject = tr("bundled national CA certificates")
    try:
        expiry = min(certificate.not_valid_after for certificate in uruguayan_authorities())
    except (BozzaError, OSError, ValueError):
        detail = tr("They are missing or altered.")
        return Diagnosis("FAIL", subject, detail, REINSTALL)
    if expiry < datetime.now(UTC):
        detail = tr("Expired on {day}.").format(day=expiry.date())
        return Diagnosis("WARN", subject, detail, tr("Upgrade Bozza."))
    detail = tr("Uruguay's two match their fingerprints; valid to {day}.")
    return Diagnosis("PASS", subject, detail.format(day=expiry.date()))


def _eu_lists(cache: Path) -> Diagnosis:
    subject = tr("EU trusted lists")
    lists = read_eu_lists(cache).lists
    if not lists:
        detail = tr("None yet, so no EU signer is trusted.")
        return Diagnosis("WARN", subject, detail, _UPDATE)
    if stale := [each.territory for each in lists if each.next_update < datetime.now(UTC)]:
        detail = tr("Stale: {countries}.").format(countries=", ".join(stale))
        return Diagnosis("WARN", subject, detail, _UPDATE)
    detail = tr("{count} national lists, all current.")
    return Diagnosis("PASS", subject, detail.format(count=len(lists)))


def _own_trust(settings: SignatureSettings) -> Diagnosis:
    subject = tr("operator's trust files")
    try:
        signers, stampers = (read_certificates(path) if path else [] for path in (settings.signer_ca, settings.tsa_ca))
        lists = read_revocation_lists(settings.crl) if settings.crl else []
    except (OSError, ValueError):
        fix = tr("Check BOZZA_SIGNER_CA, BOZZA_TSA_CA and BOZZA_CRL.")
        return Diagnosis("FAIL", subject, tr("One can no longer be read."), fix)
    detail = tr("Signer authorities: {signers}. Timestamp authorities: {stampers}. Revocation lists: {lists}.").format(
        signers=len(signers), stampers=len(stampers), lists=len(lists)
    )
    due = [each["tbs_cert_list"]["next_update"].native for each in lists]
    if any(date and date < datetime.now(UTC) for date in due):
        fix = tr("A list in BOZZA_CRL is stale. Download it again.")
        return Diagnosis("WARN", subject, detail, fix)
    return Diagnosis("PASS", subject, detail)


def card_checks(module: Path) -> list[Diagnosis]:
    def optional(subject: Text, passed: bool, cure: Text) -> Diagnosis:
        if passed:
            return Diagnosis("PASS", subject, tr("Yes."))
        fix = tr("Verifying needs no card. To sign with other software, {cure}")
        return Diagnosis("WARN", subject, tr("No."), fix.format(cure=cure))

    checks = [
        optional(
            tr("pcscd running"),
            card.pcsc_is_running(),
            tr("install and start pcscd."),
        ),
        optional(
            tr("PKCS#11 module present"),
            module.is_file(),
            tr("install the cédula's middleware."),
        ),
    ]
    if not module.is_file():
        return checks
    cards = card.cards_present(module)
    return [
        *checks,
        optional(
            tr("PKCS#11 module loads"),
            cards is not None,
            tr("reinstall the cédula's middleware."),
        ),
        optional(
            tr("cédula token detected"),
            bool(cards),
            tr("put the card in its reader."),
        ),
    ]
