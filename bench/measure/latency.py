"""How promptly Kingsnake starts, stops and probes."""

import os
import random
import statistics
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import IO, cast

import chess
import chess.syzygy

from bench.engines.players import OWN_COMMAND, Player
from bitboards.convert import encode_move
from engine.positions import game_of
from search.alphabeta.pool import Probing, ThreadPool
from search.core import load_core
from search.syzygy.library import Library
from search.tuning import make_tuning

type Ask = Callable[[str, str], None]  # a command, and the start of its answer
type Timing = tuple[str, list[float]]  # what was timed, and the seconds that it took each time

_BLOCKED = "4k3/r7/8/p1p1p1p1/P1P1P1P1/8/R7/4K3 w - - 0 1"


@contextmanager
def _engine() -> Iterator[Ask]:
    command, pipe = Player(OWN_COMMAND, (OWN_COMMAND,)).arguments(), subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True) as process:

        def ask(text: str, answer: str) -> None:
            os.write(cast(IO[str], process.stdin).fileno(), f"{text}\n".encode())
            next(line for line in process.stdout or () if line.startswith(answer))

        yield ask


def _time_starting() -> Iterator[Timing]:
    introduced, ready = [], []
    for _ in range(10):
        started = time.perf_counter()
        with _engine() as ask:
            ask("uci", "uciok")
            introduced.append(time.perf_counter() - started)
            ask("isready", "readyok")
            ready.append(time.perf_counter() - started)
    yield "first launch to uciok", introduced[:1]
    yield "first launch to readyok", ready[:1]
    yield "launch to uciok", introduced
    yield "launch to readyok", ready


def _time_stopping(threads: int) -> Timing:
    delays = []
    with _engine() as ask:
        options = f"setoption name Threads value {threads}\nsetoption name Hash value 2048"
        ask(f"{options}\nisready", "readyok")
        for _ in range(50):
            ask("go infinite", "info")
            time.sleep(random.uniform(0, 0.1))
            delays.append(_seconds(ask, "stop", "bestmove"))
    return f"stop to bestmove, 2 GB and {threads} threads", delays


def _time_scrambling() -> Timing:
    """What a move costs with an empty clock, while the moves that could be repeated pile up."""
    board, chance, costs = chess.Board(_BLOCKED), random.Random(1), []
    with _engine() as ask:
        ask("isready", "readyok")
        while not board.is_fifty_moves():
            board.push(chance.choice([m for m in board.legal_moves if not board.is_zeroing(m)]))
            position = f"position fen {_BLOCKED} moves {' '.join(map(str, board.move_stack))}"
            costs.append(_seconds(ask, f"{position}\ngo wtime 1 btime 1", "bestmove"))
    return "a move with an empty clock", costs


def time_responses() -> Iterator[Timing]:
    yield from _time_starting()
    yield _time_scrambling()
    yield from map(_time_stopping, (1, 4))


def _endings(count: int) -> Iterator[chess.Board]:
    chance = random.Random(1)
    while count:
        pieces = map(chess.Piece.from_symbol, ["K", "k", *chance.choices("QRBNPqrbnp", k=2)])
        board = chess.Board(None)
        board.set_piece_map(dict(zip(chance.sample(chess.SQUARES, 4), pieces, strict=True)))
        if board.is_valid() and not board.is_game_over():
            count -= 1
            yield board


def _seconds(call: Callable[..., object], *arguments: object) -> float:
    started = time.perf_counter()
    call(*arguments)
    return time.perf_counter() - started


def time_probing(folder: str) -> tuple[float, float]:
    """Our median and python-chess's. The call from Python and the move itself are deducted."""
    core = load_core()
    pool, ours, theirs = ThreadPool(core, make_tuning({}), 1), [], []
    pool.use_tablebases(Probing(Library(core, folder)))
    with chess.syzygy.open_tablebase(folder) as tablebase:
        for board in _endings(3000):
            pool.set_game(*game_of(board))
            pool.begin_search()
            prober, move = pool.leader.prober, next(iter(board.legal_moves))
            prober.positions[0], code = pool.leader.stack[0].position, encode_move(board, move)
            board.push(move)
            probe = _seconds(core.outcome_of_move, prober, 0, code)
            making = _seconds(core.make_move, prober.positions[1], prober.positions[0], code)
            ours.append(probe - making)
            theirs.append(_seconds(tablebase.probe_wdl, board))
    return statistics.median(ours), statistics.median(theirs)
