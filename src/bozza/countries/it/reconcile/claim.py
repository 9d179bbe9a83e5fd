"""An expense that counts, on its way to a row."""

from dataclasses import dataclass
from decimal import Decimal

from bozza.countries.it.expenses.expense_type import ExpenseType
from bozza.countries.it.expenses.row import Row
from bozza.reconcile.facts import Fact


@dataclass(frozen=True, eq=False)
class Claim:
    """An expense that has passed its conditions.

    `amounts` add up to what all who paid may claim, and `share` is this taxpayer's part of it.

    A CU may list a cost of no `type` that Bozza knows. `keys` are those of the questions that were put about it.
    `whom` is the name of the person whom it is for.
    """

    type: ExpenseType | None
    row: Row
    amounts: tuple[Fact, ...]
    papers: tuple[str, ...]
    share: Decimal = Decimal(1)
    grounds: tuple[Fact, ...] = ()
    keys: frozenset[str] = frozenset()
    dependant: str | None = None
    whom: str = ""

    @property
    def whole(self) -> Decimal:
        return sum((fact.amount for fact in self.amounts), Decimal(0))

    @property
    def own(self) -> Decimal:
        return self.whole * self.share
