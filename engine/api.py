"""The Engine class: give it a board and a limit, and get moves, scores and lines."""

import random
import warnings
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Self

import chess

from bitboards.convert import decode_move
from bitboards.layout import MAX_PLY
from compiler.loader import COMPILING
from compiler.records import size_of
from engine.book import book_move, why_unusable
from engine.lock import EngineLock
from engine.options import OPTIONS, Value, find_option
from engine.perft import count_by_move
from engine.positions import GameFollower
from engine.resources import require_memory, require_threads
from engine.skill import handicap_for, level_for, opponent_in
from eval.layout import Features
from eval.linear.weights import Share, shares
from eval.nnue.network_file import SHIPPED_NETWORK, read_network
from eval.outcomes import LINEAR_OUTCOMES, NETWORK_OUTCOMES, Scale, read_outcomes
from eval.policy.policy_file import SHIPPED_POLICY, read_policy
from search.alphabeta.layout import Worker
from search.alphabeta.pool import Probing, ThreadPool
from search.core import load_core
from search.driver import Search
from search.handicap import Handicap
from search.limits import Control, Limit, limit_for
from search.mcts.pool import TreePool
from search.results import Line, Result, shown_score
from search.searcher import Request
from search.syzygy.library import Library
from search.syzygy.ranking import Probe, probe_root
from search.tuning import RANGES, make_tuning

if TYPE_CHECKING:
    import chess.engine

__all__ = ["Control", "Engine", "Limit", "Line", "Result"]


class Engine:
    """A chess engine. Calls from several threads take turns; use a `Control` to stop a search."""

    def __init__(
        self,
        options: Mapping[str, object] | None = None,
        *,
        on_compile: Callable[[], None] = lambda: None,
        on_notice: Callable[[str], None] = warnings.warn,
    ) -> None:
        """`on_compile` is called first if the engine must compile its core, which takes a while.

        `on_notice` hears of each book, tablebase or stored code that has to be done without.
        """
        self._core = load_core(lambda why: on_compile() if why == COMPILING else on_notice(why))
        self._lock, self._on_notice = EngineLock(), on_notice
        self._values = {option.name: option.default for option in OPTIONS}
        self._network = read_network(SHIPPED_NETWORK).to_record()
        self._outcomes = read_outcomes(LINEAR_OUTCOMES), read_outcomes(NETWORK_OUTCOMES)
        self._library: Library | None = None
        self._follower, self._game_seed = GameFollower(), random.getrandbits(62)
        self._pool = ThreadPool(self._core, make_tuning({}), self._number("Hash"))
        self._pool.use_evaluation(self._network)
        self.configure(options or {})

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *details: object) -> None:
        self.close()

    def close(self) -> None:
        """Free the memory now, as dropping the engine also does. It cannot be used afterwards."""
        if not self._lock.is_closed:
            with self._lock:
                self._lock.is_closed, self._library = True, None
                del self._pool, self._network

    @property
    def options(self) -> dict[str, Value]:
        """The current value of each option."""
        return dict(self._values)

    @property
    def tablebases(self) -> str | None:
        """A sentence on what `SyzygyPath` holds, if it is set."""
        return str(self._library) if self._library else None

    def configure(self, options: Mapping[str, object]) -> None:
        """Set options by their UCI names, in order. A refused value ends that with ValueError."""
        with self._lock:
            for name, given in options.items():
                option = find_option(name)
                value = option.parse(given)
                is_path = isinstance(value, str) and value and not option.choices
                # A button acts each time, and a file may have changed.
                if value is None or is_path or value != self._values.get(option.name):
                    self._apply(option.name, value)
                    self._values[option.name] = value

    def new_game(self) -> None:
        """Forget earlier searches. With one thread at full strength, results then repeat."""
        with self._lock:
            self._game_seed = random.getrandbits(62)
            self._pool.clear()

    def search(
        self,
        board: chess.Board,
        limit: "Limit | chess.engine.Limit",  # noqa: UP037 (`inspect` would evaluate it)
        *,
        lines: int | None = None,
        root_moves: Iterable[chess.Move] = (),
        is_analysis: bool = False,
        all_keys: bool = False,
        on_progress: Callable[[Result], None] | None = None,
        on_root_move: Callable[[int, chess.Move, int], None] | None = None,
        control: Control | None = None,
    ) -> Result:
        """Find the best `lines` moves (`MultiPV`), from among `root_moves` if any is legal.

        The board's move stack counts for repetitions. `on_progress` hears of each iteration, in
        another thread, unless the move is due within milliseconds; `on_root_move`, in a long
        search, of the depth, the move and its number.
        With `all_keys`, a search for a mate goes on until it has tried every first move.
        A board without two kings, or otherwise unplayable, raises ValueError.
        """
        if lines is not None and lines < 1:
            raise ValueError(f"lines must be at least 1, not {lines}")
        with self._lock:
            self._set_game(board)
            limit = limit_for(board.turn, limit)
            request = Request(
                limit=limit,
                control=control or Control(),
                on_progress=self._lock.excluding(on_progress),
                on_root_move=self._lock.excluding(on_root_move),
                root_moves=[board.parse_uci(m.uci()) for m in root_moves if board.is_legal(m)],
                line_count=lines or self._number("MultiPV"),
                wants_all_keys=all_keys,
                overhead=self._number("Move Overhead") / 1000,
                may_ponder=bool(self._values["Ponder"]),
                chess960=board.chess960,
                scale=self._scale_for(board),
                handicap=self._handicap(board) if limit.mate is None else None,
            )
            is_playing = not (is_analysis or self._is_analysis(request))
            is_practical = self._values["Practical Play"] and self._values["Search"] == "AlphaBeta"
            if is_playing and is_practical and not request.handicap:
                request = replace(request, opponent=opponent_in(str(self._values["UCI_Opponent"])))
            played = self._consult_book(board, request) if is_playing else None
            return played or Search(self._pool, request).run()

    def evaluate(self, board: chess.Board) -> int:
        """The static evaluation for the side to move, in the evaluation's own centipawns."""
        with self._lock:
            self._set_game(board)
            worker = self._pool.leader
            self._core.begin_search(worker)
            return self._core.evaluate(worker.evaluator, worker.stack[0].position, 0)

    def explain(self, board: chess.Board) -> list[Share]:
        """What each group of features adds to White's linear evaluation."""
        with self._lock:
            self._set_game(board)
            features = Features()
            self._core.find_features(features, self._pool.leader.stack[0].position)
            return shares(self._pool.weights, features)

    def policy(self, board: chess.Board) -> dict[chess.Move, float]:
        """How likely each legal move is to be played, before any search. The likeliest is first."""
        with self._lock:
            self._set_game(board)
            chances = self._pool.chances(self._pool.leader.stack[0].position)
            order = sorted(chances, key=lambda move: -chances[move])
            return {decode_move(move, board.chess960): chances[move] for move in order}

    def probe(self, board: chess.Board) -> Probe | None:
        """What the tablebases say of the board, if they hold it."""
        with self._lock:
            self._set_game(board)
            return probe_root(self._pool.begin_search())

    def perft(
        self, board: chess.Board, depth: int, *, control: Control | None = None
    ) -> dict[chess.Move, int]:
        """For each legal move, the number of lines of `depth` moves that start with it.

        If `control` stops it, only the moves that were fully counted are there.
        """
        if not 1 <= depth <= MAX_PLY:
            raise ValueError(f"the perft depth must be from 1 to {MAX_PLY}, not {depth}")
        with self._lock:
            self._set_game(board)
            root = self._pool.leader.stack[0].position
            counts = count_by_move(self._core, root, depth, control or Control())
            return {decode_move(move, board.chess960): leaves for move, leaves in counts}

    def _set_game(self, board: chess.Board) -> None:
        if not isinstance(board, chess.Board):
            raise TypeError(f"the board must be a chess.Board, like chess.Board(), not {board!r}")
        self._pool.set_game(*self._follower.game_of(board))

    def _number(self, name: str) -> int:
        return int(self._values[name] or 0)

    def _scale_for(self, board: chess.Board) -> Scale:
        linear, network = self._outcomes
        outcomes = network if self._values["Use NNUE"] else linear
        return outcomes.scale(chess.popcount(board.occupied))

    def _handicap(self, board: chess.Board) -> Handicap | None:
        is_rated = self._values["UCI_LimitStrength"]
        level = level_for(self._number("UCI_Elo")) if is_rated else self._number("Skill Level")
        return handicap_for(board, level, self._game_seed)

    def _is_analysis(self, request: Request) -> bool:
        is_open_question = request.limit == Limit() or request.limit.mate is not None
        is_narrowed = request.line_count > 1 or request.root_moves
        return bool(is_open_question or is_narrowed or self._values["UCI_AnalyseMode"])

    def _consult_book(self, board: chess.Board, request: Request) -> Result | None:
        values = self._values
        if not values["OwnBook"] or board.fullmove_number > self._number("BookDepth"):
            return None
        move = book_move(Path(str(values["BookFile"])), board, bool(values["BestBookMove"]))
        if move is None:
            return None
        score, scale = self.evaluate(board), request.scale
        line = Line(moves=(move,), score=shown_score(score, scale), wdl=scale.chances(score))
        return Result(lines=(line,), is_from_book=True)

    def _apply(self, name: str, value: Value) -> None:
        values = {**self._values, name: value}
        try:
            match name, value:
                case "Hash", int(megabytes):
                    require_memory((megabytes - self._pool.megabytes) << 20)
                    self._pool.resize_table(megabytes)
                case "Threads", int(threads):
                    require_memory(size_of(Worker) * (threads - len(self._pool.workers)))
                    require_threads(threads)
                    self._pool.resize(threads)
                case "Clear Hash" | "Skill Level" | "UCI_LimitStrength" | "UCI_Elo", _:
                    self._pool.clear()
                case "EvalFile" | "Use NNUE", _:
                    if name == "EvalFile":
                        path = str(value or SHIPPED_NETWORK)
                        self._network = read_network(Path(path)).to_record()
                    network = self._network if values["Use NNUE"] else None
                    self._pool.use_evaluation(network)
                case "PolicyFile", _:
                    self._pool.policy = read_policy(Path(str(value or SHIPPED_POLICY)))
                    self._pool.clear()
                case "Search", _:
                    require_memory(self._number("Hash") << 20)
                    self._pool = (TreePool if value == "MCTS" else ThreadPool).like(self._pool)
                case "BookFile", str(path) if path and (reason := why_unusable(Path(path))):
                    self._on_notice(f"playing without the book {path}: {reason}")
                case _ if name.startswith("Syzygy"):
                    self._use_tablebases(values, reopens=name == "SyzygyPath")
                case _ if name in RANGES:
                    changes = {key: int(values[key] or 0) for key in RANGES if key in values}
                    self._pool.use_tuning(make_tuning(changes))
        except (OSError, MemoryError) as error:
            raise ValueError(f"there is not enough memory for {name} {value}") from error

    def _use_tablebases(self, values: Mapping[str, Value], reopens: bool) -> None:
        if reopens:
            folders = values["SyzygyPath"]
            self._library = Library(self._core, str(folders)) if folders else None
            for fault in self._library.faults if self._library else ():
                self._on_notice(fault)
        max_pieces, depth = (int(values[f"SyzygyProbe{what}"] or 0) for what in ("Limit", "Depth"))
        obeys_clock = bool(values["Syzygy50MoveRule"])
        self._pool.use_tablebases(Probing(self._library, max_pieces, depth, obeys_clock))
