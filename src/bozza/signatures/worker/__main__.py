"""A verifier's worker: `python -m bozza.signatures.worker TRUST_SOURCES`."""

import io
import logging
import os
import sys
from pathlib import Path
from typing import IO

from bozza.core.errors import BozzaError
from bozza.core.model import Problem
from bozza.i18n import cause_of, tr
from bozza.signatures.protocol import PROTOCOL, Request, TrustSources
from bozza.signatures.revocation_cache import ListSource
from bozza.signatures.verdict import Verification
from bozza.signatures.worker.examination import Content
from bozza.signatures.worker.files import examine_file
from bozza.signatures.worker.judge import judge
from bozza.signatures.worker.trust import Trust
from bozza.workers import serve

_MEMORY_MB = 2048


def _open(path: bytes) -> IO[bytes]:
    try:
        return Path(os.fsdecode(path)).open("rb")
    except OSError as error:
        raise BozzaError(
            "unreadable", tr("The file cannot be opened ({why}). Check its path.").format(why=cause_of(error))
        ) from None


def _verify(request: Request, data: bytes, trust: Trust) -> Verification:
    path = request.original
    original = Content(lambda: _open(path)) if path else None
    with _open(request.path) if request.path else io.BytesIO(data) as stream:
        format, examinations = examine_file(stream, original)
        return Verification.of(format, [judge(examination, trust) for examination in examinations])


def _fault(error: Exception) -> Problem:
    """A library's own message may quote the file, so only the kind of error is passed on."""
    message = tr(
        "Bozza's verifier failed ({kind}), which says nothing about the file. Run `bozza doctor`, and report "
        "the fault if it finds nothing."
    )
    return Problem.saying("verifier_fault", message.format(kind=type(error).__name__))


def main() -> None:
    # Libraries log certificates' subjects.
    logging.disable()
    sources = TrustSources.model_validate_json(sys.argv[1])
    trust: Trust | None = None

    def handle(message: list[bytes]) -> list[bytes]:
        nonlocal trust
        wanted: set[ListSource] = set()
        try:
            if trust is None or trust.is_outdated():
                trust = Trust(sources)
            trust.revocations.wanted = wanted
            verification = _verify(Request.model_validate_json(message[0]), message[1], trust)
        except BozzaError as error:
            verification = Verification(error=Problem.of(error))
        except Exception as error:
            verification = Verification(error=_fault(error))
        return [each.model_dump_json().encode() for each in (verification, *wanted)]

    serve(PROTOCOL, handle, memory_mb=_MEMORY_MB)


if __name__ == "__main__":
    main()
