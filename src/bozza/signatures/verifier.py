"""The client of the verifier's workers. It parses no signed file, and loads nothing that can sign."""

import os
from pathlib import Path
from typing import Self

from bozza.core.errors import BozzaError
from bozza.core.model import Problem
from bozza.signatures.protocol import PROTOCOL, Request
from bozza.signatures.revocation_cache import ListSource, RevocationCache
from bozza.signatures.settings import SignatureSettings
from bozza.signatures.verdict import Verification
from bozza.workers import WorkerPool


class Verifier:
    """Safe to share among threads. A file's faults come back as `Verification.error`; nothing is raised."""

    def __init__(self, settings: SignatureSettings) -> None:
        self._cache = RevocationCache(settings.revocation_cache)
        self.pool = WorkerPool(
            "bozza.signatures.worker",
            settings.trust_sources.model_dump_json(),
            protocol=PROTOCOL,
            size=settings.max_workers,
            timeout=settings.timeout,
        )

    def verify_path(self, path: Path, original: Path | None = None) -> Verification:
        """`original` is the content of a detached signature. The worker opens these two files and no other."""
        request = Request(path=os.fsencode(path.absolute()), original=original and os.fsencode(original.absolute()))
        return self._ask(request, b"")

    def verify_bytes(self, data: bytes) -> Verification:
        return self._ask(Request(), data)

    def _ask(self, request: Request, data: bytes) -> Verification:
        try:
            verdict, *wanted = self.pool.call([request.model_dump_json().encode(), data])
        except BozzaError as error:
            return Verification(error=Problem.of(error))
        for source in wanted:
            self._cache.note(ListSource.model_validate_json(source))
        return Verification.model_validate_json(verdict)

    def close(self) -> None:
        self.pool.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
