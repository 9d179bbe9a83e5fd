"""Bringing what the papers now say into a draft without overwriting an edit: a three-way merge."""

from collections.abc import Mapping
from typing import NamedTuple

from bozza.core.hashing import canonical_hash
from bozza.i18n import tr
from bozza.rules.dossier import Cells, CellValue, Choice, Question

# A baseline that no cell holds, so that both sides count as changed.
NEITHER = ""

_CONFLICT = tr("{field} was changed to {edited}, but the papers now give {papers}. Which value holds?")
_EMPTY = tr("(empty)")
_CHOICES = (
    Choice(value="keep", label=tr("The changed one")),
    Choice(value="papers", label=tr("The papers'")),
)


class Merged(NamedTuple):
    """The cells that the papers change, and those where they conflict with an edit."""

    changes: dict[str, CellValue | None]
    baseline: Cells
    conflicts: list[Question]


def merge(cells: Cells, baseline: Cells, papers: Cells, answers: Mapping[str, str]) -> Merged:
    """`baseline` is what the papers gave last time. A cell that both sides changed becomes a question."""
    merged = Merged({}, {}, [])
    for field in sorted({*cells, *baseline, *papers}):
        current, before, latest = cells.get(field), baseline.get(field), papers.get(field)
        agreed = latest
        if current != latest and before != latest:
            key = conflict_key(field, current, latest)
            if current == before or answers.get(key) == "papers":
                merged.changes[field] = latest
            elif answers.get(key) != "keep":
                merged.conflicts.append(_conflict(key, field, current, latest))
                agreed = before
        if agreed is not None:
            merged.baseline[field] = agreed
    return merged


def conflict_key(field: str, edited: CellValue | None, papers: CellValue | None) -> str:
    return f"conflict.{field}.{canonical_hash([edited, papers])[:4]}"


def _conflict(key: str, field: str, edited: CellValue | None, papers: CellValue | None) -> Question:
    text = _CONFLICT.format(
        field=field, edited=_EMPTY if edited is None else edited, papers=_EMPTY if papers is None else papers
    )
    return Question(key=key, field=field, text=text, type="choice", choices=_CHOICES, affects=(field,))
