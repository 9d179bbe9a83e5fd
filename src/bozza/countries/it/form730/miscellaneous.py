"""Quadro D, with what quadri M and T add to it: capital, occasional and miscellaneous income."""

from typing import NamedTuple

from bozza.countries.it.form730.flat_incomes import moved_to_ordinary, ordinary_lessons, withheld_on_moved
from bozza.countries.it.form730.gains import gains_in_income, tax_paid_on_gains_in_income
from bozza.countries.it.form730.sheet import Sheet
from bozza.i18n import tr
from bozza.rules.graph import line, step
from bozza.rules.term import ZERO, Term, capped, less, not_negative, total

SHORT_SUBLET = "10"
CHOIR_FEES = ("7", "11")
WITH_COSTS = ("1", "2", "3", SHORT_SUBLET, "14")
_UNLET_ABROAD = "8"


class ChoirFees(NamedTuple):
    """Beyond an exempt part, one band is `taxed_at_source` for good and the rest is `income`."""

    taxed_at_source: Term = ZERO
    income: Term = ZERO
    withheld: Term = ZERO


@step
def choir_fees(sheet: Sheet) -> ChoirFees:
    rows = [row for row in sheet.rows("D4") if sheet.required_code(f"{row}.3") in CHOIR_FEES]
    if not rows:
        return ChoirFees()
    law = sheet.law("choir_fees")
    taxed = not_negative(total(sheet.number(f"{row}.4") for row in rows) - law["exempt"])
    at_source = capped(taxed, law["taxed_at_source"])
    withheld = not_negative(total(sheet.number(f"{row}.6") for row in rows) - at_source * law["rate"])
    return ChoirFees(at_source, taxed - at_source if taxed > at_source else ZERO, withheld or ZERO)


def royalty(sheet: Sheet, row: str) -> Term:
    kind = sheet.required_code(f"{row}.1")
    young = kind == "1" and sheet.ticked(f"{row}.under_35")
    return sheet.number(f"{row}.2") * sheet.law("royalties")["taxed_1_under_35" if young else f"taxed_{kind}"]


def occasional(sheet: Sheet, row: str) -> Term:
    return not_negative(less(sheet.number(f"{row}.2"), sheet.number(f"{row}.3")))


@step
def own_work_income(sheet: Sheet) -> Term:
    """The part of the other income that earns a credit."""
    return total(
        (
            *(royalty(sheet, row) for row in sheet.rows("D3")),
            *(occasional(sheet, row) for row in sheet.rows("D5", "2", "3")),
            ordinary_lessons(sheet),
        )
    )


def has_flat_tax(sheet: Sheet, row: str) -> bool:
    return sheet.code(f"{row}.3") == SHORT_SUBLET and bool(sheet.code(f"{row}.2"))


def _miscellaneous(sheet: Sheet, row: str) -> Term:
    kind = sheet.required_code(f"{row}.3")
    if kind in (*CHOIR_FEES, _UNLET_ABROAD) or has_flat_tax(sheet, row):
        return ZERO
    return not_negative(less(sheet.number(f"{row}.4"), sheet.number(f"{row}.5") if kind in WITH_COSTS else ZERO))


@line("5", "TUIR art. 44-47, 53, 54, 67-71", tr("Other income"))
def other_income(sheet: Sheet) -> Term:
    return total(
        (
            sheet.column("D1", "2"),
            sheet.column("D2", "2"),
            own_work_income(sheet),
            *(_miscellaneous(sheet, row) for row in sheet.rows("D4")),
            choir_fees(sheet).income,
            moved_to_ordinary(sheet),
            gains_in_income(sheet),
        )
    )


def withheld_on_other_income(sheet: Sheet) -> Term:
    return total(
        (
            *(sheet.column(*at) for at in (("D1", "4"), ("D2", "4"), ("D3", "3"), ("D5", "4"))),
            *(sheet.number(f"{row}.6") for row in sheet.rows("D4") if sheet.code(f"{row}.3") not in CHOIR_FEES),
            choir_fees(sheet).withheld,
            withheld_on_moved(sheet),
            tax_paid_on_gains_in_income(sheet),
        )
    )


def surcharge_withheld_on_choir_fees(sheet: Sheet, column: str) -> Term:
    """What was withheld on the band that is taxed at source is final."""
    if not (withheld := sheet.column("F2", column)) or not (fees := choir_fees(sheet)).income:
        return ZERO
    sheet.law("choir_fees_taxed")
    return withheld * fees.income / (fees.income + fees.taxed_at_source)
