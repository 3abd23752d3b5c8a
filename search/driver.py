"""The anytime driver: it deepens one iteration at a time, and has a move whenever it is stopped.

Every worker deepens in a thread of its own. The helpers' only effect is on the shared table, which
sends each thread down different lines and saves the others work ("Lazy SMP"). The calling thread
watches the clock.
"""

import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import chess

from bitboards.convert import decode_move
from bitboards.layout import KIND_SHIFT, Move
from bitboards.records import first
from search.budget import plan_budget
from search.layout import DECISIVE, DRAW, EXACT, MATE, MAX_DEPTH, UNLIMITED_NODES, Variation, Worker
from search.limits import Control, Limit
from search.results import Line, Result, line_of
from search.team import Team

_SHOW_BOUNDS_AFTER = 3.0  # seconds; before that, iterations follow each other quickly enough
_MATE_CONFIRMATION_PLIES = (
    12  # how far past a mate's length a game's search looks for a shorter one
)


@dataclass(frozen=True, kw_only=True)
class Request:
    """One search of the position that the team has been given."""

    limit: Limit
    control: Control
    on_progress: Callable[[Result], None] | None = None
    root_moves: Sequence[chess.Move] = ()  # if any of these is legal, the choice is among them
    line_count: int = 1
    overhead: float = 0.0
    chess960: bool = False


def _allow(worker: Worker, moves: Sequence[Move]) -> None:
    worker.root_moves.count = len(moves)
    for index, move in enumerate(moves):
        worker.root_moves.moves[index] = move


class Search:
    """A search in progress."""

    def __init__(self, team: Team, request: Request) -> None:
        self._started = time.perf_counter()
        self._team, self._core, self._request = team, team.core, request
        self._core.age_table(team.table)
        for worker in team.workers:
            self._core.begin_search(worker)
        legal = list(first(team.leader.root_moves.moves, team.leader.root_moves.count))
        wanted = request.root_moves
        chosen = [m for m in legal if wanted and decode_move(m, request.chess960) in wanted]
        self._moves = chosen or legal
        self._budget = plan_budget(
            team.leader.tuning, request.limit, request.overhead, len(legal) == 1
        )
        self._evaluation = self._core.evaluate(
            team.leader.evaluator, team.leader.stack[0].position, 0
        )
        self._lines: list[list[Line]] = [[] for _ in team.workers]  # each worker's, best first
        self._errors: list[BaseException] = []
        self._is_over = self._would_have_moved = False

    def run(self) -> Result:
        if not self._moves:
            score = -MATE if self._team.leader.stack[0].position.checkers else DRAW
            return Result(lines=(Line(moves=(), score=score),))
        workers, nodes = self._team.workers, self._request.limit.nodes
        share = UNLIMITED_NODES if nodes is None else max(nodes, 0) // len(workers)
        threads: list[threading.Thread] = []
        try:
            for index, worker in enumerate(workers):
                worker.node_limit = min(share, UNLIMITED_NODES)
                thread = threading.Thread(target=self._work, args=(index,), daemon=True)
                thread.start()
                threads.append(thread)
            self._watch_clock()
        finally:
            for worker in workers:
                worker.node_limit = 0
            for thread in threads:
                thread.join()
        if self._errors:
            raise self._errors[0]
        return self._result(self._best_informed())

    def _elapsed(self) -> float:
        return time.perf_counter() - self._started

    def _watch_clock(self) -> None:
        control, clock_started = self._request.control, self._started
        if control.is_pondering:
            control.wait(lambda: self._is_over or not control.is_pondering)
            clock_started = time.perf_counter()
        time_left = self._budget.hard - (time.perf_counter() - clock_started)
        control.wait(lambda: self._is_over or self._would_have_moved, time_left)

    def _work(self, index: int) -> None:
        try:
            self._deepen(index)
        except BaseException as error:  # `run` raises it again, in the caller's thread
            self._errors.append(error)
        finally:
            if index == 0 or self._errors:
                self._is_over = True
                self._request.control.wake()

    def _deepen(self, index: int) -> None:
        worker, limit = self._team.workers[index], self._request.limit
        count = min(self._request.line_count, len(self._moves)) if index == 0 else 1
        variations = [Variation() for _ in range(count)]
        for rank, variation in enumerate(variations):
            self._exclude(worker, variations[:rank])
            self._core.begin_variation(worker, variation)
        self._lines[index] = [self._line(variation) for variation in variations]

        last_depth = MAX_DEPTH if limit.depth is None else min(max(limit.depth, 1), MAX_DEPTH)
        for depth in range(1, last_depth + 1):
            if not self._iterate(worker, variations, depth):
                self._keep_partial(index, variations)
                return
            variations.sort(key=lambda variation: -variation.score)
            self._lines[index] = [self._line(variation) for variation in variations]
            if index == 0:
                self._report(self._lines[0])
                if self._has_seen_enough(variations[0]):
                    return

    def _exclude(self, worker: Worker, better: list[Variation]) -> None:
        taken = {variation.line.moves[0] for variation in better}
        _allow(worker, [move for move in self._moves if move not in taken])

    def _iterate(self, worker: Worker, variations: list[Variation], depth: int) -> bool:
        """Search each variation without the first moves of those above it. False if stopped."""
        for rank, variation in enumerate(variations):
            if len(variations) > 1:
                self._exclude(worker, variations[:rank])
            self._core.open_window(worker, variation, depth)
            while not self._core.search_window(worker, variation):
                is_shown = worker is self._team.leader and len(variations) == 1
                if is_shown and self._elapsed() > _SHOW_BOUNDS_AFTER:
                    self._report([self._line(variation)])
            if variation.bound != EXACT or variation.depth != depth:
                return False
        return True

    def _keep_partial(self, index: int, variations: list[Variation]) -> None:
        """An interrupted iteration counts only where it has proved another move to be better."""
        line, lines = self._line(variations[0]), self._lines[index]
        if line.moves[0] != lines[0].moves[0] or not lines[0].depth:
            others = [other for other in lines if other.moves[0] != line.moves[0]]
            self._lines[index] = [line, *others][: len(lines)]

    def _has_seen_enough(self, best: Variation) -> bool:
        leader, limit, move = self._team.leader, self._request.limit, best.line.moves[0]
        if limit.mate is not None and best.score > max(MATE - 2 * max(limit.mate, 1), DECISIVE):
            return True
        effort = leader.effort[move % (1 << KIND_SHIFT)] / max(leader.nodes, 1)
        self._budget.note_iteration(move, best.score, effort)
        is_mate_certain = best.depth >= MATE - abs(best.score) + _MATE_CONFIRMATION_PLIES
        self._would_have_moved = self._budget.is_spent(self._elapsed()) or (
            is_mate_certain and limit.clock is not None
        )
        return self._would_have_moved and not self._request.control.is_pondering

    def _best_informed(self) -> list[Line]:
        """The leader's lines, unless a helper has looked deeper and found something better."""
        best = self._lines[0]
        if len(best) == 1 and self._request.limit.depth is None:
            for (line,) in self._lines[1:]:
                if (
                    line.bound == "exact"
                    and line.depth > best[0].depth
                    and line.score > best[0].score
                ):
                    best = [line]
        return best

    def _line(self, variation: Variation) -> Line:
        return line_of(variation, self._evaluation, self._request.chess960)

    def _result(self, lines: list[Line]) -> Result:
        return Result(
            lines=tuple(lines),
            nodes=sum(worker.nodes for worker in self._team.workers),
            time=self._elapsed(),
            hash_full=self._core.permille_full(self._team.table),
        )

    def _report(self, lines: list[Line]) -> None:
        if self._request.on_progress:
            self._request.on_progress(self._result(lines))
