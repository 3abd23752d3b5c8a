"""The anytime driver: it deepens one iteration at a time, and has a move whenever it is stopped.

Every worker deepens in a thread of its own. The helpers' only effect is on the shared table, which
sends each thread down different lines and saves the others work ("Lazy SMP"). The calling thread
watches the clock.
"""

import math
import threading
import time
from dataclasses import replace

import chess

from bitboards.convert import decode_move
from bitboards.layout import KIND_SHIFT, NO_MOVE
from bitboards.records import first
from search.budget import plan_budget
from search.deepening import Deepening
from search.layout import DRAW, MATE, MATING, MAX_DEPTH, NO_BOUND, UNLIMITED_NODES, Variation
from search.request import Request
from search.results import Line, Result, final_line, line_of
from search.tablebases.ranking import rank_moves
from search.team import Team

_LONG_SEARCH = 3.0  # seconds; before that, iterations follow each other too fast to need detail
_GLANCE = 0.2  # seconds between looks at the root move in hand
_MATE_CONFIRMATION_PLIES = 12  # how far past a mate's length a game looks for a shorter one
_MATE_HUNT_PLIES = 24  # and how far past the wanted length a search for a mate gives up
_HANDICAP_OVERRUN = 3
_SCRAMBLE = 0.003  # seconds; with no more than this for a move, reporting would use up much of it
_LEAST_NODES = 1000  # under a millisecond's worth: no clock is so short that it pays to play blind


class Search:
    """A search in progress."""

    def __init__(self, team: Team, request: Request) -> None:
        self._started = time.perf_counter()
        self._team, self._core, self._request = team, team.core, request
        self._workers = team.workers[:1] if request.handicap else team.workers
        team.begin_search(request.handicap)
        leader = team.leader
        legal = list(first(leader.root_moves.moves, leader.root_moves.count))
        wanted = request.root_moves
        chosen = [m for m in legal if wanted and decode_move(m, request.chess960) in wanted]
        self._moves = chosen or legal
        self._verdicts, knows_distances = rank_moves(self._core, leader, self._moves)
        if knows_distances:
            team.stop_probing()
        self._budget = plan_budget(
            leader.tuning, request.limit, request.overhead, len(legal) == 1, request.may_ponder
        )
        self._evaluation = self._core.evaluate(leader.evaluator, leader.stack[0].position, 0)
        self._deepenings: dict[int, Deepening] = {}
        self._errors: list[BaseException] = []
        self._is_over = self._would_have_moved = False

    def run(self) -> Result:
        if not self._moves:
            is_mated = self._team.leader.stack[0].position.checkers
            return Result(lines=(final_line(-MATE if is_mated else DRAW),))
        nodes = self._request.limit.nodes
        share = UNLIMITED_NODES if nodes is None else max(nodes, 0) // len(self._workers)
        threads: list[threading.Thread] = []
        try:
            for index, worker in enumerate(self._workers):
                worker.node_limit = min(share, UNLIMITED_NODES, self._handicap_nodes())
                thread = threading.Thread(target=self._work, args=(index,), daemon=True)
                thread.start()
                threads.append(thread)
                if self._is_due():  # with more threads than cores, starting them all takes long
                    break
            self._watch_clock()
        finally:
            for worker in self._workers:
                worker.node_limit = min(worker.node_limit, _LEAST_NODES)
            for thread in threads:
                thread.join()
        if self._errors:
            raise self._errors[0]
        result = self._result(self._best_informed())
        return result if result.ponder else replace(result, ponder=self._guess_reply(result))

    def _elapsed(self) -> float:
        return time.perf_counter() - self._started

    def _is_due(self) -> bool:
        control = self._request.control
        is_late = not control.is_pondering and self._elapsed() >= self._budget.hard
        return self._is_over or control.is_stopped or is_late

    def _handicap_nodes(self) -> int:
        """Room is left for the first iteration, or a weak level would play blind."""
        handicap = self._request.handicap
        return (
            _HANDICAP_OVERRUN * max(handicap.nodes, _LEAST_NODES) if handicap else UNLIMITED_NODES
        )

    def _watch_clock(self) -> None:
        control, clock_started = self._request.control, 0.0
        if control.is_pondering:
            control.wait(lambda: self._is_over or not control.is_pondering)
            clock_started = self._elapsed()
        shown, deadline = None, clock_started + self._budget.hard
        while (now := self._elapsed()) < deadline:
            pause = min(deadline - now, max(_LONG_SEARCH - now, _GLANCE))
            if control.wait(lambda: self._is_over or self._would_have_moved, pause):
                return
            leader, show = self._team.leader, self._request.on_root_move
            current = leader.root_depth, leader.root_move, leader.stack[0].move_count
            if show and self._elapsed() >= _LONG_SEARCH and current != shown:
                depth, move, number = shown = current
                show(depth, decode_move(move, self._request.chess960), max(number, 1))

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
        leads, limit = index == 0, self._request.limit
        ranks = {m: self._verdicts[m].rank if self._verdicts else 0 for m in self._moves}
        line_count = self._request.line_count if leads else 1
        deepening = Deepening(self._core, self._workers[index], ranks, line_count, self._line)
        self._deepenings[index] = deepening

        def show_bound(line: Line) -> None:
            if leads and line_count == 1 and self._elapsed() > _LONG_SEARCH:
                self._report([line])

        last_depth = math.inf if limit.depth is None else max(limit.depth, 1)
        if limit.mate is not None:
            last_depth = min(last_depth, 2 * max(limit.mate, 1) + _MATE_HUNT_PLIES)
        for depth in range(1, int(min(last_depth, MAX_DEPTH)) + 1):
            if not deepening.iterate(depth, show_bound):
                return
            if leads:
                self._report(deepening.lines)
                if self._has_seen_enough(deepening.variations[0]):
                    return

    def _has_seen_enough(self, best: Variation) -> bool:
        leader, limit, move = self._team.leader, self._request.limit, best.line.moves[0]
        if limit.mate is not None and best.score > max(MATE - 2 * max(limit.mate, 1), MATING):
            return True
        if self._request.handicap and leader.nodes >= self._request.handicap.nodes:
            return True
        effort = leader.effort[move % (1 << KIND_SHIFT)] / max(leader.nodes, 1)
        self._budget.note_iteration(move, best.score, effort)
        is_mate_certain = best.depth >= MATE - abs(best.score) + _MATE_CONFIRMATION_PLIES
        self._would_have_moved = self._budget.is_spent(self._elapsed()) or (
            is_mate_certain and limit.clock is not None
        )
        is_free = leader.nodes >= _LEAST_NODES and not self._request.control.is_pondering
        return self._would_have_moved and is_free

    def _best_informed(self) -> list[Line]:
        """The leader's lines, unless a helper has looked deeper and found something better."""
        best = self._deepenings[0].lines
        if len(best) == 1 and self._request.limit.depth is None:
            for line in (deepening.lines[0] for deepening in self._deepenings.values()):
                is_better = line.depth > best[0].depth and line.score > best[0].score
                if is_better and line.bound == "exact":
                    best = [line]
        return best

    def _guess_reply(self, result: Result) -> chess.Move | None:
        chess960 = self._request.chess960
        move = next(m for m in self._moves if decode_move(m, chess960) == result.move)
        reply = self._core.likeliest_reply(self._team.leader, move)
        return None if reply == NO_MOVE else decode_move(reply, chess960)

    def _line(self, variation: Variation) -> Line:
        verdict, request = self._verdicts.get(variation.line.moves[0]), self._request
        score = self._evaluation if variation.bound == NO_BOUND else variation.score
        if request.handicap and DRAW < abs(score) < MATING:  # it errs in its moves, not in its word
            score = self._core.evaluate_line(self._team.leader, variation.line)
        known = verdict.score if verdict else None
        return line_of(variation, score, known, request.scale, request.chess960)

    def _result(self, lines: list[Line]) -> Result:
        return Result(
            lines=tuple(lines),
            ponder=lines[0].moves[1] if len(lines[0].moves) > 1 else None,
            nodes=sum(worker.nodes for worker in self._workers),
            time=self._elapsed(),
            hash_full=self._core.permille_full(self._team.table),
            tablebase_hits=len(self._verdicts) + sum(w.prober.hits for w in self._workers),
        )

    def _report(self, lines: list[Line]) -> None:
        if self._request.on_progress and self._budget.hard > _SCRAMBLE:
            self._request.on_progress(self._result(lines))
