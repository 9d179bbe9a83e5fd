"""Reading files in worker processes. Importing this loads no parser, so any process can afford it."""

import hashlib
import math
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, Literal, Self

from bozza.core.errors import BozzaError
from bozza.core.model import Problem
from bozza.core.reading import UNKNOWN_KIND, Box, Reading
from bozza.documents import limits
from bozza.documents.covering_notes import without_covering_notes
from bozza.documents.protocol import PROTOCOL, Job, Outcome, Reply, Share
from bozza.documents.source import Picture, Segment, Source
from bozza.i18n import Language
from bozza.workers import WorkerPool

__all__ = ["Reader", "Segment", "reading_json"]

# One thread each: the workers already fill the cores.
_ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
# Otherwise glibc hands every large buffer back to the system, and a fifth of the detector's time is page faults.
_KEEP_BUFFERS = {"MALLOC_MMAP_THRESHOLD_": str(32 << 20), "MALLOC_TRIM_THRESHOLD_": str(128 << 20)}
_WORKER_ENV = _ONE_THREAD | _KEEP_BUFFERS
# Lighter pages than this are text, and read faster than a second worker starts.
_SCAN_BYTES = 30_000


class Reader:
    """Opens, classifies and reads files, each in a worker process that can be killed.

    Safe to share among threads. Bad input never raises: it comes back as an `error`.

    `timeout` is in seconds per file; a long file gets it again for every few pages.
    """

    def __init__(self, kind_packages: Iterable[str], workers: int, timeout: float) -> None:
        self._pool = WorkerPool(
            "bozza.documents.worker", *kind_packages, protocol=PROTOCOL, size=workers, timeout=timeout, env=_WORKER_ENV
        )

    def warm(self) -> None:
        """Start a worker now, so that it is ready by the time that a file is."""
        self._pool.warm()

    def open(self, data: bytes, passwords: Sequence[str] = ()) -> list[Source]:
        """The innermost files, at least one. The pages of a scan are shared among the workers."""
        try:
            glanced = self._glance("glance", data, passwords)
            return glanced.sources or self._open(data, passwords, glanced.page_count)
        except BozzaError as error:
            return [Source(sha256=hashlib.sha256(data).hexdigest(), error=Problem.of(error))]

    def classify(self, source: Source, kind: str | None = None) -> list[Segment]:
        """At least one segment. `kind` is a person's correction; one that does not exist raises `unknown_kind`."""
        try:
            return self._on_source(Job(step="classify", kind=kind), source).segments
        except BozzaError as error:
            if error.code == "unknown_kind":
                raise
            pages = tuple(page.number for page in source.pages)
            return [Segment(kind=kind or UNKNOWN_KIND, pages=pages, score=0, error=Problem.of(error))]

    def extract(self, source: Source, segment: Segment) -> list[Reading]:
        """The documents in one segment, at least one."""
        try:
            return self._on_source(Job(step="extract", segment=segment), source.only(set(segment.pages))).readings
        except BozzaError as error:
            return [Reading(kind=segment.kind, error=Problem.of(error), member=source.member, pages=segment.pages)]

    def read(self, data: bytes, passwords: Sequence[str] = ()) -> list[Outcome]:
        """All three steps, where no one has a say in between. A single page never leaves its worker."""
        try:
            glanced = self._glance("read", data, passwords)
            return glanced.outcomes or list(map(self._sort, self._open(data, passwords, glanced.page_count)))
        except BozzaError as error:
            return [Outcome(readings=[Reading(error=Problem.of(error))])]

    def draw(self, pdf: bytes, number: int, part: Box | None = None) -> Picture:
        """A page of a source's `pdf`, or a part of it. Unlike the steps above, this raises if the worker fails."""
        picture = self._call(Job(step="draw", page=number, part=part), pdf, pages=1).picture
        assert picture is not None
        return picture

    @property
    def pids(self) -> list[int]:
        return self._pool.pids

    def _glance(self, step: Literal["glance", "read"], data: bytes, passwords: Sequence[str]) -> Reply:
        limits.check_size(len(data))
        return self._call(Job(step=step, passwords=tuple(passwords)), data, pages=1)

    def _open(self, data: bytes, passwords: Sequence[str], pages: int) -> list[Source]:
        ways = min(pages, self._pool.size) if len(data) > pages * _SCAN_BYTES else 1
        jobs = [Job(step="open", passwords=tuple(passwords), share=Share(first, ways)) for first in range(ways)]
        with ThreadPoolExecutor(ways) as threads:
            others = threads.map(lambda job: self._call(job, data, pages).sources, jobs[1:])
            shares = [self._call(jobs[0], data, pages).sources, *others]
        return without_covering_notes([_joined(parts) for parts in zip(*shares, strict=True)])

    def _sort(self, source: Source) -> Outcome:
        try:
            readings = self._on_source(Job(step="sort"), source).readings
        except BozzaError as error:
            pages = tuple(page.number for page in source.pages)
            readings = [Reading(error=Problem.of(error), member=source.member, pages=pages)]
        return Outcome(readings=readings, signed=source.signed)

    def _on_source(self, job: Job, source: Source) -> Reply:
        return self._call(job, source.model_dump_json(exclude={"signed", "pdf"}).encode(), len(source.pages))

    def _call(self, job: Job, content: bytes, pages: int) -> Reply:
        seconds = self._pool.timeout * math.ceil(min(max(pages, 1), limits.PAGES) / limits.PAGES_PER_TIMEOUT)
        reply = Reply.model_validate_json(self._pool.call([job.model_dump_json().encode(), content], seconds)[0])
        if reply.error:
            raise BozzaError(reply.error.code, reply.error.text)
        return reply

    def close(self) -> None:
        self._pool.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _joined(parts: Sequence[Source]) -> Source:
    pages = sorted((page for part in parts for page in part.pages), key=lambda page: page.number)
    whole = {"pages": tuple(pages), "pdf": next((part.pdf for part in parts if part.pdf), None)}
    return next((part for part in parts if part.error), parts[0].model_copy(update=whole))


def reading_json(file: str, reading: Reading, language: Language) -> dict[str, Any]:
    """One line of `bozza read --json`."""
    keys = {"member", "kind", "warnings", "pages", "fields", "items"}
    error = reading.error and reading.error.as_json(language)
    return {"file": file, **reading.model_dump(mode="json", include=keys), "error": error}
