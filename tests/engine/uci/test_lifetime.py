"""How the process starts, plays whole games and ends."""

import signal
import statistics
import subprocess
import sys
import time

import chess
import chess.engine
import psutil
import pytest

from bench.engines.info import Info
from bench.engines.legality import find_illegal_pv
from engine.benchmark import EXPECTED_NODES
from tests.support import KINGSNAKE, PATIENCE, ROOT, kingsnake, random_game
from tests.uci_client import Client, best_move, errors, field

pytestmark = pytest.mark.usefixtures("_stored_core")
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="it uses POSIX signals or limits")


def run_with(preparation):
    """The engine, after some Python of the test's own."""
    code = f"import sys; sys.path[:0] = [{str(ROOT)!r}]\n{preparation}\n"
    return Client([sys.executable, "-c", f"{code}import uci_main; sys.exit(uci_main.main([]))"])


def test_the_bench_count_has_not_changed_unannounced():
    nodes, *units = kingsnake("bench").stdout.splitlines()[-1].split()
    assert (int(nodes), units[0], units[2]) == (EXPECTED_NODES, "nodes", "nps")


@pytest.mark.parametrize("seed", [0, 1], ids=["chess", "double chess960"])
def test_two_processes_play_a_whole_game(seed):
    board, start = random_game(seed, 2), chess.engine.SimpleEngine.popen_uci
    with start(KINGSNAKE, timeout=PATIENCE) as white, start(KINGSNAKE, timeout=PATIENCE) as black:
        black.configure({"Use NNUE": False})
        while not board.is_game_over(claim_draw=True):
            player, nodes = (white, 30_000) if board.turn else (black, 300)
            board.push(player.play(board, chess.engine.Limit(nodes=nodes)).move)
    assert (board.is_checkmate(), board.result()) == (True, "1-0")


def test_a_game_under_the_stock_options_of_lichess_bot():
    stock = {"Move Overhead": 100, "Threads": 4, "Hash": 512, "UCI_ShowWDL": True}
    limit = chess.engine.Limit(white_clock=0.8, black_clock=0.8, white_inc=0.1, black_inc=0.1)
    board = chess.Board()
    with chess.engine.SimpleEngine.popen_uci(KINGSNAKE, timeout=PATIENCE) as engine:
        engine.configure({**stock, "SyzygyPath": "./syzygy/"})
        while board.ply() < 30 and not board.is_game_over():
            played = engine.play(board, limit, ponder=True, info=chess.engine.INFO_ALL)
            assert played.info["wdl"].relative.total() == 1000
            board.push(played.move)
            is_hit = played.ponder and board.ply() % 4 == 1
            if reply := played.ponder if is_hit else next(iter(board.legal_moves), None):
                board.push(reply)


def test_uci_is_answered_before_anything_heavy_is_imported_and_numba_never_is():
    spy = (
        "def spy(event, details):\n"
        "    if event == 'import' and details[0] in ('chess', 'llvmlite', 'numpy', 'numba'):\n"
        "        print('importing', details[0], flush=True)\n"
        "sys.addaudithook(spy)"
    )
    with run_with(spy) as client:
        lines = client.go("uci", "go depth 2")
    imports = [line for line in lines[lines.index("uciok") :] if line.startswith("importing")]
    assert sorted(set(imports)) == ["importing chess", "importing llvmlite"]
    assert lines[0].startswith("id name")


def test_a_piped_script_finishes_its_bounded_search_and_ends_an_endless_one():
    script = "go depth 11\ngo infinite\ngo ponder wtime 1\n"
    done = kingsnake(input=script)
    lines = done.stdout.splitlines()
    answers = [index for index, line in enumerate(lines) if line.startswith("bestmove")]
    assert (len(answers), done.returncode, done.stderr) == (3, 0, "")
    assert field(lines[answers[0] - 1], "depth") == "11"


@posix_only
@pytest.mark.parametrize("work", ["isready", "go infinite", "go perft 12"])
def test_ctrl_c_ends_it_cleanly(work):
    client = Client()
    client.ask("uci")
    client.send(work)
    client.heard_within(0.2)
    client.process.send_signal(signal.SIGINT)
    client.finish()


def test_a_closed_pipe_ends_it_cleanly():
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(KINGSNAKE, **pipes, bufsize=0) as process:
        process.stdin.write(b"go infinite\n")
        process.stdout.readline()
        process.stdout.close()
        assert (process.wait(PATIENCE), process.stderr.read()) == (0, b"")


def test_an_exception_during_a_search_still_yields_a_legal_move():
    fault = "import search.driver as d; d.Search._has_seen_enough = lambda *given: 1 / 0"
    with run_with(fault) as client:
        lines = client.go("go depth 5")
    assert best_move(lines) in chess.Board().legal_moves
    assert "ZeroDivisionError" in errors(lines)[0]


def test_more_threads_than_the_machine_allows_are_refused():
    ration = (
        "import threading; start = threading.Thread.start\n"
        "def rationed(thread):\n"
        '    if threading.active_count() > 8: raise RuntimeError("can\'t start new thread")\n'
        "    start(thread)\n"
        "threading.Thread.start = rationed"
    )
    with run_with(ration) as client:
        assert "20 threads" in errors(client.ask("setoption name Threads value 20"))[0]
        lines = client.go("go depth 6")
    assert not errors(lines)
    assert find_illegal_pv(chess.Board(), [Info(0, line) for line in lines]) is None


def test_quit_does_not_wait_for_a_perft_that_would_take_days():
    with Client() as client:
        assert client.ask("go perft 1")[-1] == "Nodes searched: 20"
        client.send("go perft 12")


def test_a_failure_to_report_still_yields_one_of_the_moves_asked_for():
    fault = "import engine.uci.formatting as f; f.info_lines = None"
    with run_with(fault) as client:
        assert best_move(client.go("go wtime 1 searchmoves a2a3")).uci() == "a2a3"


@pytest.mark.full
def test_it_starts_and_stops_long_before_a_client_would_give_up():
    """`bench.measure.latency` has the real figures. These bounds catch only a change of kind."""
    started, delays = time.perf_counter(), []
    with Client() as client:
        client.ask("uci")
        assert time.perf_counter() - started < 5
        client.ask("setoption name Threads value 4", "setoption name Hash value 512")
        for _ in range(15):
            client.send("go infinite")
            client.until("info depth 9")
            started = time.perf_counter()
            client.go("stop")
            delays.append(time.perf_counter() - started)
    assert statistics.median(delays) < 0.2


@pytest.mark.full
def test_memory_stays_flat_over_many_games():
    sizes = []
    with Client() as client:
        for seed in range(0, 300, 2):
            moves = [move.uci() for move in random_game(seed).move_stack]
            client.ask("ucinewgame")
            for ply in range(0, len(moves), 4):
                client.go(f"position startpos moves {' '.join(moves[:ply])}", "go nodes 500")
            sizes.append(psutil.Process(client.process.pid).memory_info().rss >> 20)
    assert sizes[-1] - sizes[30] < 5
