"""The Engine class: give it a board and a limit, and get moves, scores and lines."""

import threading
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

import chess

from bitboards.convert import decode_move
from bitboards.layout import MAX_PLY, MoveList, Perft
from bitboards.records import allocate, first
from engine.loader import load_kernels
from engine.options import OPTIONS, Value, find_option
from engine.positions import game_of
from eval.layout import Features
from eval.network_file import SHIPPED_NETWORK, read_network
from eval.weights import Share, read_weights, shares
from search.core import KERNELS, Core
from search.driver import Request, Search
from search.limits import Control, Limit
from search.results import Line, Result
from search.team import Team
from search.tuning import RANGES, make_tuning

__all__ = ["Control", "Engine", "Limit", "Line", "Result"]


class Engine:
    """A chess engine. Calls from several threads take turns; use a `Control` to stop a search."""

    def __init__(
        self,
        options: Mapping[str, object] | None = None,
        *,
        on_compile: Callable[[], None] = lambda: None,
    ) -> None:
        """`on_compile` is called first if the engine must compile its core, which takes a while."""
        self._core: Core = load_kernels(KERNELS, Core, on_compile)
        self._lock = threading.RLock()
        self._values = {option.name: option.default for option in OPTIONS}
        self._weights = read_weights()
        self._network = read_network(SHIPPED_NETWORK).to_record()
        self._team = Team(self._core, make_tuning({}), self._weights, self._number("Hash"))
        self._team.use_evaluation(self._weights, self._network)
        self.configure(options or {})

    @property
    def options(self) -> dict[str, Value]:
        """The current value of each option."""
        return dict(self._values)

    def configure(self, options: Mapping[str, object]) -> None:
        """Set options by their UCI names. A refused value raises ValueError and has no effect."""
        with self._lock:
            for name, given in options.items():
                option = find_option(name)
                value = option.parse(given)
                if value is None or value != self._values.get(option.name):
                    self._apply(option.name, value)
                    self._values[option.name] = value

    def new_game(self) -> None:
        """Forget earlier searches. With one thread, what follows is then reproducible."""
        with self._lock:
            self._team.clear()

    def search(
        self,
        board: chess.Board,
        limit: Limit,
        *,
        lines: int = 1,
        root_moves: Iterable[chess.Move] = (),
        on_progress: Callable[[Result], None] | None = None,
        control: Control | None = None,
    ) -> Result:
        """Find the best `lines` moves, from among `root_moves` if any of those is legal.

        The board's move stack counts for repetitions. `on_progress` hears of each iteration, in
        another thread. A board without two kings, or otherwise unplayable, raises ValueError.
        """
        if lines < 1:
            raise ValueError(f"lines must be at least 1, not {lines}")
        request = Request(
            limit=limit,
            control=control or Control(),
            on_progress=on_progress,
            root_moves=[board.parse_uci(move.uci()) for move in root_moves if board.is_legal(move)],
            line_count=lines,
            overhead=self._number("Move Overhead") / 1000,
            chess960=board.chess960,
        )
        with self._lock:
            self._team.set_game(*game_of(board))
            return Search(self._team, request).run()

    def evaluate(self, board: chess.Board) -> int:
        """The static evaluation in centipawns, for the side to move."""
        with self._lock:
            self._team.set_game(*game_of(board))
            worker = self._team.leader
            self._core.begin_search(worker)
            return self._core.evaluate(worker.evaluator, worker.stack[0].position, 0)

    def explain(self, board: chess.Board) -> list[Share]:
        """What each group of features adds to White's linear evaluation."""
        with self._lock:
            self._team.set_game(*game_of(board))
            features = Features()
            self._core.find_features(features, self._team.leader.stack[0].position)
            return shares(self._weights, features)

    def perft(self, board: chess.Board, depth: int) -> dict[chess.Move, int]:
        """For each legal move, the number of lines of `depth` moves that start with it."""
        if not 1 <= depth <= MAX_PLY:
            raise ValueError(f"the perft depth must be from 1 to {MAX_PLY}, not {depth}")
        with self._lock:
            self._team.set_game(*game_of(board))
            root, moves, perft = self._team.leader.stack[0].position, MoveList(), allocate(Perft)
            counts = {}
            for move in first(moves.moves, self._core.list_legal_moves(moves, root)):
                self._core.make_move(perft.positions[1], root, move)
                counts[decode_move(move, board.chess960)] = self._core.count_leaves(
                    perft, 1, depth - 1
                )
            return counts

    def _number(self, name: str) -> int:
        return int(self._values[name] or 0)

    def _apply(self, name: str, value: Value) -> None:
        values = {**self._values, name: value}
        try:
            match name, value:
                case "Hash", int(megabytes):
                    self._team.resize_table(megabytes)
                case "Threads", int(threads):
                    self._team.resize(threads)
                case "Clear Hash", _:
                    self._team.clear()
                case "EvalFile" | "Use NNUE", _:
                    if name == "EvalFile":
                        path = Path(str(values["EvalFile"] or SHIPPED_NETWORK))
                        self._network = read_network(path).to_record()
                    network = self._network if values["Use NNUE"] else None
                    self._team.use_evaluation(self._weights, network)
                case _ if name in RANGES:
                    changes = {key: int(values[key] or 0) for key in RANGES if key in values}
                    self._team.use_tuning(make_tuning(changes))
        except (OSError, MemoryError) as error:
            raise ValueError(f"there is not enough memory for {name} {value}") from error
