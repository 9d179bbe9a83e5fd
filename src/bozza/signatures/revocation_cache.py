"""The revocation lists that `bozza update` keeps, and the notes of where it is to fetch them.

Verifying never goes online. It leaves a note of the lists that a trusted chain names, and nothing about the signer.
"""

import hashlib
from contextlib import suppress
from pathlib import Path
from typing import Self

from asn1crypto import x509

from bozza.atomic import write_whole
from bozza.core.errors import BozzaError
from bozza.core.model import Value


class ListSource(Value):
    """One list: the certificate of the authority that signs it, and its addresses, of which any will do."""

    authority: bytes
    urls: tuple[str, ...]

    @classmethod
    def named_by(cls, certificate: x509.Certificate, issuer: x509.Certificate) -> Self | None:
        """Only for a certificate that `issuer` is known to have signed: anyone can write an address in their own."""
        places = [point["distribution_point"] for point in certificate.crl_distribution_points]
        names = [name for place in places if place and place.name == "full_name" for name in place.chosen]
        urls = [str(name.native) for name in names if name.name == "uniform_resource_identifier"]
        on_the_web = tuple(url for url in urls if url.lower().startswith(("http://", "https://")))
        return cls(authority=issuer.dump(), urls=on_the_web) if on_the_web else None

    @property
    def certificate(self) -> x509.Certificate:
        return x509.Certificate.load(self.authority)

    @property
    def name(self) -> str:
        """The same under http and https, so that a large list is not fetched twice."""
        places = " ".join(sorted({url.partition("://")[2] for url in self.urls}))
        return f"{_prefix(self.certificate)}-{hashlib.sha256(places.encode()).hexdigest()[:16]}"


class RevocationCache:
    """A folder. Whoever uses a list from it checks the list's signature again."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def note(self, source: ListSource) -> None:
        path = self._folder / f"{source.name}.json"
        # A verdict must not fail because the disk is full or read-only.
        with suppress(BozzaError, OSError):
            if not path.exists():
                write_whole(path, source.model_dump_json().encode())

    def noted(self) -> list[ListSource]:
        sources = []
        for path in sorted(self._folder.glob("*.json")):
            with suppress(OSError, ValueError):
                sources.append(ListSource.model_validate_json(path.read_bytes()))
        return sources

    def file_of(self, source: ListSource) -> Path:
        return self._folder / f"{source.name}.crl"

    def files_from(self, authority: x509.Certificate) -> list[Path]:
        return list(self._folder.glob(f"{_prefix(authority)}-*.crl"))


def _prefix(authority: x509.Certificate) -> str:
    return hashlib.sha256(authority.public_key.dump()).hexdigest()[:16]
