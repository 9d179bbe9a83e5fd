import pytest

from bozza.countries.it.form import Form730
from tests.support.returns import FLAT, town_row, write_rates

BANDS = (
    (",4", "Applicabile a scaglione di reddito fino a euro 15.000,00"),
    (",6", "Applicabile a scaglione di reddito da euro 15.000,01 fino a euro 28.000,00"),
    ("1,1", "Applicabile a scaglione di reddito oltre euro 28.000,00"),
)
TOWNS = (
    town_row("Z001", "PIANURA", "MI", FLAT),
    town_row("Z002", "SOGLIA", "PA", ("0", "Esenzione per redditi imponibili fino a euro 23.000,00"), FLAT),
    town_row("Z003", "SCAGLIONI", "TO", *BANDS),
    town_row("Z004", "RIPOSO", "VR", ("0", "Esenzione per redditi da pensione fino a euro 15.000,00"), FLAT),
)


@pytest.fixture(scope="session")
def form(tmp_path_factory):
    """Has the rates of four invented towns for 2024 and 2025."""
    folder = tmp_path_factory.mktemp("rates")
    for year in (2024, 2025):
        write_rates(folder, year, *TOWNS)
    return Form730([folder])


@pytest.fixture(scope="session")
def cells(form):
    """Cells from `name=value` words, as `bozza calc` takes them."""
    return lambda words, year=2025: form.parse_inputs(year, dict(word.split("=") for word in words.split()))
