"""The files that trust comes from: Uruguay's bundled authorities, the operator's own, and the cached EU lists."""

import base64
import hashlib
import re
from datetime import datetime
from pathlib import Path
from typing import Any, Literal

from asn1crypto import crl, x509

from bozza.core.errors import BozzaError
from bozza.core.model import Value
from bozza.i18n import tr

_BUNDLED = Path(__file__).parent / "data"
# SHA-256 of each DER: AGESIC's national root, and the Ministerio del Interior's CA, which issues cédulas.
_URUGUAY_PINS = {
    "acrn.pem": "5533a0401f612c688ebce5bf53f2ec14a734eb178bfae00e50e85dae6723078a",
    "mica.pem": "a29cad5c89aa49cff81f17f45c42fd44685510246d9ab5d031448e2fda2517be",
}
# Joining files leaves blocks that do not start a line. asn1crypto skips those in silence, and with them revocations.
_PEM_BLOCK = re.compile(rb"-----BEGIN [A-Z0-9 ]+-----([^-]*)-----END")


class Period(Value):
    """A time during which a trust service was approved."""

    start: datetime
    end: datetime | None = None

    def __contains__(self, moment: datetime) -> bool:
        return self.start <= moment and (self.end is None or moment < self.end)


class ListedService(Value):
    """An authority's certificate, and when its supervisor approved of it."""

    role: Literal["signer", "timestamp"]
    certificate: bytes
    subject: str
    approved: tuple[Period, ...]


class NationalList(Value):
    """One country's trusted list."""

    territory: str
    sequence: int
    next_update: datetime
    services: tuple[ListedService, ...]


class EuLists(Value):
    """What `bozza update` verified. `sequence` is that of the list of lists."""

    version: Literal[1] = 1
    sequence: int = 0
    lists: tuple[NationalList, ...] = ()


def der_blocks(data: bytes) -> list[bytes]:
    """The blocks of a PEM file, or a DER file whole. Raises ValueError."""
    blocks = [base64.b64decode(text) for text in _PEM_BLOCK.findall(data)]
    if len(blocks) < data.count(b"-----BEGIN"):
        raise ValueError("a block is cut short")
    return blocks or [data]


def _read_der(path: Path, kind: Any) -> list[Any]:
    return [kind.load(der, strict=True) for der in der_blocks(path.read_bytes())]


def read_certificates(path: Path) -> list[x509.Certificate]:
    """Raises OSError or ValueError."""
    certificates = _read_der(path, x509.Certificate)
    if not all(certificate.not_valid_after for certificate in certificates):
        raise ValueError("not a certificate")
    return certificates


def read_revocation_lists(path: Path) -> list[crl.CertificateList]:
    """Raises OSError or ValueError."""
    lists = _read_der(path, crl.CertificateList)
    if not all(each["tbs_cert_list"]["this_update"].native for each in lists):
        raise ValueError("not a revocation list")
    return lists


def uruguayan_authorities() -> list[x509.Certificate]:
    certificates = [certificate for name in _URUGUAY_PINS for certificate in read_certificates(_BUNDLED / name)]
    if [hashlib.sha256(each.dump()).hexdigest() for each in certificates] != list(_URUGUAY_PINS.values()):
        raise BozzaError(
            "bundled_trust_altered", tr("The bundled Uruguayan certificates were altered. Reinstall Bozza.")
        )
    return certificates


def read_eu_lists(path: Path | None) -> EuLists:
    """Empty until `bozza update` has run. A damaged cache trusts nobody, and the next update replaces it."""
    try:
        return EuLists.model_validate_json(path.read_bytes()) if path else EuLists()
    except (OSError, ValueError):
        return EuLists()
