"""What a `Reader` and its worker say to each other. A request is a `Job`, then a file's bytes or a source."""

from typing import Literal, NamedTuple

from bozza.core.model import Problem, Value
from bozza.core.reading import Box, Reading
from bozza.documents.source import Picture, Segment, Source

PROTOCOL = "bozza-reader-3"


class Share(NamedTuple):
    """One worker's part of a file that several open at once: every `of`-th page, starting from index `first`."""

    first: int = 0
    of: int = 1

    def indexes(self, count: int) -> range:
        return range(self.first, count, self.of)

    def in_member(self, position: int) -> "Share":
        """Shifted from member to member, so that an archive of single photos is shared too."""
        return Share((self.first - position) % self.of, self.of)


WHOLE = Share()


class Job(Value):
    """What a worker is asked to do with a file or a source.

    `glance` counts a file's pages, and opens it at once if it has only one; `read` then sorts it too. `sort` classifies
    and extracts.
    """

    step: Literal["glance", "open", "sort", "classify", "extract", "read", "draw"]
    passwords: tuple[str, ...] = ()
    share: Share = WHOLE
    kind: str | None = None
    segment: Segment | None = None
    page: int = 1
    part: Box | None = None


class Outcome(Value):
    """The papers in one source, and the outermost signed file that it is or lies in."""

    readings: list[Reading]
    signed: bytes | None = None


class Reply(Value):
    """What a worker found, or why it could not."""

    page_count: int = 0
    sources: list[Source] = []
    segments: list[Segment] = []
    readings: list[Reading] = []
    outcomes: list[Outcome] = []
    picture: Picture | None = None
    error: Problem | None = None
