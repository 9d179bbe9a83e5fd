"""Where on the form an expense goes, and under which caps."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from decimal import Decimal

from bozza.countries.it.law.years import law_of
from bozza.rules.dossier import CellValue


@dataclass(frozen=True)
class Row:
    """The row of the form that an expense fills, with its caps.

    `cell` holds the amount, and is named after the first of like rows, as `E8.2`. `columns` are the other cells.

    Expenses with the same columns share a row, unless the form wants one for each `unit` (`apart`). `unit_cap`
    limits what all who pay may claim together for that pupil, death or home. `cap` limits this person's row, or
    all their rows of one `pool`. `otherwise` is where the expense goes instead if that saves more.
    """

    cell: str
    columns: Mapping[str, CellValue] = field(default_factory=dict)
    cap: Decimal | None = None
    pool: str = ""
    unit: str = ""
    unit_cap: Decimal | None = None
    apart: bool = False
    takes_amount: bool = True
    otherwise: "Row | None" = None


def limit(year: int, parameter: str, name: str = "cap") -> Decimal | None:
    """A figure of that year's law, if it has one."""
    table = law_of(year).parameters.get(parameter)
    figure = table.get(name) if table else None
    return figure.value if figure else None


def in_force(year: int, code: int) -> bool:
    return f"expense.{code}" in law_of(year).parameters


def coded(year: int, code: int, unit: str = "") -> Row:
    """A row of E8 to E10 with the cap that the law gives to its code. That cap also holds for each `unit` named."""
    law, cap = law_of(year).parameters.get(f"expense.{code}"), limit(year, f"expense.{code}")
    if law is None or law.says("each_row"):
        return Row("E8.2", {"1": code}, unit=unit, unit_cap=cap, apart=True)
    pool = f"{law.word('pool')}.{cap}" if law.word("pool") else ""
    return Row("E8.2", {"1": code}, cap=cap, pool=pool, unit=unit, unit_cap=cap if unit else None)
