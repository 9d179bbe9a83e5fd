"""What a format's reader learns about one signature, before any question of trust."""

import hashlib
import io
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import IO

from asn1crypto import x509

from bozza.signatures.reasons import Reason
from bozza.signatures.verdict import Coverage, Syntax

# What asn1crypto and lxml raise, on first access, for a structure that is not what it claims to be.
MALFORMED = (ValueError, TypeError, KeyError, IndexError, AttributeError, OverflowError)

PIECE = 1 << 18

Digester = Callable[[str], bytes]


class UnsupportedAlgorithmError(Exception):
    """A signature made in a way that Bozza cannot check."""


def digest_of(pieces: Iterable[bytes], algorithm: str) -> bytes:
    if algorithm not in hashlib.algorithms_available or algorithm.startswith("shake"):
        raise UnsupportedAlgorithmError
    hasher = hashlib.new(algorithm)
    for piece in pieces:
        hasher.update(piece)
    return hasher.digest()


@dataclass
class Content:
    """Bytes that a signature may cover, read in pieces. `used` tells whether some signature covers them."""

    opener: Callable[[], IO[bytes]]
    used: bool = False

    @classmethod
    def of(cls, data: bytes) -> "Content":
        return cls(lambda: io.BytesIO(data))

    def open(self) -> IO[bytes]:
        self.used = True
        return self.opener()

    def pieces(self) -> Iterator[bytes]:
        with self.open() as stream:
            yield from iter(lambda: stream.read(PIECE), b"")

    def digest(self, algorithm: str) -> bytes:
        self.used = True
        return digest_of(self.pieces(), algorithm)


@dataclass
class Material:
    """Certificates and revocation data that a file carries. None of it is believed until it is checked."""

    certificates: list[x509.Certificate] = field(default_factory=list)
    crls: list[bytes] = field(default_factory=list)
    ocsps: list[bytes] = field(default_factory=list)

    def __add__(self, other: "Material") -> "Material":
        return Material(self.certificates + other.certificates, self.crls + other.crls, self.ocsps + other.ocsps)


@dataclass(frozen=True)
class Stamp:
    """An RFC 3161 token, and the digest of what it is supposed to stamp: several where a standard is read variously."""

    token: bytes
    stamped: Sequence[Digester]


@dataclass
class Examination:
    """One signature's integrity, coverage and certificate."""

    syntax: Syntax
    certificate: x509.Certificate | None = None
    digests_match: bool | None = None
    value_holds: bool | None = None
    properties_match: bool | None = None
    coverage: Coverage = "whole"
    hashes: set[str] = field(default_factory=set)
    material: Material = field(default_factory=Material)
    stamps: list[Stamp] = field(default_factory=list)
    # These can show damage, but are not used to prove a time.
    archive_stamps: list[Stamp] = field(default_factory=list)
    countersignatures: list["Examination"] = field(default_factory=list)
    reasons: set[Reason] = field(default_factory=set)

    @classmethod
    def malformed(cls, syntax: Syntax) -> "Examination":
        return cls(syntax, value_holds=False, reasons={Reason.SIGNATURE_MALFORMED})

    @property
    def shows_change(self) -> bool:
        return False in (self.digests_match, self.value_holds) or self.coverage == "partial"

    def leaves_out(self, reason: Reason = Reason.CONTENT_NOT_COVERED) -> None:
        self.coverage = "partial"
        self.reasons.add(reason)
