"""The cells of the draft while they are being filled, each with its sources."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from decimal import Decimal

from bozza.core.money import money_text, whole_euros
from bozza.reconcile.facts import Fact, sources_of
from bozza.rules.dossier import Cells, CellValue, Provenance


def row_of(cell: str) -> str:
    return cell.partition(".")[0]


class Ledger:
    """Collects the amounts of each cell, and where they came from.

    `row_names` gives the like rows of a group, in the order in which they are filled.
    """

    def __init__(self, row_names: Callable[[str], Iterable[str]]) -> None:
        self._row_names = row_names
        self.sources: dict[str, list[Provenance]] = defaultdict(list)
        self.set_by_answer: set[str] = set()
        self._values: dict[str, CellValue] = {}
        self._amounts: dict[str, Decimal] = defaultdict(Decimal)

    def new_row(self, group: str, reserved: Iterable[str] = ()) -> str:
        """The first empty one of several like rows."""
        taken = {row_of(cell) for cell in (*self._values, *self._amounts, *reserved)}
        return next(row for row in self._row_names(group) if row not in taken)

    def add(self, cell: str, fact: Fact) -> None:
        """Add an amount to a cell. Cents are kept until the end, and the sum is rounded once."""
        first, *rest = fact.sources or (Provenance(),)
        self._amounts[cell] += fact.amount
        self.sources[cell] += [first.model_copy(update={"amount": money_text(fact.amount)}), *rest]

    def put(self, cell: str, value: CellValue, *facts: Fact) -> None:
        self._amounts.pop(cell, None)
        self._values[cell] = value
        self.sources[cell] = list(sources_of(facts))

    def clear(self, name: str) -> None:
        """Empty a cell, or a whole row."""
        for cell in [cell for cell in self.sources if name in (cell, row_of(cell))]:
            self._values.pop(cell, None)
            self._amounts.pop(cell, None)
            del self.sources[cell]

    def overrule(self, cell: str, value: CellValue) -> None:
        self.put(cell, value, Fact("", (Provenance(answer=cell),)))
        self.set_by_answer.add(cell)

    def cells(self) -> Cells:
        rounded = {cell: whole_euros(amount) for cell, amount in self._amounts.items()}
        return self._values | {cell: euros for cell, euros in rounded.items() if euros > 0}
