"""The Modello 730 as the rest of Bozza sees it."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from datetime import date
from functools import partial
from pathlib import Path

from bozza.core.reading import Reading
from bozza.countries.it.form730 import cells as names
from bozza.countries.it.form730.comparison import compare
from bozza.countries.it.form730.computation import compute, lines_of
from bozza.countries.it.form730.details import parse_detail
from bozza.countries.it.form730.findings import finding
from bozza.countries.it.form730.sheet import RefusalError, Sheet
from bozza.countries.it.form730.shorthand import to_cells
from bozza.countries.it.form730.suggestions import suggestions
from bozza.countries.it.form730.tax import credits_lost
from bozza.countries.it.form730.to_type import shown, to_type
from bozza.countries.it.form730.validation import inconsistencies, malformed
from bozza.countries.it.form730.values import parse_value
from bozza.countries.it.form730.year_on_year import year_on_year
from bozza.countries.it.interview import topics
from bozza.countries.it.interview.sections import SECTIONS
from bozza.countries.it.law import calendar
from bozza.countries.it.law.municipal import MunicipalRates
from bozza.countries.it.law.years import YEARS, law_of
from bozza.countries.it.reconcile import reconcile, taxpayers
from bozza.i18n import Text
from bozza.rules.advice import Filer, Suggestion, YearOnYear
from bozza.rules.dossier import Cells, CellValue, Dossier, Reconciliation
from bozza.rules.interview import Topic
from bozza.rules.result import Comparison, Computation, Entry, Finding


class Form730:
    """A `TaxForm`. The ministry's files of municipal rates are looked for in these folders, in order."""

    name = "730"
    years = YEARS
    sections = SECTIONS

    def __init__(self, municipal_folders: Sequence[Path]) -> None:
        self._rates = MunicipalRates(municipal_folders)

    def deadline(self, year: int) -> date:
        return calendar.deadline(year)

    def keep_until(self, year: int) -> date:
        return calendar.keep_until(year)

    def notice(self, year: int, today: date) -> Text | None:
        return calendar.notice(year, today)

    def label(self, cell: str) -> Text:
        return detail.label if (detail := names.detail_column(cell)) else names.label(cell)

    def named(self, cell: str) -> Text:
        return names.named(cell)

    def shown(self, cell: str, value: CellValue) -> Text:
        return shown(cell, value, self._rates)

    def is_detail(self, name: str) -> bool:
        return names.detail_column(name) is not None

    def parse_detail(self, name: str, typed: str) -> str:
        return parse_detail(name, typed)

    def to_type(self, year: int, cells: Cells, details: Mapping[str, str]) -> list[Entry]:
        return to_type(year, cells, details, self._rates)

    def on_form(self, cell: str) -> bool:
        return names.on_form(cell)

    def in_order(self, cells: Iterable[str]) -> list[str]:
        return sorted(cells, key=names.form_order)

    def parse_cell(self, cell: str, typed: str) -> CellValue:
        return self._parse(cell, names.column(cell), typed)

    def parse_inputs(self, year: int, inputs: Mapping[str, str]) -> Cells:
        """Cells from a what-if, whose names are cells or plain names such as `employment_income`."""
        return to_cells(year, inputs, self._parse)

    def _parse(self, name: str, kind: names.Column, typed: str) -> CellValue:
        if (at := names.locate(name)) and at.group not in names.groups() and typed.strip() != "0":
            raise names.unknown_name(name)
        if kind.type == "town" and not re.search(r"\d", typed):
            return self._rates.code_of(typed)
        return parse_value(name, kind, typed)

    def taxpayers(self, readings: Sequence[Reading], year: int) -> list[str]:
        return taxpayers(readings, year)

    def reconcile(self, dossier: Dossier) -> Reconciliation:
        return reconcile(dossier, self._rates)

    def topics(self, year: int, cells: Cells, found: Reconciliation, closed: Collection[str]) -> list[Topic]:
        return topics(year, cells, found, closed)

    def compute(self, year: int, cells: Cells, open_cells: Collection[str] = ()) -> Computation:
        return compute(year, cells, self._rates, open_cells)

    def validate(self, year: int, cells: Cells) -> list[Finding]:
        sheet = self._sheet(year, cells)
        return malformed(cells) or [*inconsistencies(sheet), *self._about_result(sheet)]

    def _about_result(self, sheet: Sheet) -> list[Finding]:
        try:
            lines = lines_of(sheet)
        except RefusalError as refusal:
            return [finding("out_of_scope", why=refusal.text)]
        value = {name: line.value or 0 for name, line in lines.items()}
        if credits_lost(sheet) and value["gross_tax"]:
            return [finding("credits_lost")]
        if value["expense_cap"]:
            chosen = self.compute(sheet.year, {**sheet.cells, "ceiling.own_order": 1}).lines["net_tax"].value
            if chosen is not None and chosen < value["net_tax"]:
                return [finding("better_ceiling_order", "ceiling.own_order")]
        return []

    def compare(self, year: int, cells: Cells, prefilled: Cells) -> Comparison:
        return compare(cells, prefilled, lambda filled, open_cells: self.compute(year, filled, open_cells))

    def suggestions(self, year: int, filer: Filer, spouse: Filer | None = None) -> list[Suggestion]:
        return suggestions(partial(self._sheet, year), filer, spouse)

    def year_on_year(self, year: int, cells: Cells, last_year: Cells) -> YearOnYear | None:
        if year - 1 not in YEARS or malformed(cells) or malformed(last_year):
            return None
        return year_on_year(self._sheet, year, cells, last_year)

    def _sheet(self, year: int, cells: Cells) -> Sheet:
        return Sheet(law_of(year), cells, self._rates)
