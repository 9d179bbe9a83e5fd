"""A run of pages may hold one paper's front and back, or several papers."""

from collections.abc import Callable, Sequence

from rapidfuzz.distance import Levenshtein

from bozza.core.reading import Field, Reading
from bozza.documents.labelled.entries import entries
from bozza.documents.labelled.words import any_of
from bozza.documents.source import Page, Source

_MOST_MISREAD = 2
_CARRIED_OVER = any_of(
    r"^(?:riporto|brought forward|ubertrag)\b|\b(?:pag|pagina|page|seite) [2-9] (?:di |of |von )?[2-9]$"
)


def continues(page: Page) -> bool:
    """Whether it says that it is a later page of something."""
    return any(_CARRIED_OVER.search(entry.label) for entry in entries([page]))


def each_document(source: Source, read: Callable[[Sequence[Page]], Reading]) -> list[Reading]:
    """A document ends on the page that has its total; pages after the last total are its notes."""
    runs: list[list[Page]] = []
    pending: list[Page] = []
    for page in source.pages:
        pending.append(page)
        if any(entry.amounts and entry.role in ("final", "total") for entry in entries([page])):
            runs.append(pending)
            pending = []
    runs[-1:] = [[*(runs[-1] if runs else ()), *pending]]
    distinct: dict[object, Reading] = {}
    for run in runs:
        reading = read(run).model_copy(update={"pages": tuple(page.number for page in run)})
        # Without a number, only the very same words show a copy: two coffees on one day are two receipts.
        words = reading.value("number") or tuple(word.text for page in run for word in page.words)
        distinct.setdefault((words, *map(reading.value, ("date", "total", "tax_code"))), reading)
    return list(distinct.values())


def each_paper(pages: Sequence[Page], read: Callable[[Sequence[Page]], Reading], *keys: str) -> list[Reading]:
    """A new paper starts on a page where one of the `keys` has another value. Printed copies count once."""
    runs: list[tuple[list[Page], dict[str, Field], Reading]] = []
    for page in pages:
        alone = read([page])
        own = {key: alone.fields[key] for key in keys if key in alone.fields}
        if not runs or any(_differ(field, runs[-1][1].get(key, field)) for key, field in own.items()):
            runs.append(([], {}, alone))
        runs[-1][0].append(page)
        runs[-1][1].update(own | runs[-1][1])
    distinct: dict[object, Reading] = {}
    for run, _, first in runs:
        reading = (read(run) if len(run) > 1 else first).model_copy(update={"pages": tuple(p.number for p in run)})
        distinct.setdefault(tuple((name, field.value) for name, field in reading.fields.items()), reading)
    return list(distinct.values())


def _differ(one: Field, other: Field) -> bool:
    return Levenshtein.distance(one.value, other.value) > (0 if one.sure and other.sure else _MOST_MISREAD)
