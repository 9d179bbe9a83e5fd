"""How much of an income is taxed, for the rows that take it already reduced."""

from decimal import Decimal

from bozza.countries.it.law.years import law_of


def taxed_part_of_rent(year: int) -> Decimal:
    """Under the ordinary tax. The rest stands for the landlord's costs."""
    return law_of(year).parameters["rent_entered"]["1"].value


def taxed_part_of_profits(year: int, code: int) -> Decimal:
    """Of a qualifying holding. The code of row D1 says in which years the company made them."""
    return law_of(year).parameters["profits_entered"][str(code)].value


def taxed_part_of_bought_rights(year: int) -> Decimal:
    return law_of(year).parameters["royalties_entered"]["bought_rights"].value


def young_author_age(year: int) -> int:
    return law_of(year).parameters["royalties_entered"]["young_under"].rounded()


def capital_income_percent(year: int) -> int:
    return int(100 * law_of(year).parameters["foreign_capital"]["rate"].value)
