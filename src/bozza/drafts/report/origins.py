"""A cell's provenance, looked up in the papers and answers of the snapshot."""

from collections.abc import Callable
from typing import NamedTuple

from bozza.core.reading import Box
from bozza.drafts.snapshot import Answer, Cell, ListedPaper, Snapshot
from bozza.rules.dossier import Provenance

# What tells a row of a spreadsheet, which has no picture, from the others.
_ROW_DETAILS = ("payment_date", "date", "issuer_name", "number", "type")


class Origin(NamedTuple):
    """One source of a cell, ready to show."""

    source: Provenance
    paper: ListedPaper | None = None
    answer: Answer | None = None
    page: int | None = None
    crop: str | None = None
    row: tuple[str, ...] = ()


class Origins:
    """Looks up the sources of a package's cells.

    `numbers` are those by which the report refers to the papers. `crop` gives the address of a picture.
    """

    def __init__(self, snapshot: Snapshot, crop: Callable[[str, int, Box], str | None]) -> None:
        self.papers = {paper.id: paper for paper in snapshot.papers}
        self.numbers = {paper.id: number for number, paper in enumerate(snapshot.papers, 1)}
        self._answers = {answer.key: answer for answer in snapshot.answers}
        self._crop = crop

    def of(self, cell: Cell) -> list[Origin]:
        return [self._origin(source) for source in cell.sources]

    def _origin(self, source: Provenance) -> Origin:
        paper = self.papers.get(source.paper or "")
        if paper is None:
            return Origin(source, answer=self._answers.get(source.answer or ""))
        fields = paper.reading.fields if source.item is None else paper.reading.items[source.item]
        field = fields.get(source.field or "")
        if field and field.page and field.box:
            return Origin(source, paper, page=field.page, crop=self._crop(paper.id, field.page, field.box))
        details = () if source.item is None else (fields[name].value for name in _ROW_DETAILS if name in fields)
        return Origin(source, paper, row=tuple(dict.fromkeys(details)))
