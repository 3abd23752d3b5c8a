"""Iterative deepening by one worker, of one variation or of several (MultiPV)."""

from collections.abc import Callable, Mapping

from bitboards.layout import FIFTY_MOVES, KIND_SHIFT, Move
from compiler.records import first
from search.alphabeta.layout import Variation, Worker
from search.core import Core
from search.layout import DECISIVE, DRAW, EXACT, NO_BOUND, UNLIMITED_NODES
from search.results import Finding
from search.searcher import allow_moves

_UNCLAIMED_DEPTH = 5


class IterativeDeepening:
    """Alpha-beta's `Searcher`. An iteration's number is its depth."""

    def __init__(self, core: Core, worker: Worker, ranks: Mapping[Move, int], lines: int) -> None:
        self._core, self._worker, self._ranks = core, worker, ranks
        worker.node_limit = UNLIMITED_NODES
        self._evaluation = core.evaluate(worker.evaluator, worker.stack[0].position, 0)
        self._variations = [Variation() for _ in range(min(lines, len(ranks)))]
        for place, variation in enumerate(self._variations):
            self._allow_moves(place)
            core.begin_variation(worker, variation)
        self.findings = [self._finding(variation) for variation in self._variations]

    @property
    def nodes(self) -> int:
        return self._worker.nodes

    @property
    def tablebase_hits(self) -> int:
        return self._worker.prober.hits

    def iterate(self, depth: int, on_bound: Callable[[Finding], None]) -> bool:
        if depth == 1:
            self._order_as_if_unclaimed()
        if not self._search_variations(depth, on_bound):
            self._keep_partial()
            return False
        self.findings = [self._finding(variation) for variation in self._variations]
        return True

    def limit_nodes(self, count: int) -> None:
        self._worker.node_limit = min(self._worker.node_limit, count)

    def current_move(self) -> tuple[int, Move, int]:
        worker = self._worker
        return worker.root_depth, worker.root_move, max(worker.stack[0].move_count, 1)

    def effort(self, move: Move) -> float:
        return self._worker.effort[move % (1 << KIND_SHIFT)] / max(self.nodes, 1)

    def likeliest_reply(self, move: Move) -> Move:
        return self._core.likeliest_reply(self._worker, move)

    def _search_variations(self, depth: int, on_bound: Callable[[Finding], None]) -> bool:
        for place, variation in enumerate(self._variations):
            if len(self._variations) > 1:
                self._allow_moves(place)
            self._core.open_window(self._worker, variation, depth)
            while not self._core.search_window(self._worker, variation):
                on_bound(self._finding(variation))
            if variation.bound != EXACT or variation.depth != depth:
                return False
        self._variations.sort(key=lambda v: (-self._ranks[v.line.moves[0]], -v.score))
        return True

    def _order_as_if_unclaimed(self) -> None:
        """At the fifty-move limit all moves draw alike, but the game goes on if nobody claims.

        Among equals the first move stays, so a short search with the clock put back chooses it.
        """
        position = self._worker.stack[0].position
        clock = position.halfmove_clock
        if clock + _UNCLAIMED_DEPTH < FIFTY_MOVES:
            return
        position.halfmove_clock = 0
        for depth in range(1, _UNCLAIMED_DEPTH + 1):
            self._search_variations(depth, lambda bound: None)
        position.halfmove_clock = clock
        for variation in self._variations:
            variation.bound, variation.depth, variation.line.length = NO_BOUND, 0, 1

    def _finding(self, variation: Variation) -> Finding:
        line, score = variation.line, variation.score
        if variation.bound == NO_BOUND:
            score = self._evaluation
        elif abs(score) < DECISIVE:
            score -= self._worker.bias[line.moves[0]]
        moves = tuple(first(line.moves, line.length))
        is_level = score == DRAW and variation.bound == EXACT
        is_drawn = is_level and self._core.ends_in_draw(self._worker, line)
        depths = variation.depth, variation.selective_depth
        return Finding(moves, score, variation.bound, *depths, is_drawn)

    def _allow_moves(self, place: int) -> None:
        taken = {variation.line.moves[0] for variation in self._variations[:place]}
        allow_moves(self._worker.root_moves, self._ranks, taken)

    def _keep_partial(self) -> None:
        """An interrupted iteration counts only where it has proved another move to be better.

        Several lines must be of one depth, so they stay as they were.
        """
        found, known = self._finding(self._variations[0]), self.findings[0]
        if len(self.findings) == 1 and (found.moves[0] != known.moves[0] or not known.depth):
            self.findings = [found]
