"""The process that touches untrusted bytes. Its arguments are the packages that hold the kinds."""

import gc
import sys

from bozza.core.errors import BozzaError
from bozza.core.model import Problem
from bozza.documents import limits
from bozza.documents.covering_notes import without_covering_notes
from bozza.documents.kind import kinds_in
from bozza.documents.opening import count_pages, open_file
from bozza.documents.pdf import draw_pdf
from bozza.documents.protocol import PROTOCOL, Job, Outcome, Reply
from bozza.documents.sorting import Sorter
from bozza.documents.source import Source
from bozza.workers import Message, serve


def _do(sorter: Sorter, job: Job, content: bytes) -> Reply:
    match job.step:
        case "glance" | "read":
            count = count_pages(content, job.passwords)
            sources = without_covering_notes(open_file(content, job.passwords)) if count <= 1 else []
            if job.step == "glance":
                return Reply(page_count=count, sources=sources)
            outcomes = [Outcome(readings=sorter.read(source), signed=source.signed) for source in sources]
            return Reply(page_count=count, outcomes=outcomes)
        case "sort":
            return Reply(readings=sorter.read(Source.model_validate_json(content)))
        case "open":
            return Reply(sources=open_file(content, job.passwords, job.share))
        case "draw":
            return Reply(picture=draw_pdf(content, job.page, job.part))
        case "classify":
            return Reply(segments=sorter.classify(Source.model_validate_json(content), job.kind))
        case "extract":
            assert job.segment is not None
            return Reply(readings=sorter.extract(Source.model_validate_json(content), job.segment))


def main() -> None:
    # What is imported stays for good, so the collector need never look at it.
    gc.disable()
    sorter = Sorter(kinds_in(sys.argv[1:]))
    gc.freeze()
    gc.enable()

    def handle(request: list[bytes]) -> Message:
        try:
            reply = _do(sorter, Job.model_validate_json(request[0]), request[1])
        except BozzaError as error:
            reply = Reply(error=Problem.of(error))
        return [reply.model_dump_json().encode()]

    serve(PROTOCOL, handle, memory_mb=limits.WORKER_MEMORY_MB)


if __name__ == "__main__":
    main()
