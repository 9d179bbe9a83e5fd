import os

import pytest
from hypothesis import HealthCheck, settings

pytest_plugins = ["tests.support.databases"]

settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=50, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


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
