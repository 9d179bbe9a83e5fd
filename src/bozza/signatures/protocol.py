"""The one request that a verifier's worker accepts. There is no operation to choose, so none can sign.

A request is `[Request as JSON, the signed bytes or nothing]`; the answer is `[Verification as JSON]`,
followed by a `ListSource` as JSON for each revocation list that was wanted.
"""

from pathlib import Path

from bozza.core.model import Value

PROTOCOL = "bozza-verify/2"


class TrustSources(Value):
    """Fixed when a worker starts: no request can choose trust."""

    signer_ca: Path | None = None
    tsa_ca: Path | None = None
    crl: Path | None = None
    eu_lists: Path | None = None
    revocation_cache: Path | None = None


class Request(Value):
    """Without a `path`, the bytes follow in the message."""

    path: bytes | None = None
    original: bytes | None = None
