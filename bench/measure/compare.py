"""Measures engines' speed and memory. They take turns, so a busy machine slows them all alike."""

import contextlib
import re
import statistics
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import chess
import chess.engine
import psutil

from bench.engines.connection import Connection, EngineFaultError
from bench.engines.info import infos_of
from bench.engines.players import Player
from bench.progress import Progress
from engine.benchmark import POSITIONS
from engine.errors import UserError

KIWIPETE = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1"
_PERFTS = ((chess.STARTING_FEN, 6, 119_060_324), (KIWIPETE, 5, 193_690_690))
_PERFT_REPLY = "Nodes searched"
_PERFT_PATIENCE = 2.0  # an engine that does not know `go perft` starts an endless search instead
_TIMEOUT = 600.0
_BOARDS = [
    chess.Board(fen)
    for fen in POSITIONS
    if not chess.Board(fen, chess960=True).has_chess960_castling_rights()
]

type Figures = dict[str, float | None]

METRICS = {
    "perft_nps": "Perft, nodes/s",
    "search_nps": "Search, nodes/s",
    "time_to_depth_s": "Time to depth, s",
    "start_up_s": "Start-up, s",
    "peak_memory_mb": "Peak memory, MB",
}


@dataclass(frozen=True, kw_only=True)
class Workload:
    rounds: int
    move_time: float  # for each position
    depth: int
    skips_perft: bool


def _knows_perft(player: Player) -> bool:
    with contextlib.closing(Connection(player)) as engine:
        try:
            engine.ask(["position startpos", "go perft 1"], _PERFT_REPLY, _PERFT_PATIENCE)
        except EngineFaultError:
            return False
        return True


def _perft_speed(engine: Connection) -> float:
    seconds = 0.0
    for fen, depth, leaves in _PERFTS:
        commands = [f"position fen {fen}", f"go perft {depth}"]
        taken, reply = engine.ask(commands, _PERFT_REPLY, _TIMEOUT)
        if str(leaves) not in reply.split():
            raise UserError(f"{engine.player.name} miscounts perft {depth} of {fen}: {reply}")
        seconds += taken
    return sum(leaves for _, _, leaves in _PERFTS) / seconds


def _search_speed(engine: Connection, move_time: float) -> float | None:
    """The nodes that the engine last reported, over the time at which that report arrived."""
    nodes, seconds = 0, 0.0
    for board in _BOARDS:
        answer = engine.play(board, chess.engine.Limit(time=move_time), _TIMEOUT, game=object())
        counts = [(info.number("nodes") or 0, -info.seconds) for info in infos_of(answer.output)]
        count, when = max(counts, default=(0, 0.0))
        nodes, seconds = nodes + count, seconds - when
    return nodes / seconds if nodes else None


def _peak_megabytes(process: psutil.Process) -> float:
    """Where the system keeps no high-water mark, this is the present size."""
    with contextlib.suppress(OSError):
        if match := re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text()):
            return int(match[1]) / 1024
    memory = process.memory_info()
    return float(getattr(memory, "peak_wset", memory.rss)) / (1 << 20)


def _measure(player: Player, workload: Workload, with_perft: bool) -> Figures:
    limit = chess.engine.Limit(depth=workload.depth)
    with contextlib.closing(Connection(player)) as engine:
        try:
            speed = _search_speed(engine, workload.move_time)
            seconds = sum(engine.play(b, limit, _TIMEOUT, game=object()).seconds for b in _BOARDS)
            perft = _perft_speed(engine) if with_perft else None
        except EngineFaultError as error:
            raise UserError(f"the engine {player.name} failed: {error}") from error
        process = psutil.Process(engine.pid)
        memory = sum(map(_peak_megabytes, [process, *process.children(recursive=True)]))
    return dict(zip(METRICS, (perft, speed, seconds, engine.start_up_seconds, memory), strict=True))


def compare(players: Sequence[Player], workload: Workload, progress: Progress) -> list[Figures]:
    """Each engine's medians; None where it does not offer what a figure needs."""
    for player in players:  # once unmeasured, to warm the caches and to fail early
        Connection(player).close()
    with_perft = [not workload.skips_perft and _knows_perft(player) for player in players]
    runs: list[list[Figures]] = [[] for _ in players]
    with progress("runs", workload.rounds * len(players)) as report:
        for turn in range(workload.rounds * len(players)):
            index = turn % len(players)
            runs[index].append(_measure(players[index], workload, with_perft[index]))
            report(turn + 1, players[index].name)
    return [{name: _median([run[name] for run in own]) for name in METRICS} for own in runs]


def _median(values: list[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return statistics.median(known) if known else None
