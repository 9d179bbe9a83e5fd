from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bozza.core.errors import BozzaError
from bozza.core.money import money_text, parse_amount, whole_euros
from bozza.i18n.formats import local_number


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("1.234,56", "1234.56"),
        ("1,234.56", "1234.56"),
        ("1234,5", "1234.50"),
        ("1.234", "1234.00"),
        ("€ 1\u00a0234,56", "1234.56"),
        ("12 EUR", "12.00"),
        ("-0,00", "0.00"),
        ("−7,10", "-7.10"),
    ],
)
def test_amounts_as_people_write_them(typed, meant):
    assert money_text(parse_amount(typed)) == meant


@pytest.mark.parametrize("typed", ["", "abc", "1.234.56", "0,125", "1,23,4", "1e5", "NaN", "12,3456", "9" * 40])
def test_what_is_no_amount_is_refused(typed):
    with pytest.raises(BozzaError, match="not an amount"):
        parse_amount(typed)


@given(st.decimals(-(10**11), 10**11, places=2), st.sampled_from(["it", "en"]))
def test_what_we_print_we_read_back(amount, language):
    assert parse_amount(local_number(amount, language)) == amount


@pytest.mark.parametrize(("amount", "euros"), [("0.49", 0), ("0.50", 1), ("2.50", 3), ("-2.50", -3)])
def test_half_a_euro_rounds_up(amount, euros):
    assert whole_euros(Decimal(amount)) == euros
