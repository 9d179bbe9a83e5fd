"""Which kind each page belongs to, and what that kind reads there."""

from collections.abc import Iterable
from itertools import groupby

from bozza.core.errors import BozzaError
from bozza.core.model import Problem
from bozza.core.reading import UNKNOWN_KIND, Reading
from bozza.documents.kind import RESEMBLES, Kind, resemblance
from bozza.documents.source import Segment, Source
from bozza.i18n import tr

_CLAIM = 0.5


class Sorter:
    """One kind's fault never hides what the others can read."""

    def __init__(self, kinds: Iterable[Kind]) -> None:
        self._kinds = {kind.name: kind for kind in kinds}

    def read(self, source: Source) -> list[Reading]:
        return [reading for segment in self.classify(source) for reading in self.extract(source, segment)]

    def classify(self, source: Source, kind: str | None = None) -> list[Segment]:
        """At least one segment. Pages that no kind claims join the run before them, or else the first."""
        numbers = tuple(page.number for page in source.pages)
        if kind is not None:
            if kind != UNKNOWN_KIND and kind not in self._kinds:
                raise BozzaError(
                    "unknown_kind",
                    tr("There is no kind {kind!r}. Choose from {kinds}.").format(
                        kind=kind, kinds=", ".join(self._kinds)
                    ),
                )
            return [Segment(kind=kind, pages=numbers, score=1)]
        claims = [self._claim(part) for part in _page_by_page(source)]
        current = next((claim.kind for claim in claims if claim.kind != UNKNOWN_KIND), UNKNOWN_KIND)
        owned = []
        for claim in claims:
            current = current if claim.kind == UNKNOWN_KIND else claim.kind
            owned.append(claim.model_copy(update={"kind": current}))
        runs = [list(run) for _, run in groupby(owned, key=lambda claim: claim.kind)]
        return [
            Segment(
                kind=run[0].kind,
                pages=tuple(number for claim in run for number in claim.pages),
                score=max(claim.score for claim in run),
            )
            for run in runs
        ]

    def _claim(self, part: Source) -> Segment:
        scores = {} if part.error else {name: _score(kind, part) for name, kind in self._kinds.items()}
        best = max(scores, key=lambda name: scores[name], default=UNKNOWN_KIND)
        pages = tuple(page.number for page in part.pages)
        if scores.get(best, 0) < _CLAIM:
            return Segment(kind=UNKNOWN_KIND, pages=pages, score=0)
        return Segment(kind=best, pages=pages, score=scores[best])

    def extract(self, source: Source, segment: Segment) -> list[Reading]:
        """At least one reading."""
        part = source.only(set(segment.pages))
        readings = self._readings(part, segment.kind) or [self._unknown(part, segment)]
        return [
            reading.model_copy(
                update={
                    "member": source.member,
                    "pages": reading.pages or segment.pages,
                    "warnings": (*source.warnings, *reading.warnings),
                }
            )
            for reading in readings
        ]

    def _unknown(self, source: Source, segment: Segment) -> Reading:
        if source.pages and not any(page.words for page in source.pages):
            return Reading(warnings=("no_text",))
        if segment.kind != UNKNOWN_KIND:
            return Reading(warnings=(resemblance(segment.kind),))
        # A score of 1 is the word of a person, who has seen that the paper is of no known kind.
        parts = _page_by_page(source) if segment.score < 1 else []
        alike = (name for name, kind in self._kinds.items() if any(_score(kind, part) >= RESEMBLES for part in parts))
        return Reading(warnings=tuple(map(resemblance, alike)))

    def _readings(self, part: Source, kind: str) -> list[Reading]:
        if part.error:
            return [Reading(error=part.error)]
        try:
            return self._kinds[kind].extract(part) if kind in self._kinds else []
        except BozzaError as error:
            return [Reading(kind=kind, error=Problem.of(error))]
        except Exception as error:
            # Only the type: the exception's own text could quote the paper.
            message = tr("Bozza's reader of {kind} failed on this paper ({name}). Type its values in.").format(
                kind=kind, name=type(error).__name__
            )
            return [Reading(kind=kind, error=Problem.saying("reader_failed", message))]


def _page_by_page(source: Source) -> list[Source]:
    return [source.model_copy(update={"pages": (page,)}) for page in source.pages] or [source]


def _score(kind: Kind, part: Source) -> float:
    try:
        return kind.recognise(part)
    except Exception:
        return 0
