"""Credits for dependants (TUIR art. 12)."""

from typing import NamedTuple

from bozza.countries.it.form730.income import reference_income
from bozza.countries.it.form730.sheet import Sheet
from bozza.i18n import tr
from bozza.rules.graph import line, step
from bozza.rules.parameters import Parameter, Table
from bozza.rules.term import ZERO, Term, figure, larger, part, total, trunc4

MONTHS = 12
_ALL_YEAR = figure(MONTHS)
CHILD = ("F1", "F", "D")
_AS_SPOUSE = "C"


class Child(NamedTuple):
    """One row. A child whose situation changed during the year has several, with the same `first_row`."""

    row: str
    disabled: bool
    first_row: str


@step
def children(sheet: Sheet) -> list[Child]:
    """Dependent children of any age."""
    found: list[Child] = []
    for row in sheet.rows("FAM2"):
        if (relation := sheet.required_code(f"{row}.1", "code")) in CHILD and months(sheet, row):
            found.append(Child(row, relation == "D", _first_row(sheet, row, found)))
    return found


def _first_row(sheet: Sheet, row: str, above: list[Child]) -> str:
    """Only the eldest is `F1`, so two such rows that fit in one year are the same child."""
    if above and sheet.ticked(f"{row}.same_child"):
        return above[-1].first_row
    eldest = [child for child in above if sheet.code(f"{row}.1") == sheet.code(f"{child.row}.1") == "F1"]
    if eldest and total(months(sheet, child.row) for child in eldest) + months(sheet, row) <= MONTHS:
        return eldest[0].first_row
    return row


def how_many(rows: list[Child]) -> int:
    return len({child.first_row for child in rows})


def months(sheet: Sheet, row: str) -> Term:
    return sheet.number(f"{row}.6", _ALL_YEAR)


def own_share(sheet: Sheet, amount: Term, row: str) -> Term:
    return amount if sheet.code(f"{row}.7") == _AS_SPOUSE else sheet.shared_by(amount, f"{row}.7")


def on_scale(band: Table, income: Term) -> Term:
    """A band's fixed amount, and the part that fades to nothing at its upper edge."""
    fixed, fading = band.get("fixed") or ZERO, band.get("fading")
    return total((fixed, fading * trunc4((band["up_to"] - income) / band["span"]))) if fading else fixed


def top_up(law: Parameter, income: Term) -> Term:
    band = law.band(income, "top_ups")
    return band["amount"] if band else ZERO


@line("21", "TUIR art. 12(1)(a), (b)", tr("Credit for a dependent spouse"))
def spouse_credit(sheet: Sheet) -> Term:
    supported = sheet.number("FAM1.6")
    return _spouse_scale(sheet, supported) if supported else ZERO


def _spouse_scale(sheet: Sheet, supported: Term) -> Term:
    law, income = sheet.law("spouse_credit"), reference_income(sheet)
    band = law.band(income)
    if not band or not income:
        return ZERO
    yearly = on_scale(band, income)
    if falling := band.get("falling"):
        yearly -= falling * trunc4(income / band["up_to"])
    return total((part(yearly, supported, MONTHS), top_up(law, income)))


@line("22", "TUIR art. 12(1)(c)", tr("Credit for dependent children"))
def children_credit(sheet: Sheet) -> Term:
    earning = [child for child in children(sheet) if sheet.number(f"{child.row}.10")]
    if children(sheet):
        sheet.because(tr("It is for children from 21; younger ones get the assegno unico instead."))
    if not earning:
        return ZERO
    law = sheet.law("child_credit")
    limit = figure((law["limit"] + law["limit_per_further_child"] * (how_many(earning) - 1)).value)
    yearly = _fading(sheet, law["amount"], limit)
    return total(_child(sheet, child.row, yearly) for child in earning)


def _child(sheet: Sheet, row: str, yearly: Term) -> Term:
    earned = sheet.number(f"{row}.10")
    credit = own_share(sheet, part(yearly, earned, MONTHS), row)
    return larger(credit, _spouse_scale(sheet, earned)) if sheet.code(f"{row}.7") == _AS_SPOUSE else credit


@line("24", "TUIR art. 12(1)(d)", tr("Credit for other dependants"))
def other_family_credit(sheet: Sheet) -> Term:
    relatives = [row for row in sheet.rows("FAM2") if sheet.required_code(f"{row}.1", "code") not in CHILD]
    if not relatives:
        return ZERO
    law = sheet.law("relative_credit")
    if law.says("ascendants_only"):
        sheet.because(tr("It is only for ascendants who live with you."))
        relatives = [row for row in relatives if sheet.code(f"{row}.1") == "G"]
    yearly = _fading(sheet, law["amount"], law["limit"])
    return total(own_share(sheet, part(yearly, months(sheet, row), MONTHS), row) for row in relatives)


def _fading(sheet: Sheet, amount: Term, limit: Term) -> Term:
    """Nothing is due when the ratio is 1, or 0 or less (art. 12(4))."""
    income = reference_income(sheet)
    return amount * trunc4((limit - income) / limit) if income and income < limit else ZERO


def family_credits(sheet: Sheet) -> Term:
    return total((spouse_credit(sheet), children_credit(sheet), other_family_credit(sheet)))
