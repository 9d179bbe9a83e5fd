"""What goes into row E7."""

from decimal import Decimal

from bozza.core.money import whole_euros
from bozza.countries.it.law.years import YEARS, law_of


def mortgage_code(contract_year: int) -> int:
    periods = law_of(YEARS[-1]).parameters["loan_periods"].rows("bands")
    return next(period["code"].rounded() for period in periods if period.covers(contract_year))


def own_interest(year: int, interest: Decimal, share: Decimal) -> int:
    """The cap is for the whole loan, so it comes before the borrower's share, which is from 0 to 1."""
    return whole_euros(min(interest, law_of(year).parameters["expense.7"]["cap"].value) * share)
