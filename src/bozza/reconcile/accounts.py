"""The account of where each paper, and each filled box or row of one, ended up.

There are three places: in the draft, set aside for a sure reason, or in a question. Steps only claim; whatever none
of them claimed is found here, so a step that forgets something causes a question and never a loss.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from bozza.i18n import Text
from bozza.reconcile.document import Document, Excerpt
from bozza.rules.dossier import Provenance

_Place = tuple[str | None, str | None, int | None]


@dataclass(frozen=True)
class FilledPart:
    """A filled box or row that could bear on the tax. `cells` are those that it could change."""

    excerpts: tuple[Excerpt, ...]
    name: Text
    cells: tuple[str, ...]


class Accounts:
    """What the steps of one reconciliation have claimed."""

    def __init__(self) -> None:
        self._papers: set[str] = set()
        self._values: set[_Place] = set()
        self._followed: dict[Document, list[FilledPart]] = defaultdict(list)

    def follow(self, document: Document, entry: FilledPart) -> None:
        self._followed[document].append(entry)

    def claim_papers(self, papers: Iterable[str]) -> None:
        self._papers.update(papers)

    def claim(self, sources: Iterable[Provenance]) -> None:
        """A value's paper is claimed with it."""
        for source in sources:
            self._values.add(_place(source))
            self._papers.update(filter(None, [source.paper]))

    def unclaimed_papers(self, documents: Sequence[Document]) -> list[Document]:
        followed = {paper for document in self._followed for paper in document.ids}
        return [document for document in documents if document.id not in self._papers and document.id not in followed]

    def unclaimed_entries(self) -> dict[Document, list[FilledPart]]:
        """A row is claimed by any one of its values."""
        left = {
            document: [
                entry for entry in entries if self._values.isdisjoint(_place(each.source) for each in entry.excerpts)
            ]
            for document, entries in self._followed.items()
        }
        return {document: entries for document, entries in left.items() if entries}


def _place(source: Provenance) -> _Place:
    return source.paper, source.field, source.item
