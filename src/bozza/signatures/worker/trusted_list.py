"""Reading an EU trusted list (ETSI TS 119 612), and checking who signed it."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Literal

from asn1crypto import x509

from bozza.core.errors import BozzaError
from bozza.i18n import tr
from bozza.signatures.stores import ListedService, NationalList, Period
from bozza.signatures.worker.examination import MALFORMED
from bozza.signatures.worker.xades import examine_xml
from bozza.signatures.worker.xmldsig import Element, decoded, parse_xml

_NAMESPACE = "http://uri.etsi.org/02231/v2#"
_NS = {None: _NAMESPACE}
_XML_LIST = "application/vnd.etsi.tsl+xml"
_SERVICE_TYPE = "http://uri.etsi.org/TrstSvc/Svctype/"
_ROLES: dict[str, Literal["signer", "timestamp"]] = {
    f"{_SERVICE_TYPE}CA/QC": "signer",
    f"{_SERVICE_TYPE}TSA/QTST": "timestamp",
    f"{_SERVICE_TYPE}TSA/TSS-QC": "timestamp",
    f"{_SERVICE_TYPE}TSA/TSS-AdESQCandQES": "timestamp",
}
# The first two are eIDAS's; the others applied before July 2016.
_APPROVED = {"granted", "recognisedatnationallevel", "undersupervision", "supervisionincessation", "accredited"}


@dataclass(frozen=True)
class Pointer:
    """Where a territory's list is, and the certificates that may sign it."""

    territory: str
    url: str
    signers: list[x509.Certificate]


class TrustedList:
    """Nothing in it may be believed before `is_signed_by`. Raises `list_malformed`."""

    def __init__(self, data: bytes) -> None:
        try:
            self._root = parse_xml(data)
            self.territory = _text(self._root, "SchemeInformation/SchemeTerritory")
            self.sequence = int(_text(self._root, "SchemeInformation/TSLSequenceNumber"))
            self.issued = _time(self._root, "SchemeInformation/ListIssueDateTime")
            # A list that has been closed has no next update, and is stale from the start.
            closed = not _text(self._root, "SchemeInformation/NextUpdate/dateTime")
            self.next_update = self.issued if closed else _time(self._root, "SchemeInformation/NextUpdate/dateTime")
        except (BozzaError, ValueError):
            raise BozzaError(
                "list_malformed", tr("What was downloaded is not a trusted list. Try again later.")
            ) from None

    def is_signed_by(self, signers: Sequence[x509.Certificate]) -> bool:
        examinations = examine_xml(self._root, lambda _: None)
        if len(examinations) != 1 or (certificate := examinations[0].certificate) is None:
            return False
        sound = examinations[0].digests_match and examinations[0].value_holds and not examinations[0].reasons
        current = certificate.not_valid_before <= self.issued <= certificate.not_valid_after
        return bool(sound and current) and any(certificate.dump() == signer.dump() for signer in signers)

    @property
    def information_urls(self) -> list[str]:
        return [
            (each.text or "").strip() for each in self._root.iterfind("SchemeInformation/SchemeInformationURI/URI", _NS)
        ]

    @property
    def pointers(self) -> list[Pointer]:
        return [
            Pointer(_text(each, ".//SchemeTerritory"), _text(each, "TSLLocation"), list(_certificates(each)))
            for each in self._root.iterfind("SchemeInformation/PointersToOtherTSL/OtherTSLPointer", _NS)
            if _text(each, ".//{*}MimeType") == _XML_LIST
        ]

    def national_list(self) -> NationalList:
        services: list[ListedService] = []
        for service in self._root.iterfind("TrustServiceProviderList/*/TSPServices/TSPService", _NS):
            # One provider's faulty entry must not cost a whole country its list.
            with suppress(*MALFORMED):
                services += _listed(service)
        return NationalList(
            territory=self.territory, sequence=self.sequence, next_update=self.next_update, services=tuple(services)
        )


def _listed(service: Element) -> Iterator[ListedService]:
    [current] = service.findall("ServiceInformation", _NS)
    states = sorted([*service.iterfind("ServiceHistory/*", _NS), current], key=_start)
    ends: list[datetime | None] = [*map(_start, states[1:]), None]
    for role in ("signer", "timestamp"):
        approved = tuple(
            Period(start=_start(state), end=end)
            for state, end in zip(states, ends, strict=True)
            if _role(state) == role
        )
        for certificate in _certificates(current) if approved else ():
            subject = certificate.subject.hashable
            yield ListedService(role=role, certificate=certificate.dump(), subject=subject, approved=approved)


def _role(state: Element) -> str | None:
    """What the service was approved for in this state. One for web sites alone may not vouch for signers."""
    uses = {
        (uri.text or "").strip().rpartition("/")[2]
        for uri in state.iterfind(".//AdditionalServiceInformation/URI", _NS)
    }
    for_web_only = "ForWebSiteAuthentication" in uses and uses.isdisjoint({"ForeSignatures", "ForeSeals"})
    if for_web_only or _text(state, "ServiceStatus").rpartition("/")[2] not in _APPROVED:
        return None
    return _ROLES.get(_text(state, "ServiceTypeIdentifier"))


def _certificates(parent: Element) -> Iterator[x509.Certificate]:
    for element in parent.iterfind(".//DigitalId/X509Certificate", _NS):
        with suppress(*MALFORMED):
            yield x509.Certificate.load(decoded(element))


def _start(state: Element) -> datetime:
    return _time(state, "StatusStartingTime")


def _text(parent: Element, path: str) -> str:
    return (parent.findtext(path, namespaces=_NS) or "").strip()


def _time(parent: Element, path: str) -> datetime:
    time = datetime.fromisoformat(_text(parent, path))
    return time if time.tzinfo else time.replace(tzinfo=UTC)
