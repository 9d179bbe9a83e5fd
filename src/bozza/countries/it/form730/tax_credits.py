"""Quadro G: the tax credits that are claimed, before any is limited to the tax."""

from collections import defaultdict
from typing import NamedTuple

from bozza.countries.it.form730.brackets import gross_tax, taxable_income
from bozza.countries.it.form730.income import total_income
from bozza.countries.it.form730.sheet import Sheet
from bozza.rules.graph import step
from bozza.rules.parameters import Parameter
from bozza.rules.term import ZERO, Term, capped, figure, less, not_negative, rounded, total


class TaxCredits(NamedTuple):
    """By when they are used: to reach the net tax, against what is left of it, or even beyond it."""

    before_net: Term = ZERO
    after_net: Term = ZERO
    refundable: Term = ZERO


@step
def tax_credits(sheet: Sheet) -> TaxCredits:
    """All but the credit for foreign tax."""
    if not sheet.has_quadro("G"):
        return TaxCredits()
    found = {
        "before_net": [
            not_negative(less(sheet.sum("G1.1", "G1.2"), sheet.number("G1.3"))),
            not_negative(less(total(sheet.column("G3", column) for column in "45"), sheet.column("G3", "6"))),
            not_negative(less(sheet.number("G8.1"), sheet.number("G8.3"))),
        ],
        "after_net": [_abruzzo(sheet), _art_bonus(sheet), *(_mountain(sheet, row) for row in sheet.rows("G10"))],
        "refundable": [sheet.number("G2")],
    }
    for row in sheet.rows("G15"):
        law = sheet.coded("tax_credit", f"{row}.1", sheet.required_code(f"{row}.1"))
        found[law.word("stage") or "after_net"].append(_coded(sheet, row, law))
    return TaxCredits(*map(total, found.values()))


def _abruzzo(sheet: Sheet) -> Term:
    law, parts = sheet.law("abruzzo"), [sheet.column("G5", "4")]
    if main_home := sheet.column("G5", "3"):
        parts.append(rounded(main_home / law["main_home_years"]))
    room = law["other_buildings_cap"]
    for row in sheet.rows("G6"):
        credit, years = capped(sheet.number(f"{row}.5"), room), figure(sheet.required_code(f"{row}.4"))
        room = less(room, credit)
        parts.append(rounded(credit / years) if sheet.number(f"{row}.3") <= years else ZERO)
    return total(parts)


def _first_instalment(sheet: Sheet, gift: Term, law: Parameter) -> Term:
    if not gift:
        return ZERO
    credit = gift * law["rate"]
    if share := law.get("of_income"):
        if gift > (limit := taxable_income(sheet) * share):
            sheet.law("gift_credit_limit")
        credit = capped(credit, limit)
    return rounded(credit / law["years"])


def _art_bonus(sheet: Sheet) -> Term:
    first = _first_instalment(sheet, sheet.number("G9.1"), sheet.law("art_bonus"))
    return total((first, sheet.sum("G9.2", "G9.3", "G9.4")))


def _mountain(sheet: Sheet, row: str) -> Term:
    law = sheet.coded("mountain", f"{row}.1", sheet.required_code(f"{row}.1"))
    credit = rounded(sheet.number(f"{row}.2") * law["rate"])
    return capped(credit, law.get("most") or credit)


def _coded(sheet: Sheet, row: str, law: Parameter) -> Term:
    amount, earlier = sheet.number(f"{row}.2"), [sheet.number(f"{row}.{column}") for column in "45"]
    if law.says("earlier_as_gifts"):
        earlier = [_first_instalment(sheet, gift, law) for gift in earlier]
    new = _first_instalment(sheet, amount, law) if law.get("rate") else capped(amount, law.get("most") or amount)
    return not_negative(less(total((new, sheet.number(f"{row}.3"), *earlier)), sheet.number(f"{row}.6")))


def foreign_credit(sheet: Sheet, net_tax: Term) -> Term:
    """For each state, at most the Italian tax on its income; for each year, at most that year's net tax."""
    years: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for row in sheet.rows("G4"):
        years[sheet.required_code(f"{row}.2")][sheet.code(f"{row}.1") or row].append(row)
    return total(_of_year(sheet, int(year), list(states.values()), net_tax) for year, states in years.items())


def _of_year(sheet: Sheet, year: int, states: list[list[str]], net_tax: Term) -> Term:
    rows = [row for of_state in states for row in of_state]

    def stated(column: str) -> Term:
        given = next((row for row in rows if sheet.code(f"{row}.{column}")), rows[0])
        return figure(sheet.required_code(f"{given}.{column}", "money"))

    def largest(among: list[str], column: str) -> Term:
        return max((sheet.number(f"{row}.{column}") for row in among), key=lambda term: term.value)

    sheet.law("foreign_tax")
    income, gross, net = (total_income(sheet), gross_tax(sheet), net_tax) if year == sheet.year else map(stated, "567")
    if not income:
        return ZERO
    credits = []
    for of_state in states:
        abroad, paid = (total(sheet.number(f"{row}.{column}") for row in of_state) for column in "34")
        ceiling = capped(rounded(capped(abroad, income) / income * gross), net)
        credits.append(capped(paid, not_negative(less(ceiling, largest(of_state, "9")))))
    return capped(total(credits), not_negative(less(net, largest(rows, "8"))))
