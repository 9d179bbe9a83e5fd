"""How much of a rent is taxed."""

from decimal import Decimal

from bozza.countries.it.law.years import law_of


def taxed_part_of_rent(year: int) -> Decimal:
    """Under the ordinary tax. The rest stands for the landlord's costs."""
    return law_of(year).parameters["rent_entered"]["1"].value
