import json
import re
import shutil
import time

import chess
import chess.pgn
import pytest
from xopen import xopen

from compiler.cpu import LEVELS, supported_levels
from engine.benchmark import EXPECTED_NODES
from kingsnake.cli.app import app
from tests.support import PATIENCE, assert_refused
from tests.uci_client import Client, best_move, errors

GAME = '[White "Чигорин, Михаил"]\n\n1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qxf7# 1-0\n'


def engine_of(bundle, **options):
    """Wine 8 cannot give Python a file for its errors, so they join the output."""
    joined = ["sh", "-c", 'exec "$@" 2>&1', "-"] if bundle.command[0] == "wine" else []
    return Client([*joined, *bundle.command], env=bundle.environment, **options)


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)


def test_it_is_small_and_has_every_cpu_level_and_its_licences(bundle):
    assert bundle.archive.stat().st_size < 100_000_000
    assert len(list(bundle.folder.rglob("*.kernels"))) == len(LEVELS)
    licensed = {path.name.rpartition("-")[0] for path in (bundle.folder / "licences").iterdir()}
    assert {"python", "pyinstaller", "llvmlite", "chess", "numpy", "openssl", "libffi"} <= licensed
    assert "numba" not in licensed
    assert all((bundle.folder / name).is_file() for name in ("LICENSE", "source.tar.gz"))


@pytest.mark.parametrize("level", [level.name for level in supported_levels()])
def test_the_bench_count_is_that_of_every_other_build(bundle, monkeypatch, level):
    monkeypatch.setitem(bundle.environment, "KINGSNAKE_CPU", level)
    assert json.loads(bundle.output("bench", "--json"))["nodes"] == EXPECTED_NODES


def test_it_speaks_uci_without_compiling_and_has_stack_for_the_deepest_search(bundle):
    board = chess.Board("8/8/k7/p1p1p1p1/P1P1P1P1/8/8/K7 w - - 0 1")
    with engine_of(bundle) as client:
        assert client.ask("uci")[-1] == "uciok"
        lines = client.go(f"position fen {board.fen()}", "go nodes 300000")
    assert best_move(lines) in board.legal_moves
    assert not errors(lines)


def test_it_carries_the_policy_and_runs_mcts_and_the_mate_solver(bundle):
    with engine_of(bundle) as client:
        lines = client.go("setoption name Search value MCTS", "go nodes 20000")
        lines += client.go("position fen kbK5/pp6/1P6/8/8/8/8/R7 w", "go mate 2")
    assert (best_move(lines).uci(), errors(lines)) == ("a1a6", [])


@pytest.mark.parametrize("bundle", ["linux"], indirect=True)
def test_it_is_ready_within_half_a_second(bundle):
    """The best of many starts, since the machine may be busy."""

    def seconds():
        started = time.perf_counter()
        with engine_of(bundle) as client:
            client.ask("uci")
            return time.perf_counter() - started

    assert any(seconds() < 0.5 for _ in range(100))


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_tablebases_are_found_in_folders_with_accents(bundle, data, tmp_path, encoding):
    for folder, suffix in ("finales à 3", "rtbw"), ("größer", "rtbz"):
        (tmp_path / folder).mkdir()
        shutil.copy(data / "syzygy" / f"KQvK.{suffix}", tmp_path / folder)
    folders = "finales à 3;größer" if bundle.system == "windows" else "finales à 3:größer"
    with engine_of(bundle, cwd=tmp_path) as client:
        lines = client.ask(f"setoption name SyzygyPath value {folders}\r\n".encode(encoding))
    assert "found 1 WDL and 1 DTZ" in lines[-1]


def test_a_killed_engine_leaves_no_process(bundle):
    client = engine_of(bundle)
    client.send("setoption name Threads value 2", "go infinite")
    client.until("info depth 5")
    assert len(bundle.processes()) == 1
    client.process.kill()  # with its pipes still open
    wait_until(lambda: not bundle.processes())
    client.kill()


def test_a_match_with_pondering_and_two_threads_has_no_fault(bundle):
    players = "kingsnake", "kingsnake", "-o", "Threads=2", "-o", "Move Overhead=300", "--ponder"
    limits = "--games", 2, "--tc", "5+0.4", "--max-moves", 12
    results = json.loads(bundle.output("match", *players, *limits, "--json"))
    assert results["total"]["games"] == 2
    assert not any(count for faults in results["audit"].values() for count in faults.values())


def test_a_match_with_64_workers_starts_and_when_killed_leaves_no_process(bundle):
    arguments = "--concurrency", 64, "--games", 2, "--movetime", 1
    with bundle.start("match", "kingsnake", "kingsnake", *arguments) as match:
        wait_until(lambda: len(bundle.processes()) >= 5 or match.poll() is not None)
        assert match.poll() is None, match.stderr.read()
        match.kill()
        wait_until(lambda: not bundle.processes())


@pytest.mark.parametrize("bundle", ["linux"], indirect=True)
def test_other_engines_do_not_inherit_its_libraries(bundle, tmp_path):
    other = tmp_path / "other"
    other.write_text('#!/bin/sh\necho "[$LD_LIBRARY_PATH]" > seen\n')
    other.chmod(0o755)
    assert_refused(bundle.run("match", other, other, cwd=tmp_path), "did not start")
    assert (tmp_path / "seen").read_text() == "[]\n"


def test_a_position_is_analysed(bundle):
    assert "Ra8#" in bundle.output("analyse", "6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1", "--depth", 5)


@pytest.mark.parametrize("suffix", ["", ".gz", ".bz2", ".xz", ".zst"])
def test_a_game_is_annotated_over_an_earlier_result(bundle, tmp_path, suffix):
    with xopen(tmp_path / f"première.pgn{suffix}", "wb") as file:
        file.write(GAME.replace("\n", "\r\n").encode("cp1251"))
    (tmp_path / "notée.pgn").write_text(GAME, "utf-8")
    outputs = "--out", "notée.pgn", "--html", "report.html"
    bundle.output("annotate", f"première.pgn{suffix}", "--nodes", 3000, *outputs, cwd=tmp_path)
    with (tmp_path / "notée.pgn").open(encoding="utf-8") as file:
        game = chess.pgn.read_game(file)
    assert game.headers["White"] == "Чигорин, Михаил"
    assert chess.pgn.NAG_BLUNDER in [*game.mainline()][5].nags
    assert "<script" in (tmp_path / "report.html").read_text("utf-8")


def test_players_are_rated(bundle, tmp_path):
    game = '[White "Ann"]\n[Black "Bo"]\n[Result "{0}"]\n\n1. e4 {0}\n\n'
    (tmp_path / "games.pgn").write_text("".join(map(game.format, ["1-0", "1-0", "1-0", "0-1"])))
    table = bundle.output("ratings", "games.pgn", "--anchor", "Bo=2000", cwd=tmp_path)
    assert re.search(r"Ann +2191", table)  # 400 log 3


def test_every_subcommand_loads(bundle):
    listed = bundle.output("--help")
    commands = [app.get_command(None, name) for name in app.list_commands(None)]
    assert all(command.name in listed for command in commands if not command.hidden)


@pytest.mark.parametrize(
    "command", ["generation lineage", "versus", "match kingsnake kingsnake --scheduler nowhere"]
)
def test_what_it_cannot_do_says_how_to_get_the_full_install(bundle, tmp_path, command):
    assert_refused(bundle.run(*command.split(), cwd=tmp_path), "pip install source.tar.gz")
