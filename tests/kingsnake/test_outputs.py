"""No command writes over what it reads, over a file of another kind, or beside another run."""

import shutil
import subprocess
import time

import pytest

from eval.nnue.network_file import SHIPPED_NETWORK
from tests.support import KINGSNAKE, PATIENCE, assert_refused, kingsnake

MATCH = "match kingsnake kingsnake --nodes 50"


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def folder(games, tmp_path):
    (tmp_path / "games").mkdir()
    shutil.copy(next(games.glob("*.shard")), tmp_path / "games" / "x.shard")
    shutil.copy(SHIPPED_NETWORK, tmp_path / "old.nnue")
    (tmp_path / "link").symlink_to("old.nnue")
    (tmp_path / "mine.pgn").write_text("1. e4 e5 *\n")
    (tmp_path / "notes.json").write_text('{"to do": []}')
    return tmp_path


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("train games --out games/x.shard", "is an input"),
        ("train games --from old.nnue --out link", "is an input"),
        ("train games --out mine.pgn", "is not a network"),
        ("train games --out notes", "notes.json exists and is not a training report"),
        ("train games --linear --out old.nnue", "is not linear weights"),
        ("calibrate games --out games/x.shard", "is an input"),
        ("calibrate games --out notes.json", "is not winning chances"),
        ("annotate mine.pgn --out old.nnue", "is not a PGN file"),
        ("annotate mine.pgn --html games/x.shard", "is not a web page"),
        (f"{MATCH} --pgn games/x.shard", "is not a PGN file"),
    ],
)
def test_a_file_of_another_kind_or_an_input_stays_as_it_is(folder, command, cause):
    before = contents(folder)
    assert_refused(kingsnake(*command.split(), cwd=folder), cause)
    assert contents(folder) == before


@pytest.mark.parametrize(
    ("command", "sign_of_work"),
    [
        ("selfplay --positions 1e9 --shard-positions 99 --workers 1 --out new", "new/*.shard"),
        ("generation new --workers 1", "new/lineage.json"),
        ("train games --epochs 1e6 --width 64 --threads 1 --out new", "new.checkpoint"),
        (f"{MATCH} --games 1e6 --pgn new", "new"),
    ],
)
def test_a_second_run_is_refused_until_the_first_is_gone(folder, command, sign_of_work):
    def start():
        arguments = [*KINGSNAKE, *command.split()]
        return subprocess.Popen(arguments, cwd=folder, stderr=subprocess.PIPE, text=True)

    with start() as first:
        try:
            deadline = time.monotonic() + PATIENCE
            while not list(folder.glob(sign_of_work)):
                assert time.monotonic() < deadline
                time.sleep(0.02)
            assert_refused(kingsnake(*command.split(), cwd=folder), "new is in use by another run")
            if command.startswith("generation"):
                intruder = kingsnake("train", "games", "--out", "new/best.nnue", cwd=folder)
                assert_refused(intruder, "new is in use by another run")
        finally:
            first.kill()
    with start() as third:
        first_line = third.stderr.readline()
        third.kill()
    assert first_line.startswith(("resuming", "generation 1", "0/"))
