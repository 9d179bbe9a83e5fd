"""Whether a certificate chains to an authority in a trust store, at a given time. Nothing is fetched."""

import asyncio
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cached_property

from asn1crypto import x509
from pyhanko_certvalidator import ValidationContext, errors
from pyhanko_certvalidator.authority import Authority, AuthorityWithCert, CertTrustAnchor, TrustAnchor
from pyhanko_certvalidator.path import ValidationPath
from pyhanko_certvalidator.policy_decl import NO_REVOCATION, CertRevTrustPolicy
from pyhanko_certvalidator.registry import TrustManager
from pyhanko_certvalidator.validate import async_validate_path

from bozza.signatures.protocol import TrustSources
from bozza.signatures.reasons import Reason
from bozza.signatures.stores import (
    Period,
    read_certificates,
    read_eu_lists,
    read_revocation_lists,
    uruguayan_authorities,
)
from bozza.signatures.worker.examination import MALFORMED
from bozza.signatures.worker.revocation import RevocationList, Revocations

_PATH_FAULTS: dict[type[Exception], Reason] = {
    errors.ExpiredError: Reason.CERTIFICATE_EXPIRED,
    errors.NotYetValidError: Reason.CERTIFICATE_NOT_YET_VALID,
    errors.DisallowedAlgorithmError: Reason.ALGORITHM_WEAK,
}


@dataclass
class _Entry:
    """A trusted certificate. The EU lists hold thousands, so each is parsed only when a chain names it."""

    der: bytes
    approved: tuple[Period, ...] | None = None
    stale_after: datetime | None = None

    @cached_property
    def anchor(self) -> CertTrustAnchor:
        return CertTrustAnchor(x509.Certificate.load(self.der))

    def fault_at(self, moment: datetime) -> Reason | None:
        """A trusted list says when an authority counts; for any other, its certificate does."""
        if self.approved is None:
            return validity_fault(self.anchor.certificate, moment)
        return None if any(moment in period for period in self.approved) else Reason.ISSUER_UNTRUSTED


@dataclass(frozen=True)
class Chain:
    """A certificate's way to a trusted authority, or why it has none.

    `path` is there whenever the certificate leads to a trusted authority, even if it has a `fault`.
    """

    fault: Reason | None
    path: ValidationPath | None = None
    stale: bool = False


@dataclass
class Store(TrustManager):
    """The authorities trusted for one role."""

    entries: defaultdict[str, list[_Entry]] = field(default_factory=lambda: defaultdict(list))
    intermediates: list[x509.Certificate] = field(default_factory=list)
    bundled: set[bytes] = field(default_factory=set)

    def add_bundle(self, certificates: list[x509.Certificate]) -> None:
        """A certificate whose issuer is in the bundle too stays below it, so that its revocation counts."""
        for certificate in certificates:
            self.bundled.add(certificate.dump())
            if not certificate.self_issued and any(each.subject == certificate.issuer for each in certificates):
                self.intermediates.append(certificate)
            else:
                self.entries[certificate.subject.hashable].append(_Entry(certificate.dump()))

    def lists(self, certificate: x509.Certificate) -> bool:
        der = certificate.dump()
        return der in self.bundled or any(
            der == each.der for each in self.entries.get(certificate.subject.hashable, ())
        )

    def as_trust_anchor(self, authority: Authority) -> TrustAnchor | None:
        """Only the very certificate counts: anyone can put a trusted name and key in one of their own."""
        der = authority.certificate.dump() if isinstance(authority, AuthorityWithCert) else None
        return next((entry.anchor for entry in self.entries.get(authority.name.hashable, ()) if entry.der == der), None)

    def find_potential_issuers(self, cert: x509.Certificate) -> Iterator[TrustAnchor]:
        for entry in self.entries.get(cert.issuer.hashable, ()):
            issuer = entry.anchor.certificate
            # Old roots have no extensions. Any other certificate must say that it may issue.
            if (
                issuer.ca or not issuer["tbs_certificate"]["extensions"]
            ) and entry.anchor.authority.is_potential_issuer_of(cert):
                yield entry.anchor

    def chain(self, certificate: x509.Certificate, carried: Iterable[x509.Certificate], moment: datetime) -> Chain:
        return asyncio.run(self._best_chain(certificate, carried, moment))

    async def _best_chain(self, leaf: x509.Certificate, carried: Iterable[x509.Certificate], moment: datetime) -> Chain:
        policy = CertRevTrustPolicy(NO_REVOCATION)
        context = ValidationContext(
            trust_manager=self, other_certs=self.intermediates, moment=moment, revinfo_policy=policy
        )
        # Indexing a certificate's name is the costliest step, so those already held are skipped.
        held = self.bundled | {leaf.dump()}
        for certificate in carried:
            with suppress(*MALFORMED):
                if certificate.dump() not in held:
                    context.certificate_registry.register(certificate)
        best = Chain(Reason.ISSUER_UNTRUSTED)
        with suppress(errors.PathBuildingError):
            async for path in context.path_builder.async_build_paths_lazy(leaf):
                found = await self._check(context, path)
                if found.fault is None:
                    return found
                if best.path is None:
                    best = found
        return best

    async def _check(self, context: ValidationContext, path: ValidationPath) -> Chain:
        entry = next(
            each for each in self.entries[path.trust_anchor.authority.name.hashable] if each.anchor is path.trust_anchor
        )
        stale = entry.stale_after is not None and entry.stale_after < datetime.now(UTC)
        try:
            await async_validate_path(context, path)
        except (errors.ValidationError, *MALFORMED) as error:
            fault = _PATH_FAULTS.get(type(error))
            return Chain(fault, path, stale) if fault else Chain(Reason.CHAIN_INVALID)
        return Chain(entry.fault_at(context.moment), path, stale)


def validity_fault(certificate: x509.Certificate, moment: datetime) -> Reason | None:
    if moment > certificate.not_valid_after:
        return Reason.CERTIFICATE_EXPIRED
    return Reason.CERTIFICATE_NOT_YET_VALID if moment < certificate.not_valid_before else None


class Trust:
    """Signers' and timestamps' authorities are kept apart: trust in one role gives none in the other."""

    def __init__(self, sources: TrustSources) -> None:
        self._files = [path for path in (sources.signer_ca, sources.tsa_ca, sources.crl, sources.eu_lists) if path]
        self._versions = self._current_versions()
        self.signers, self.timestamps = Store(), Store()
        self.signers.add_bundle(uruguayan_authorities())
        if sources.signer_ca:
            self.signers.add_bundle(read_certificates(sources.signer_ca))
        if sources.tsa_ca:
            self.timestamps.add_bundle(read_certificates(sources.tsa_ca))
        self.demands_known_timestamps = sources.tsa_ca is not None
        lists = read_revocation_lists(sources.crl) if sources.crl else []
        self.revocations = Revocations([RevocationList(each.dump()) for each in lists], sources.revocation_cache)
        for national in read_eu_lists(sources.eu_lists).lists:
            for service in national.services:
                store = self.signers if service.role == "signer" else self.timestamps
                store.entries[service.subject].append(
                    _Entry(service.certificate, service.approved, national.next_update)
                )

    def is_outdated(self) -> bool:
        """A long-running server must see a new revocation list, or the result of `bozza update`."""
        return self._current_versions() != self._versions

    def _current_versions(self) -> list[int | None]:
        return [path.stat().st_mtime_ns if path.exists() else None for path in self._files]
