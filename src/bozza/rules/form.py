"""What the rest of Bozza needs from a country's tax return."""

from collections.abc import Collection, Iterable, Sequence
from datetime import date
from typing import Protocol

from bozza.core.reading import Reading
from bozza.i18n import Text
from bozza.rules.dossier import Cells, CellValue, Dossier, Reconciliation
from bozza.rules.result import Comparison, Computation, Finding


class TaxForm(Protocol):
    """Pure: the same arguments give the same result."""

    @property
    def name(self) -> str: ...

    @property
    def years(self) -> Sequence[int]: ...

    def deadline(self, year: int) -> date:
        """The last day to file the return for this tax year."""

    def keep_until(self, year: int) -> date:
        """The last day on which the papers behind this tax year's return may be asked for."""

    def label(self, cell: str) -> Text:
        """Raises `unknown_field` for a name that is not a cell of the form."""

    def on_form(self, cell: str) -> bool:
        """False for a cell that only informs the calculation."""

    def in_order(self, cells: Iterable[str]) -> list[str]:
        """As they come on the printed form."""

    def parse_cell(self, cell: str, typed: str) -> CellValue:
        """A cell's value from what a person typed. Raises `BozzaError` with the cure."""

    def taxpayers(self, readings: Sequence[Reading], year: int) -> list[str]:
        """The tax codes of those whose return these papers could be."""

    def reconcile(self, dossier: Dossier) -> Reconciliation:
        """The order of the papers never matters."""

    def compute(self, year: int, cells: Cells, open_cells: Collection[str] = ()) -> Computation:
        """`open_cells` are cells, or whole rows, that an open question could still change."""

    def validate(self, year: int, cells: Cells) -> list[Finding]: ...

    def compare(self, year: int, cells: Cells, prefilled: Cells) -> Comparison: ...
