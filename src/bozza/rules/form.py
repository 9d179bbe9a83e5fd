"""What the rest of Bozza needs from a country's tax return."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from datetime import date
from typing import Protocol

from bozza.core.reading import Reading
from bozza.i18n import Text
from bozza.rules.advice import Filer, Suggestion, YearOnYear
from bozza.rules.dossier import Cells, CellValue, Dossier, Reconciliation
from bozza.rules.interview import Section, Topic
from bozza.rules.result import Comparison, Computation, Entry, Finding


class TaxForm(Protocol):
    """Pure: the same arguments give the same result."""

    @property
    def name(self) -> str: ...

    @property
    def years(self) -> Sequence[int]: ...

    @property
    def sections(self) -> Sequence[Section]:
        """The interview's."""

    def deadline(self, year: int) -> date:
        """The last day to file the return for this tax year."""

    def keep_until(self, year: int) -> date:
        """The last day on which the papers behind this tax year's return may be asked for."""

    def notice(self, year: int, today: date) -> Text | None:
        """What to say beside a result: that its form is not published yet, or what is left after the deadline."""

    def label(self, cell: str) -> Text:
        """Raises `unknown_field` for a name that is neither a cell of the form nor a restricted detail."""

    def named(self, cell: str) -> Text:
        """How a sentence calls a cell or row: by its name if the form prints that, else by its label."""

    def shown(self, cell: str, value: CellValue) -> Text:
        """A cell's value as a person reads it: a town by its name, an amount with its thousands."""

    def is_detail(self, name: str) -> bool:
        """Whether this column identifies a person or a property. It is then restricted, and no cell."""

    def parse_detail(self, name: str, typed: str) -> str:
        """A detail, such as a dependant's tax code, from what a person typed. Raises `BozzaError` with the cure."""

    def to_type(self, year: int, cells: Cells, details: Mapping[str, str]) -> list[Entry]:
        """Every box to fill, in the form's order. Restricted."""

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

    def topics(self, year: int, cells: Cells, found: Reconciliation, closed: Collection[str]) -> list[Topic]:
        """The interview's. `closed` names the sections to which the person has nothing to add."""

    def compute(self, year: int, cells: Cells, open_cells: Collection[str] = ()) -> Computation:
        """`open_cells` are cells, or whole rows, that an open question could still change."""

    def validate(self, year: int, cells: Cells) -> list[Finding]: ...

    def compare(self, year: int, cells: Cells, prefilled: Cells) -> Comparison: ...

    def suggestions(self, year: int, filer: Filer, spouse: Filer | None = None) -> list[Suggestion]:
        """The filer's own, and with the `spouse` of a joint return, those that the two take together."""

    def year_on_year(self, year: int, cells: Cells, last_year: Cells) -> YearOnYear | None:
        """`None` if either year cannot be worked out."""
