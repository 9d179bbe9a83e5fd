import gc
import os
from functools import cache

import pytest
from hypothesis import HealthCheck, settings

from bozza.approval import passphrase
from tests.support.returns import town_row, write_rates

pytest_plugins = ["tests.support.databases", "tests.support.schema"]

settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=50, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def pytest_collection_finish():
    """The collector would walk all that the tests import, over and over."""
    gc.freeze()
    gc.set_threshold(100_000)


@pytest.fixture(scope="session", autouse=True)
def _away_from_the_real_workspace(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith(("BOZZA_", "FIRMAUY_"))]:
            patch.delenv(name)
        patch.setenv("BOZZA_HOME", str(tmp_path_factory.mktemp("default") / "home"))
        patch.setenv("XDG_CONFIG_HOME", str(tmp_path_factory.mktemp("config")))
        patch.setenv("LANGUAGE", "en")
        patch.setenv("PYTHON_KEYRING_BACKEND", "keyring.backends.fail.Keyring")
        yield


@pytest.fixture(scope="session", autouse=True)
def _stretching_once():
    """It is slow by design, and gives the same key each time."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(passphrase, "_stretched", cache(passphrase._stretched))
        yield


@pytest.fixture
def unclear_rates(tmp_path_factory, monkeypatch):
    """Milan's surcharge in words that cannot be read, so that its rate and threshold are questions."""
    folder = tmp_path_factory.mktemp("rates")
    write_rates(folder, 2025, town_row("F205", "MILANO", "MI", ("otto", "Aliquota unica")))
    monkeypatch.setenv("BOZZA_MUNICIPAL_RATES", str(folder))
