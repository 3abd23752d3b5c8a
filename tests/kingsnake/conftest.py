import pytest

from tests.support import kingsnake


def _play(folder, *flags):
    """Enough that the one game in fifty which is held out makes a fair sample."""
    sizes = "--positions", 160_000, "--shard-positions", 40_000, "--nodes", 60
    done = kingsnake("selfplay", *sizes, *flags, "--chess960", 30, "--workers", 1, "--out", folder)
    assert done.returncode == 0, done.stderr
    return folder


@pytest.fixture(scope="session")
def games(_stored_core, tmp_path_factory):
    return _play(tmp_path_factory.mktemp("games"))


@pytest.fixture(scope="session")
def linear_games(_stored_core, tmp_path_factory):
    return _play(tmp_path_factory.mktemp("games"), "--network", "linear")
