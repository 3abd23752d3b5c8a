"""How promptly Kingsnake starts, stops and probes: `python -m bench.latency [SYZYGY_FOLDER]`."""

import random
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

import chess
import chess.syzygy

from bench.players import OWN_COMMAND, Player
from bitboards.convert import encode_move
from engine.loader import load_kernels
from engine.positions import game_of
from eval.weights import read_weights
from search.core import KERNELS, Core
from search.tablebases.library import Library
from search.team import Probing, Team
from search.tuning import make_tuning

Ask = Callable[[str, str], None]  # a command, and the start of its answer

_BLOCKED = "4k3/r7/8/p1p1p1p1/P1P1P1P1/8/R7/4K3 w - - 0 1"


@contextmanager
def _engine() -> Iterator[Ask]:
    command, pipe = Player(OWN_COMMAND, (OWN_COMMAND,)).arguments(), subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True) as process:

        def ask(text: str, answer: str) -> None:
            print(text, file=process.stdin, flush=True)
            next(line for line in process.stdout or () if line.startswith(answer))

        yield ask


def _show(what: str, seconds: Sequence[float]) -> None:
    median, worst = 1000 * statistics.median(seconds), 1000 * max(seconds)
    print(f"{what}: median {median:.1f} ms, worst {worst:.1f} ms, of {len(seconds)}")


def _time_starting() -> None:
    introduced, ready = [], []
    for _ in range(10):
        started = time.perf_counter()
        with _engine() as ask:
            ask("uci", "uciok")
            introduced.append(time.perf_counter() - started)
            ask("isready", "readyok")
            ready.append(time.perf_counter() - started)
    print(f"first launch: uciok {1000 * introduced[0]:.0f} ms, readyok {1000 * ready[0]:.0f} ms")
    _show("launch to uciok", introduced)
    _show("launch to readyok", ready)


def _time_stopping(threads: int) -> None:
    delays = []
    with _engine() as ask:
        ask(
            f"setoption name Threads value {threads}\nsetoption name Hash value 2048\nisready",
            "ready",
        )
        for _ in range(50):
            ask("go infinite", "info")
            time.sleep(random.uniform(0, 0.1))
            started = time.perf_counter()
            ask("stop", "bestmove")
            delays.append(time.perf_counter() - started)
    _show(f"stop to bestmove, 2 GB and {threads} threads", delays)


def _time_scrambling() -> None:
    """What a move costs with an empty clock, while the moves that could be repeated pile up."""
    board, chance, costs = chess.Board(_BLOCKED), random.Random(1), []
    with _engine() as ask:
        ask("isready", "readyok")
        while not board.is_fifty_moves():
            board.push(chance.choice([m for m in board.legal_moves if not board.is_zeroing(m)]))
            position = f"position fen {_BLOCKED} moves {' '.join(map(str, board.move_stack))}"
            costs.append(_seconds(ask, f"{position}\ngo wtime 1 btime 1", "bestmove"))
    _show("a move with an empty clock", costs)


def _endings(count: int) -> Iterator[chess.Board]:
    chance = random.Random(1)
    while count:
        men = map(chess.Piece.from_symbol, ["K", "k", *chance.choices("QRBNPqrbnp", k=2)])
        board = chess.Board(None)
        board.set_piece_map(dict(zip(chance.sample(chess.SQUARES, 4), men, strict=True)))
        if board.is_valid() and not board.is_game_over():
            count -= 1
            yield board


def _seconds(call: Callable[..., object], *arguments: object) -> float:
    started = time.perf_counter()
    call(*arguments)
    return time.perf_counter() - started


def _time_probing(folder: str) -> None:
    """The search pays neither for a call from Python nor again for the move: those are deducted."""
    core: Core = load_kernels(KERNELS, Core)
    team, ours, theirs = Team(core, make_tuning({}), read_weights(), 1), [], []
    team.use_tablebases(Probing(Library(core, folder)))
    with chess.syzygy.open_tablebase(folder) as tablebase:
        for board in _endings(3000):
            team.set_game(*game_of(board))
            team.begin_search(None)
            prober, move = team.leader.prober, next(iter(board.legal_moves))
            prober.positions[0], code = team.leader.stack[0].position, encode_move(board, move)
            board.push(move)
            probe = _seconds(core.outcome_of_move, prober, 0, code)
            ours.append(
                probe - _seconds(core.make_move, prober.positions[1], prober.positions[0], code)
            )
            theirs.append(_seconds(tablebase.probe_wdl, board))
    own, other = 1e6 * statistics.median(ours), 1e6 * statistics.median(theirs)
    print(f"probe: median {own:.1f} us; python-chess {other:.0f} us, {other / own:.0f} times that")


if __name__ == "__main__":
    _time_starting()
    _time_scrambling()
    for count in 1, 4:
        _time_stopping(count)
    for syzygy in sys.argv[1:]:
        _time_probing(syzygy)
