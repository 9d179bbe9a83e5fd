"""Revocation, from the operator's lists, those that `bozza update` keeps, and the data that a file carries.

An authentic entry counts however old its list is. Only data that is current for the time checked says `good`.
"""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import lru_cache
from itertools import pairwise
from pathlib import Path

from asn1crypto import core, ocsp, x509
from cryptography import x509 as pyca
from cryptography.exceptions import InvalidSignature, UnsupportedAlgorithm
from cryptography.hazmat.primitives.serialization import load_der_public_key
from pyhanko_certvalidator import ValidationContext, errors
from pyhanko_certvalidator.path import ValidationPath
from pyhanko_certvalidator.policy_decl import NO_REVOCATION, CertRevTrustPolicy, FreshnessReqType
from pyhanko_certvalidator.revinfo.validate_ocsp import verify_ocsp_response
from pyhanko_certvalidator.sig_validate import DefaultSignatureValidator

from bozza.signatures.revocation_cache import ListSource, RevocationCache
from bozza.signatures.verdict import Revocation
from bozza.signatures.worker.examination import MALFORMED, Material

UNREADABLE = (*MALFORMED, UnsupportedAlgorithm, pyca.InvalidVersion, pyca.DuplicateExtension)
# A key is stolen some time before anyone notices, so no timestamp shows that a signature came first.
_COMPROMISES = {"key_compromise", "ca_compromise"}
_KEEPS_EXPIRED = "2.5.29.60"
_ANY_AGE = CertRevTrustPolicy(NO_REVOCATION, timedelta(days=36500), FreshnessReqType.MAX_DIFF_REVOCATION_VALIDATION)


@dataclass(frozen=True)
class _Statement:
    """What one authentic list or response says about one certificate."""

    issued: datetime
    next_update: datetime | None
    revoked_on: datetime | None = None
    cause: str | None = None
    keeps_expired_since: datetime | None = None

    def status(self, certificate: x509.Certificate, moment: datetime) -> Revocation:
        if self.revoked_on and (self.revoked_on <= moment or self.cause in _COMPROMISES):
            return "revoked"
        # Authorities drop expired certificates from their lists, so a later list proves nothing unless it says so.
        in_scope = (self.keeps_expired_since or self.issued) <= certificate.not_valid_after
        current = in_scope and moment <= (self.next_update or self.issued)
        return "good" if current else "not_checked"


class RevocationList:
    """Read by `cryptography`: a national list has hundreds of thousands of entries, too many for pyHanko's reader."""

    def __init__(self, der: bytes) -> None:
        self._list = pyca.load_der_x509_crl(der)
        self._issuer = x509.Name.load(self._list.issuer.public_bytes())
        self._authentic_under: dict[bytes, bool] = {}
        self.issued, self.next_update = self._list.last_update_utc, self._list.next_update_utc

    def statement(self, certificate: x509.Certificate, issuer: x509.Certificate) -> _Statement | None:
        if not self.is_from(issuer):
            return None
        dates = self.issued, self.next_update
        entry = self._list.get_revoked_certificate_by_serial_number(certificate.serial_number)
        if entry is None:
            absent = _Statement(*dates, keeps_expired_since=self._keeps_expired_since())
            return absent if self._is_complete_for(certificate) else None
        cause = next(
            (each.value.reason.name for each in entry.extensions if isinstance(each.value, pyca.CRLReason)), None
        )
        return None if cause == "remove_from_crl" else _Statement(*dates, entry.revocation_date_utc, cause)

    def is_from(self, issuer: x509.Certificate) -> bool:
        key = issuer.public_key.dump()
        if key not in self._authentic_under:
            named = self._issuer.hashable == issuer.subject.hashable
            self._authentic_under[key] = named and self._list.is_signature_valid(load_der_public_key(key))  # type: ignore[arg-type]
        return self._authentic_under[key]

    def _keeps_expired_since(self) -> datetime | None:
        stated = (each.value for each in self._list.extensions if each.oid.dotted_string == _KEEPS_EXPIRED)
        return next((core.GeneralizedTime.load(each.public_bytes()).native for each in stated), None)

    def _is_complete_for(self, certificate: x509.Certificate) -> bool:
        """Absence from a delta list, or from one part of a divided list, says nothing."""
        for extension in self._list.extensions:
            scope = extension.value
            if not isinstance(scope, pyca.IssuingDistributionPoint):
                if extension.critical or isinstance(scope, pyca.DeltaCRLIndicator):
                    return False
                continue
            wrong_kind = scope.only_contains_user_certs if certificate.ca else scope.only_contains_ca_certs
            if wrong_kind or scope.only_some_reasons or scope.only_contains_attribute_certs or scope.relative_name:
                return False
            points = {point.url for point in certificate.crl_distribution_points}
            if scope.full_name and points.isdisjoint(name.value for name in scope.full_name):
                return False
        return True


class Revocations:
    """All the lists at hand. `wanted` gathers those that would have settled a doubt, for `bozza update` to fetch."""

    def __init__(self, supplied: list[RevocationList], cache: Path | None) -> None:
        self._supplied = supplied
        self._cache = RevocationCache(cache) if cache else None
        self.wanted: set[ListSource] = set()

    def status(
        self, path: ValidationPath, carried: Material, moment: datetime, is_listed: Callable[[x509.Certificate], bool]
    ) -> Revocation:
        """`revoked` if any certificate of the path is, and `good` only with current data for each.

        An authority that `is_listed` in a trust store is vouched for there, and needs no such data.
        """
        lists = list(self._supplied)
        for der in carried.crls:
            with suppress(*UNREADABLE):
                lists.append(RevocationList(der))
        status: Revocation = "good"
        for issuer, certificate in pairwise(path.iter_certs(include_root=True)):
            statements = [
                *_from_lists(certificate, issuer, [*lists, *self._cached(issuer)]),
                *_from_responses(certificate, path, carried),
            ]
            answers = {statement.status(certificate, moment) for statement in statements}
            if "revoked" in answers:
                return "revoked"
            if "good" not in answers:
                self._want(certificate, issuer)
                status = status if certificate.ca and is_listed(certificate) else "not_checked"
        return status

    def _want(self, certificate: x509.Certificate, issuer: x509.Certificate) -> None:
        """A path can fail on its dates before its signatures were checked, so this link is checked here."""
        with suppress(*UNREADABLE, InvalidSignature, errors.AlgorithmNotSupported):
            if source := ListSource.named_by(certificate, issuer):
                signed, mechanism = certificate["tbs_certificate"].dump(), certificate["signature_algorithm"]
                DefaultSignatureValidator().validate_signature(
                    certificate.signature, signed, issuer.public_key, mechanism
                )
                self.wanted.add(source)

    def _cached(self, issuer: x509.Certificate) -> Iterator[RevocationList]:
        for file in self._cache.files_from(issuer) if self._cache else ():
            with suppress(OSError, *UNREADABLE):
                yield _loaded(file, file.stat().st_mtime_ns)


@lru_cache(maxsize=16)
def _loaded(file: Path, version: int) -> RevocationList:
    return RevocationList(file.read_bytes())


def _from_lists(
    certificate: x509.Certificate, issuer: x509.Certificate, lists: list[RevocationList]
) -> Iterator[_Statement]:
    for each in lists:
        with suppress(*UNREADABLE):
            if statement := each.statement(certificate, issuer):
                yield statement


def _from_responses(certificate: x509.Certificate, path: ValidationPath, carried: Material) -> Iterator[_Statement]:
    for der in carried.ocsps:
        with suppress(*MALFORMED, errors.OCSPValidationError, errors.ValidationError, errors.PathError):
            response = ocsp.OCSPResponse.load(der)
            [answer] = response.response_data["responses"]
            if answer["cert_id"]["serial_number"].native != certificate.serial_number:
                continue
            dates = answer["this_update"].native, answer["next_update"].native
            # Responders' certificates are short-lived, so a response is checked at the time it was made.
            context = ValidationContext(
                trust_roots=[path.trust_anchor],
                other_certs=[*path.iter_certs(include_root=False), *carried.certificates],
                ocsps=[response],
                moment=response.response_data["produced_at"].native,
                revinfo_policy=_ANY_AGE,
            )
            try:
                asyncio.run(verify_ocsp_response(certificate, path, context))
            except errors.RevokedError as revoked:
                yield _Statement(*dates, revoked.revocation_dt, revoked.reason.native)
            else:
                yield _Statement(*dates)
