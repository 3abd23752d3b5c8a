"""The engine as users install it, outside the checkout."""

import os
import shutil
import subprocess
import sys
import zipfile

import chess
import chess.engine
import pytest

from compiler.cpu import buildable_levels
from tests.support import PATIENCE, ROOT
from tests.uci_client import Client

pytestmark = [
    pytest.mark.full,
    pytest.mark.skipif(sys.platform == "win32", reason="it uses POSIX paths and permissions"),
]


def run(*command, **options):
    return subprocess.run(command, check=True, timeout=10 * PATIENCE, **options)


def written_times(folder):
    return {path: path.lstat().st_mtime_ns for path in folder.rglob("*")}


@pytest.fixture
def checkout(tmp_path):
    """A repository whose one commit is the working tree."""
    listing = run("git", "ls-files", "-co", "--exclude-standard", cwd=ROOT, capture_output=True)
    for name in filter(lambda name: (ROOT / name).exists(), listing.stdout.decode().splitlines()):
        (tmp_path / "source" / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, tmp_path / "source" / name)
    git = "git", "-C", tmp_path / "source", "-c", "user.name=t", "-c", "user.email=t@example.org"
    for step in ["init", "-q"], ["add", "."], ["commit", "-qm", "All"]:
        run(*git, *step)
    return tmp_path / "source"


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_it_installs_starts_without_compiling_and_plays(checkout, tmp_path, source):
    home, scripts = tmp_path / "home", tmp_path / "venv" / "bin"
    home.mkdir()
    run(sys.executable, "-m", "venv", scripts.parent)
    wanted = [f"git+{checkout.as_uri()}"]
    if source == "wheel":
        run(sys.executable, "-m", "hatchling", "build", "-t", "wheel", cwd=checkout)
        (wheel,) = checkout.glob("dist/*.whl")
        stored = [name for name in zipfile.ZipFile(wheel).namelist() if name.endswith(".kernels")]
        assert len(stored) == len(buildable_levels())
        wanted = [wheel, "chess~=1.11"]  # the release that lichess-bot pins
    run(scripts / "pip", "install", "--quiet", *wanted)
    shutil.rmtree(checkout)
    installed = written_times(scripts.parent)

    newcomer = {"cwd": home, "env": {"HOME": str(home), "PATH": os.defpath}}
    with Client([scripts / "kingsnake"], **newcomer) as client:
        assert client.ask("uci")[-1] == "uciok"
    board = chess.Board()
    with chess.engine.SimpleEngine.popen_uci([scripts / "kingsnake"], **newcomer) as engine:
        while not board.is_game_over(claim_draw=True):
            board.push(engine.play(board, chess.engine.Limit(nodes=2000)).move)
    moves = chess.Board().variation_san(board.move_stack[:20]).encode()
    annotate = scripts / "kingsnake", "annotate", "-", "--nodes", "500", "--html", "../report.html"
    run(*annotate, "--out", "../out.pgn", input=moves, **newcomer)
    assert (tmp_path / "out.pgn").read_text().count("[%eval") == 20
    assert not list(home.iterdir())
    assert written_times(scripts.parent) == installed  # so it might as well be read-only
