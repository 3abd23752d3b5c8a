"""What was written for release 0.1.0, or by it, still works. `make_files.py` made the files."""

import json
import subprocess
import sys
import tarfile
from dataclasses import replace
from pathlib import Path

import chess.pgn
import numpy as np
import pytest

from bench.match.clock import Pace
from bench.match.openings import MadeUpOpenings
from engine import Engine
from eval.linear.weights import read_weights
from eval.nnue.network_file import read_network
from eval.outcomes import read_outcomes
from kingsnake.training.lineage.contests import Contestant, make_match
from kingsnake.training.shards import read_shard
from tests.released.make_files import COMMANDS, FOLDER
from tests.support import PATIENCE, ROOT, assert_refused, kingsnake

HERE = Path(__file__).parent
pytestmark = pytest.mark.usefixtures("_stored_core")


@pytest.fixture(autouse=True)
def _stored_files(tmp_path, monkeypatch):
    with tarfile.open(HERE / "0.1.0.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    monkeypatch.chdir(tmp_path)


def run(name, suffix=""):
    done = kingsnake(*(COMMANDS[name] + suffix).split(), "--json")
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def games_in(path):
    with Path(path).open() as file:
        return list(iter(lambda: chess.pgn.read_game(file), None))


def test_its_program_runs():
    command = [sys.executable, HERE / "program.py", sys.executable, ROOT / "uci_main.py"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=4 * PATIENCE)
    assert (done.returncode, done.stdout) == (0, "all is as it was\n"), done.stderr


def test_its_finished_files_open():
    engine = Engine({"EvalFile": "founder.nnue"})
    assert engine.evaluate(chess.Board("4k3/8/8/8/8/8/4P3/R3K3 w - - 0 1")) == 10
    assert read_weights(Path("weights.json")).endgame[0] == 146
    assert round(read_outcomes(Path("chances.json")).scale(16).even_chance) == 64


def test_its_self_play_goes_on_with_its_identity_and_settings():
    before = {path: path.read_bytes() for path in Path("games").iterdir()}
    assert run("selfplay") == {"positions": 693, "positions_per_second": 0, "run": "34ba65eb3b97"}
    assert 1000 <= run("selfplay", " --positions 1000")["positions"] < 1300
    settings = read_shard(Path("games/34ba65eb3b97-000002.shard")).label.settings
    assert (settings["played_out_percent"], settings["ending_percent"]) == (15, 0)
    assert 1400 <= run("selfplay", " --positions 1400")["positions"] < 1700
    assert all(path.read_bytes() == content for path, content in before.items())


def test_its_checkpoint_ends_in_the_same_weights():
    assert_refused(kingsnake(*f"{COMMANDS['linear']}.half --spread 200".split()), "spread 400")
    summary, finished = run("linear", ".half"), json.loads(Path("weights.json.json").read_text())
    assert summary.keys() >= finished.keys()
    assert summary["losses"][-1]["training"] == pytest.approx(
        finished["losses"][-1]["training"], 1e-4
    )
    assert Path("weights.json.half").read_text() == Path("weights.json").read_text()


def test_its_network_checkpoint_knows_the_network_that_it_started_from():
    out = "--out", "lineage/generation-002/candidate.nnue"
    assert_refused(
        kingsnake("train", "lineage", "--from", "finished.nnue", *out), "starting_values"
    )
    done = kingsnake("train", "lineage", "--from", "lineage/best.nnue", *out)
    assert (done.returncode, "resuming" in done.stderr) == (0, True)


@pytest.mark.full
def test_its_lineage_ends_in_the_same_network():
    first = json.loads(Path("lineage/generation-001/generation.json").read_text())
    records = run("lineage")
    assert (records[0], records[1].keys() >= first.keys()) == (first, True)
    assert records[1]["self_play"].items() >= {**first["self_play"], "seed": 3}.items()
    assert len(list(Path("lineage/generation-002/games").iterdir())) == 1
    ours, theirs = (
        np.frombuffer(read_network(Path(name)).encode()[16:], "<i2").astype(int)
        for name in ("lineage/generation-002/candidate.nnue", "finished.nnue")
    )
    assert (abs(ours - theirs).max() <= 1, np.mean(ours != theirs) < 1e-3) == (True, True)

    done = kingsnake("generation", "lineage", "--count", 3, "--json")
    assert json.loads(done.stdout)[2]["self_play"]["ending_percent"] == 0
    report = json.loads(Path("lineage/generation-003/candidate.nnue.json").read_text())
    assert (report["spread"], report["epochs"], report["shards"]) == (400, 2, 3)
    status = json.loads(kingsnake("lineage", "lineage", "--json").stdout)
    assert [generation["positions"] for generation in status["generations"][:2]] == [341, 667]


@pytest.mark.skipif(sys.platform == "win32", reason="the stored match names a POSIX path")
def test_its_lineage_finishes_its_match(tmp_path):
    def identity(folder):
        paths = "generation-001/candidate.nnue", "best.nnue"
        here = [Contestant.of(Path("lineage-in-match") / path) for path in paths]
        there = [replace(c, path=folder / path) for c, path in zip(here, paths, strict=True)]
        return make_match(there, [Pace(nodes=100)] * 2, 4, 1).identity

    pgn = Path("lineage-in-match/generation-001/match.pgn")
    assert pgn.read_text().count(identity(FOLDER / "lineage")) == 3
    moved = pgn.read_text().replace(identity(FOLDER / "lineage"), identity(tmp_path / pgn.parts[0]))
    pgn.write_text(moved)
    flags = "--positions", 300, "--games", 4, "--match-nodes", 100  # the founder is the stored one
    (record,) = json.loads(kingsnake("generation", pgn.parts[0], *flags, "--json").stdout)
    assert (record["match"]["games"], len(games_in(pgn))) == (4, 4)
    assert pgn.read_text().startswith(moved)


def test_its_match_finishes_the_pair_that_it_began():
    before = Path("match.pgn").read_text()
    assert run("match")["total"]["games"] == 4
    assert Path("match.pgn").read_text().startswith(before)
    openings = [[*game.mainline_moves()][:8] for game in games_in("match.pgn")]
    assert openings[1] != openings[2] == openings[3]
    assert len(openings) == 4
    other_engine = MadeUpOpenings(99, chess960=False)
    stored = other_engine.for_pair(2, str(games_in("match.pgn")[2]))
    assert stored.board().move_stack == openings[2]
