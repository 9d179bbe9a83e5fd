"""Quadro L: the reliefs of those who live at Campione d'Italia (TUIR art. 188-bis)."""

from collections.abc import Callable

from bozza.countries.it.form730.miscellaneous import choir_fees, occasional, royalty
from bozza.countries.it.form730.sheet import Sheet
from bozza.rules.graph import step
from bozza.rules.term import ZERO, Term, capped, figure, larger, less, total

_EARNED_THERE = "5"
_CHOIR_FEES_THERE = "11"


@step
def _euro_income(sheet: Sheet) -> Term:
    def marked(group: str, column: str, code: str) -> list[str]:
        return [row for row in sheet.rows(group, column) if sheet.code(f"{row}.{column}") == code]

    return total(
        (
            sheet.column("L1", "2"),
            *(sheet.number(f"{row}.3") for row in marked("C1", "4", _EARNED_THERE)),
            *(sheet.number(f"{row}.2") for row in marked("C6", "3", _EARNED_THERE)),
            *(royalty(sheet, row) for row in marked("D3", "campione", "1")),
            *(occasional(sheet, row) for row in marked("D5", "campione", "1")),
            choir_fees(sheet).income if marked("D4", "3", _CHOIR_FEES_THERE) else ZERO,
        )
    )


def campione_relief(sheet: Sheet) -> Term:
    if not (income := _euro_income(sheet)):
        return ZERO
    law = sheet.law("campione")
    return capped(larger(income * law["relief"], law["least"]), income)


def after_campione_cut(sheet: Sheet, tax: Term, total_income: Callable[[Sheet], Term]) -> Term:
    """The part of the tax that is on income earned there is halved."""
    in_francs = sheet.column("L2", "2")
    there = total((less(_euro_income(sheet), campione_relief(sheet)), in_francs))
    if not (there and tax and (income := total_income(sheet))):
        return tax
    if not in_francs:
        sheet.law("campione_euro_only")
    return tax - tax * sheet.law("campione")["tax_cut"] * capped(there / income, figure(1))
