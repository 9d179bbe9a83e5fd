"""The Modello 730 as the rest of Bozza sees it."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from datetime import date
from pathlib import Path

from bozza.core.reading import Reading
from bozza.countries.it.form730 import cells as names
from bozza.countries.it.form730.comparison import compare
from bozza.countries.it.form730.computation import compute, lines_of
from bozza.countries.it.form730.findings import finding
from bozza.countries.it.form730.sheet import RefusalError, Sheet
from bozza.countries.it.form730.shorthand import to_cells
from bozza.countries.it.form730.validation import inconsistencies, malformed
from bozza.countries.it.form730.values import parse_value
from bozza.countries.it.law.municipal import MunicipalRates
from bozza.countries.it.law.years import YEARS, law_of
from bozza.countries.it.reconcile import reconcile, taxpayers
from bozza.i18n import Text
from bozza.rules.dossier import Cells, CellValue, Dossier, Reconciliation
from bozza.rules.result import OUT_OF_SCOPE, Comparison, Computation, Finding


class Form730:
    """A `TaxForm`. The ministry's files of municipal rates are looked for in these folders, in order."""

    name = "730"
    years = YEARS

    def __init__(self, municipal_folders: Sequence[Path]) -> None:
        self._rates = MunicipalRates(municipal_folders)

    def deadline(self, year: int) -> date:
        return date.fromisoformat(law_of(year).parameters["year"].word("filing_deadline"))

    def keep_until(self, year: int) -> date:
        return date(self.deadline(year).year + law_of(year).parameters["keeping_papers"]["years"].rounded(), 12, 31)

    def label(self, cell: str) -> Text:
        return names.label(cell)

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

    def compute(self, year: int, cells: Cells, open_cells: Collection[str] = ()) -> Computation:
        return compute(year, cells, self._rates, open_cells)

    def validate(self, year: int, cells: Cells) -> list[Finding]:
        sheet = Sheet(law_of(year), cells, self._rates)
        return malformed(cells) or [*inconsistencies(sheet), *self._about_result(sheet)]

    def _about_result(self, sheet: Sheet) -> list[Finding]:
        try:
            lines = lines_of(sheet)
        except RefusalError as refusal:
            return [finding(OUT_OF_SCOPE, why=refusal.text)]
        value = {name: line.value or 0 for name, line in lines.items()}
        if value["total_credits"] - value["tenant_refund"] > value["gross_tax"] > 0:
            return [finding("credits_lost")]
        if value["expense_cap"]:
            chosen = self.compute(sheet.year, {**sheet.cells, "ceiling.own_order": 1}).lines["net_tax"].value
            if chosen is not None and chosen < value["net_tax"]:
                return [finding("better_ceiling_order", "ceiling.own_order")]
        return []

    def compare(self, year: int, cells: Cells, prefilled: Cells) -> Comparison:
        return compare(cells, prefilled, lambda filled, open_cells: self.compute(year, filled, open_cells))
