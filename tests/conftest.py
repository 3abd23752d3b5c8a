import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

os.environ.setdefault("NUMBA_OPT", "0")  # the linker optimises kernels; Numba need not as well

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def data():
    folder = os.environ.get("KINGSNAKE_TEST_DATA")
    if not folder:
        pytest.skip("KINGSNAKE_TEST_DATA does not name the folder of public test data")
    return Path(folder)


@pytest.fixture(scope="session")
def _stored_core():
    """Compile once, before any test starts a process that has a time-out."""
    from engine import Engine

    Engine()


@pytest.fixture
def engine(_stored_core):
    from engine import Engine

    return Engine()
