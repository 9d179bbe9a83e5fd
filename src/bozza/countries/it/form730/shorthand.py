"""Plain names for a what-if, such as `employment_income`, turned into the cells that they stand for."""

import re
from collections.abc import Callable, Mapping
from decimal import Decimal

from bozza.core.errors import BozzaError
from bozza.countries.it.form730.cells import Column, column, is_cell, row_names, unknown_name
from bozza.countries.it.form730.mortgage import mortgage_code, own_interest
from bozza.countries.it.form730.sheet import YEAR_DAYS, rows_by_group
from bozza.countries.it.form730.values import parse_value, read_amount
from bozza.countries.it.law.years import law_of
from bozza.i18n import tr
from bozza.rules.dossier import Cells, CellValue

_MOST_DEPENDANTS = 20
# Names that are simply one cell.
_CELLS = {
    "impatriate_exempt_income": "C14.4",
    "spouse_months": "FAM1.6",
    "health_expenses": "E1.2",
    "social_contributions": "E21",
    "region": "domicile.region",
    "municipality": "domicile.town",
    "municipality_next_year": "domicile.next_town",
    "irpef_withheld": "C9.1",
    "regional_withheld": "C10",
    "municipal_withheld": "C12",
    "municipal_next_advance_withheld": "C13",
    "exempt_sum_paid": "C14.10",
}
# Amounts that fill a row of their own, after a code.
_CODED = {
    "vet_expenses": ("E8", 29),
    "school_expenses": ("E8", 12),
    "university_expenses": ("E8", 13),
    "student_rent": ("E8", 18),
    "onlus_donation_26": ("E8", 61),
    "ngo_donation": ("E26", 7),
}
_BUILDING = {
    "cadastral_income": 1,
    "use": 2,
    "days": 3,
    "share_pct": 4,
    "rent_row_amount": 6,
    "flat_tax_code": 11,
    "imu_case": 12,
}
_RENOVATION = {"spend": "E41.9", "year": "E41.1", "main_home": "E81", "earlier_spend": "E41.earlier"}
# Each name, and a cell that takes the same kind of value.
_LIKE = {
    **_CELLS,
    **dict.fromkeys(_CODED, "E8.2"),
    **dict.fromkeys(("employment_income", "pension_income", "other_assimilated_income"), "C1.3"),
    **dict.fromkeys(("mortgage_interest", "furniture_spend", "energy_spend", "tenant_annual_rent"), "E8.2"),
    **dict.fromkeys(("employment_days", "pension_days", "tenant_days"), "C5.1"),
    **dict.fromkeys(("fixed_term", "wedge_eligible", "first_child_as_spouse", "disabled_child"), "E81"),
    **dict.fromkeys(("children_share_pct", "mortgage_share_pct", "energy_rate_pct", "tenant_share_pct"), "B1.4"),
    **dict.fromkeys(("children_with_credit", "dependent_children", "ascendants"), "E8.1"),
    "mortgage_year": "E41.1",
    "tenant_type": "E71.1",
    **{f"building{n}_{name}": f"B1.{number}" for n in range(1, 7) for name, number in _BUILDING.items()},
    **{f"renovation{n}_{name}": cell for n in range(1, 4) for name, cell in _RENOVATION.items()},
}
NAMES = tuple(_LIKE)

Parse = Callable[[str, Column, str], CellValue]


def to_cells(year: int, inputs: Mapping[str, str], parse: Parse = parse_value) -> Cells:
    """Cells are taken as given. Plain names fill the rows that those leave free, and never overwrite one."""
    cells: Cells = {}
    values: Cells = {}
    for typed_name, typed in inputs.items():
        if (name := typed_name.lower()) in _LIKE:
            kind = column(_LIKE[name])
            if not (kind.codes and typed.strip() == "0"):
                values[name] = parse(name, kind, typed)
        else:
            cell = next((each for each in (typed_name, typed_name.upper(), name) if is_cell(each)), None)
            if cell is None:
                raise unknown_name(typed_name, NAMES)
            cells[cell] = parse(cell, column(cell), typed)
    filling = _Filling(year, cells, values)
    filling.fill({name.lower(): typed for name, typed in inputs.items()})
    return filling.cells


class _Filling:
    def __init__(self, year: int, cells: Cells, values: Cells) -> None:
        self.year = year
        self.cells = cells
        self.values = values

    def fill(self, typed: Mapping[str, str]) -> None:
        for name, cell in _CELLS.items():
            if self.values.get(name):
                self._set(cell, name, self.values[name])
        self._incomes()
        self._family()
        self._buildings()
        self._works()
        for name, (group, code) in _CODED.items():
            if self.values.get(name):
                self._add_row(group, {1: code, 2: self.values[name]})
        if self.values.get("mortgage_interest"):
            self._mortgage(read_amount(typed["mortgage_interest"]))
        if kind := self.values.get("tenant_type"):
            days, share = self.values.get("tenant_days", YEAR_DAYS), self.values.get("tenant_share_pct", 100)
            self._add_row("E71", {1: kind, 2: days, 3: share, 4: self.values.get("tenant_annual_rent")})

    def _set(self, cell: str, name: str, value: CellValue) -> None:
        if self.cells.setdefault(cell, value) != value:
            raise BozzaError(
                "bad_value",
                tr("{name} and {cell} are the same cell, with two values. Give only one.").format(name=name, cell=cell),
            )

    def _add_row(self, group: str, columns: Mapping[int | str, CellValue | None]) -> None:
        taken = rows_by_group(self.cells).get(group, [])
        row = next(row for row in row_names(group) if row not in taken)
        self.cells |= {f"{row}.{number}": value for number, value in columns.items() if value is not None}

    def _days(self, name: str, cell: str) -> CellValue:
        self._set(cell, name, self.values.get(name, self.cells.get(cell, YEAR_DAYS)))
        return self.cells[cell]

    def _incomes(self) -> None:
        if pay := self.values.get("employment_income"):
            self._add_row("C1", {1: 2, 2: 2 if self.values.get("fixed_term") else 1, 3: pay})
            days = self._days("employment_days", "C5.1")
            if self.values.get("wedge_eligible", 1) and "wedge_credit" in law_of(self.year).parameters:
                self.cells = {"C14.5": 1, "C14.6": pay, "C14.8": days} | self.cells
        if pension := self.values.get("pension_income"):
            self._add_row("C1", {1: 1, 3: pension})
            self._days("pension_days", "C5.2")
        if other := self.values.get("other_assimilated_income"):
            self._add_row("C6", {2: other})

    def _count(self, name: str) -> int:
        if (count := int(self.values.get(name, 0))) > _MOST_DEPENDANTS:
            raise BozzaError(
                "bad_value",
                tr("{name} cannot be {count}. Write a number up to {most_dependants}.").format(
                    name=name, count=count, most_dependants=_MOST_DEPENDANTS
                ),
            )
        return count

    def _family(self) -> None:
        earning, disabled = self._count("children_with_credit"), bool(self.values.get("disabled_child"))
        children = max(earning, self._count("dependent_children"), disabled)
        for child in range(children):
            relation = "D" if disabled and child == children - 1 else "F" if child else "F1"
            share = self.values.get("children_share_pct", 100) if child < earning else 100
            if child == 0 and self.values.get("first_child_as_spouse"):
                share = "C"
            self._add_row("FAM2", {1: relation, 6: 12, 7: share, 10: 12 if child < earning else None})
        for _ in range(self._count("ascendants")):
            self._add_row("FAM2", {1: "G", 6: 12, 7: 100})

    def _numbered(self, prefix: str) -> list[Cells]:
        """The values of `building1_use` and the like, as one dictionary for each number."""
        found: dict[str, Cells] = {}
        for name, value in sorted(self.values.items()):
            if match := re.fullmatch(rf"{prefix}(\d)_(\w+)", name):
                found.setdefault(match[1], {})[match[2]] = value
        return list(found.values())

    def _buildings(self) -> None:
        for building in self._numbered("building"):
            if building.get("cadastral_income") or building.get("rent_row_amount"):
                given = {"days": YEAR_DAYS, "share_pct": 100} | building
                self._add_row("B1", {_BUILDING[name]: value for name, value in given.items()})

    def _works(self) -> None:
        for works in self._numbered("renovation"):
            if spend := works.get("spend"):
                paid, rate_code = int(works.get("year", self.year)), 3 if works.get("main_home") else None
                self._add_row("E41", {1: paid, 7: rate_code, 9: spend, "earlier": works.get("earlier_spend")})
        if spend := self.values.get("furniture_spend"):
            self._add_row("E57", {1: 1, 2: spend})
        if spend := self.values.get("energy_spend"):
            self._add_row(
                "E61", {1: 1, 2: self.year, 7: 1, 8: spend, "rate": self.values.get("energy_rate_pct") or None}
            )

    def _mortgage(self, interest: Decimal) -> None:
        share = Decimal(self.values.get("mortgage_share_pct", 100)) / 100
        code = mortgage_code(int(self.values.get("mortgage_year", 2024)))
        self._add_row("E7", {1: code, 2: own_interest(self.year, interest, share)})
