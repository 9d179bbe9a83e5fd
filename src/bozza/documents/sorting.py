"""Which kind each page belongs to, and what that kind reads there."""

import hashlib
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import groupby
from typing import Any

from bozza.core.errors import BozzaError
from bozza.core.model import Problem
from bozza.core.reading import UNKNOWN_KIND, Reading
from bozza.documents.covering_notes import amounts_in, in_cents
from bozza.documents.kind import RESEMBLES, Kind, resemblance
from bozza.documents.labelled.runs import continues
from bozza.documents.source import Page, Segment, Source
from bozza.i18n import tr

_CLAIM = 0.5
_SPECIFIC = 0.7
# A page with more words holds instructions or terms, whose amounts are no one's own, unless it names the holder.
_SMALL_PRINT = 350
_SHORT = 150
# A recent day, or a tax code or long number.
_MARK = re.compile(r"\b\d\d?[/.-]\d\d?[/.-]20[2-9]\d\b|\b(?=(?:[A-Z]*\d){6})[A-Z\d]+\b")
_UNSCORED: dict[str, Any] = {"signed": True, "pdf": True, "pages": {"__all__": {"image"}}}

# How well each kind knows a part, and the failure of one that could not say.
Scores = tuple[dict[str, float], Problem | None]


class Sorter:
    """Splits a source among the kinds of paper, and has each read its part.

    One kind's fault never hides what the others can read.
    """

    def __init__(self, kinds: Iterable[Kind]) -> None:
        self._kinds = {kind.name: kind for kind in kinds}
        # By digest, for the source that was last classified: extracting asks again about pages that nobody claimed.
        self._scored: dict[str, Scores] = {}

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
        self._scored.clear()
        parts = _page_by_page(source)
        claims = [self._claim(part) for part in parts]
        current = next((claim.kind for claim in claims if claim.kind != UNKNOWN_KIND), UNKNOWN_KIND)
        owned: list[Segment] = []
        for claim, part in zip(claims, parts, strict=True):
            # A later page has lost the letterhead by which a specific kind knew the first.
            carried = bool(owned) and claim.score < _SPECIFIC and any(map(continues, part.pages))
            current = current if claim.kind == UNKNOWN_KIND or carried else claim.kind
            owned.append(claim.model_copy(update={"kind": current}))
        runs = [list(run) for _, run in groupby(owned, key=lambda claim: claim.kind)]
        return [
            Segment(
                kind=run[0].kind,
                pages=tuple(number for claim in run for number in claim.pages),
                score=max(claim.score for claim in run),
                error=next((claim.error for claim in run if claim.error), None),
            )
            for run in runs
        ]

    def _claim(self, part: Source) -> Segment:
        scores, failure = self._scores(part)
        best = max(scores, key=lambda name: scores[name], default=UNKNOWN_KIND)
        pages, score = tuple(page.number for page in part.pages), scores.get(best, 0)
        # The page may be of the kind that failed, unless a specific one knows it for its own.
        failure = failure if score < _SPECIFIC else None
        if score < _CLAIM:
            return Segment(kind=UNKNOWN_KIND, pages=pages, score=0, error=failure)
        return Segment(kind=best, pages=pages, score=score, error=failure)

    def _scores(self, part: Source) -> Scores:
        digest = hashlib.sha256(part.model_dump_json(exclude=_UNSCORED).encode()).hexdigest()
        if digest not in self._scored:
            self._scored[digest] = self._score(part)
        return self._scored[digest]

    def _score(self, part: Source) -> Scores:
        scores, failure = {}, None
        for name, kind in () if part.error else self._kinds.items():
            try:
                scores[name] = kind.recognise(part)
            except Exception as error:
                failure = _failure(name, error)
        return scores, failure

    def extract(self, source: Source, segment: Segment) -> list[Reading]:
        """At least one reading."""
        part = source.only(set(segment.pages))
        failed = [Reading(error=segment.error)] if segment.error else []
        readings = failed or self._readings(part, segment.kind) or [self._unknown(part, segment)]
        readings = [*readings, *(Reading(pages=(page.number,)) for page in self._strays(part, readings))]
        return [
            reading.model_copy(
                update={
                    "member": source.member,
                    "signs": source.signs,
                    "pages": reading.pages or segment.pages,
                    "warnings": (*source.warnings, *reading.warnings),
                }
            )
            for reading in readings
        ]

    def _strays(self, part: Source, readings: list[Reading]) -> Iterator[Page]:
        """Pages that only lay next to a paper, as in a pile scanned in one go, and have facts of their own."""
        fields = [field for each in readings for values in (each.fields, *each.items) for field in values.values()]
        used, known = {field.page for field in fields}, {in_cents(field.value) for field in fields}
        holders = {
            each.value(name) for each in readings if each.kind in self._kinds for name in self._kinds[each.kind].holder
        }
        for page in part.pages if fields and len(part.pages) > 1 else ():
            small_print = len(page.words) > _SMALL_PRINT and holders.isdisjoint(word.text for word in page.words)
            if page.number in used or small_print or continues(page):
                continue
            its_own = amounts_in(_text(page)) - known - {"000"} or _stands_alone(page, part.pages, holders)
            if its_own and self._claim(part.only({page.number})).kind == UNKNOWN_KIND:
                yield page

    def _unknown(self, source: Source, segment: Segment) -> Reading:
        if source.pages and not any(page.words for page in source.pages):
            return Reading(warnings=("no_text",))
        if segment.kind != UNKNOWN_KIND:
            return Reading(warnings=(resemblance(segment.kind),))
        # A score of 1 is the word of a person, who has seen that the paper is of no known kind.
        parts = _page_by_page(source) if segment.score < 1 else []
        alike = (name for part in parts for name, score in self._scores(part)[0].items() if score >= RESEMBLES)
        return Reading(warnings=tuple(map(resemblance, dict.fromkeys(alike))))

    def _readings(self, part: Source, kind: str) -> list[Reading]:
        if part.error:
            return [Reading(error=part.error)]
        try:
            return self._kinds[kind].extract(part) if kind in self._kinds else []
        except BozzaError as error:
            return [Reading(kind=kind, error=Problem.of(error))]
        except Exception as error:
            return [Reading(kind=kind, error=_failure(kind, error))]


def _text(*pages: Page) -> str:
    return " ".join(word.text for page in pages for word in page.words)


def _stands_alone(page: Page, pages: Sequence[Page], holders: Collection[str | None]) -> bool:
    """A short letter or certificate: with a day or a number of its own, and tied to the rest by a holder at most."""
    own, others = (set(_MARK.findall(_text(*each))) for each in ([page], (one for one in pages if one is not page)))
    return len(page.words) < _SHORT and bool(own - others) and (own & others) <= set(holders)


def _page_by_page(source: Source) -> list[Source]:
    return [source.model_copy(update={"pages": (page,)}) for page in source.pages] or [source]


def _failure(kind: str, error: Exception) -> Problem:
    # Only the type: the exception's own text could quote the paper.
    message = tr("Bozza's reader of {kind} failed on this paper ({name}). Type its values in.")
    return Problem.saying("reader_failed", message.format(kind=kind, name=type(error).__name__))
