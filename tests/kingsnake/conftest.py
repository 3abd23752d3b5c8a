import pytest

from tests.support import kingsnake


@pytest.fixture(scope="session")
def games(_stored_core, tmp_path_factory):
    """Enough that the one game in fifty which is held out makes a fair sample."""
    folder = tmp_path_factory.mktemp("games")
    sizes = "--positions", 160_000, "--shard-positions", 40_000, "--nodes", 60
    done = kingsnake("selfplay", *sizes, "--chess960", 30, "--workers", 1, "--out", folder)
    assert done.returncode == 0, done.stderr
    return folder
