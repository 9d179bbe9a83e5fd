"""A verifier's worker: `python -m bozza.signatures.worker TRUST_SOURCES`."""

import io
import logging
import os
import sys
from pathlib import Path
from typing import IO

from bozza.core.errors import BozzaError
from bozza.core.model import Problem
from bozza.i18n import tr
from bozza.signatures.protocol import PROTOCOL, Request, TrustSources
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
            "unreadable", tr("The file cannot be opened ({why}). Check its path.").format(why=error.strerror)
        ) from None


def _verify(request: Request, data: bytes, trust: Trust) -> Verification:
    path = request.original
    original = Content(lambda: _open(path)) if path else None
    with _open(request.path) if request.path else io.BytesIO(data) as stream:
        format, examinations = examine_file(stream, original)
        return Verification.of(format, [judge(examination, trust) for examination in examinations])


def main() -> None:
    # Libraries log certificates' subjects.
    logging.disable()
    sources = TrustSources.model_validate_json(sys.argv[1])
    trust = Trust(sources)

    def handle(message: list[bytes]) -> list[bytes]:
        nonlocal trust
        if trust.is_outdated():
            trust = Trust(sources)
        try:
            verification = _verify(Request.model_validate_json(message[0]), message[1], trust)
        except BozzaError as error:
            verification = Verification(error=Problem.of(error))
        except Exception:
            # A library's own message may quote the file, so it is never passed on.
            problem = Problem.saying("truncated", tr("The file could not be examined. Download it again."))
            verification = Verification(error=problem)
        return [verification.model_dump_json().encode()]

    serve(PROTOCOL, handle, memory_mb=_MEMORY_MB)


if __name__ == "__main__":
    main()
