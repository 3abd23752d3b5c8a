"""The anytime driver: it runs any kind of search, and has a move whenever it is stopped.

Each searcher iterates in a thread of its own. The first leads: its iterations are reported and
timed. The calling thread watches the clock.
"""

import time
from dataclasses import replace
from functools import partial

import chess

from bitboards.convert import decode_move
from bitboards.layout import NO_MOVE
from search.clock import plan_budget
from search.layout import DRAW, MATE, MAX_DEPTH, UNLIMITED_NODES
from search.mate.solving import MateSearcher, Problem
from search.results import Finding, Result, Solution, final_line, line_of
from search.searcher import Algorithm, Request, Searcher
from search.syzygy.ranking import rank_moves
from search.threads import SearchThreads
from search.voting import elect

_LONG_SEARCH = 3.0  # seconds; before that, iterations follow each other too fast to need detail
_POLL = 0.2  # seconds between looks at the root move in hand
_MATE_HUNT_ITERATIONS = 24  # past the mate's length in plies, after which the search gives up
_HANDICAP_OVERRUN = 3  # a weak level may search this many times its nodes to finish an iteration
_TIME_SCRAMBLE = 0.003  # seconds; with no more for a move, reporting would use up much of it
_BULLET = 0.1  # seconds planned for a move; with less, reporting each iteration costs 2% or more
_BULLET_SILENCE = 1 / 3  # of the planned time: an iteration so early is seldom the last
_LEAST_NODES = 1000  # under a millisecond's worth: no clock is so short that it pays to play blind
_LEAST_DEPTH = 10  # will do instead: where all is decided, iterations take time but hardly a node


class Search:
    """A search in progress."""

    def __init__(self, algorithm: Algorithm, request: Request) -> None:
        self._started = time.perf_counter()
        self._algorithm, self._request = algorithm, request
        self._root = root = algorithm.begin_search(request.handicap, request.opponent)
        wanted = request.root_moves
        chosen = [m for m in root.moves if wanted and decode_move(m, request.chess960) in wanted]
        self._moves = chosen or root.moves
        self._verdicts, knows_distances = rank_moves(root, self._moves)
        if knows_distances:
            algorithm.stop_probing()
        pieces, is_forced = root.pieces, len(root.moves) == 1
        self._budget = plan_budget(
            algorithm.tuning, request.limit, request.overhead, pieces, is_forced, request.may_ponder
        )
        self._problem: Problem | None = None
        if request.limit.mate is not None:
            self._problem = Problem(root, request.limit.mate, self._moves, request.wants_all_keys)
        self._searchers: list[Searcher] = []
        self._owes_report = False
        self._threads, self._would_have_moved = SearchThreads(request.control.wake), False

    def run(self) -> Result:
        if not self._moves:
            over = final_line(-MATE if self._root.position.checkers else DRAW)
            return Result(lines=(over,), solution=self._solution())
        try:
            self._start_threads()
            self._watch_clock()
        finally:
            for searcher in self._searchers:
                searcher.limit_nodes(_LEAST_NODES)
            self._threads.join()
        findings = self._best_informed()
        result = self._result(findings)
        return result if result.ponder else replace(result, ponder=self._guess_reply(findings[0]))

    def _start_threads(self) -> None:
        request, handicap = self._request, self._request.handicap
        threads, limit = 1 if handicap else self._algorithm.threads, request.limit.nodes
        nodes = (
            UNLIMITED_NODES
            if limit is None
            else int(min(max(limit, 0), UNLIMITED_NODES)) // threads
        )
        if handicap:
            nodes = min(nodes, _HANDICAP_OVERRUN * max(handicap.nodes, _LEAST_NODES))
        ranks = {move: self._verdicts[move].rank if self._verdicts else 0 for move in self._moves}
        for thread in range(threads):
            searcher = self._algorithm.searcher(thread, ranks, 1 if thread else request.line_count)
            if self._problem:
                megabytes = self._algorithm.megabytes
                searcher = MateSearcher(self._problem, searcher, thread, threads, megabytes)
            searcher.limit_nodes(nodes)
            self._searchers.append(searcher)
            self._threads.start(partial(self._iterate, searcher))
            is_late = not request.control.is_pondering and self._elapsed() >= self._budget.hard
            if self._threads.is_over or request.control.is_stopped or is_late:
                return  # with more threads than cores, starting them all takes long

    def _elapsed(self) -> float:
        return time.perf_counter() - self._started

    def _watch_clock(self) -> None:
        control, threads, clock_started = self._request.control, self._threads, 0.0
        if control.is_pondering:
            control.wait(lambda: threads.is_over or not control.is_pondering)
            clock_started = self._elapsed()
        shown, deadline = None, clock_started + self._budget.hard
        while (now := self._elapsed()) < deadline:
            pause = min(deadline - now, max(_LONG_SEARCH - now, _POLL))
            if control.wait(lambda: threads.is_over or self._would_have_moved, pause):
                return
            current, show = self._searchers[0].current_move(), self._request.on_root_move
            if show and self._elapsed() >= _LONG_SEARCH and current != shown:
                depth, move, number = shown = current
                show(depth, decode_move(move, self._request.chess960), number)

    def _iterate(self, searcher: Searcher) -> None:
        leads, limit = searcher is self._searchers[0], self._request.limit

        def show_bound(finding: Finding) -> None:
            if leads and self._request.line_count == 1 and self._elapsed() > _LONG_SEARCH:
                self._report([finding])

        last = MAX_DEPTH if limit.depth is None else min(max(limit.depth, 1), MAX_DEPTH)
        if self._problem:
            last = min(last, 2 * self._problem.moves + _MATE_HUNT_ITERATIONS)
        for number in range(1, int(last) + 1):
            if not searcher.iterate(number, show_bound):
                break
            if leads:
                self._report(searcher.findings)
                if self._has_seen_enough(searcher):
                    break
        if leads and self._owes_report:
            self._report(searcher.findings, is_last=True)

    def _has_seen_enough(self, leader: Searcher) -> bool:
        best, limit, handicap = leader.findings[0], self._request.limit, self._request.handicap
        if handicap and leader.nodes >= handicap.nodes:
            return True
        self._budget.note_iteration(best.moves[0], best.score, leader.effort(best.moves[0]))
        plies_past_mate = best.depth - (MATE - abs(best.score))
        is_mate_certain = plies_past_mate >= self._algorithm.tuning.mate_confirmation_plies
        self._would_have_moved = self._budget.is_spent(self._elapsed()) or (
            is_mate_certain and limit.clock is not None
        )
        has_looked = leader.nodes >= _LEAST_NODES or best.depth >= _LEAST_DEPTH
        return self._would_have_moved and has_looked and not self._request.control.is_pondering

    def _best_informed(self) -> list[Finding]:
        """Only the leader has several lines, sets traps, and is sure to reach a set depth."""
        findings = self._searchers[0].findings
        if len(findings) > 1 or self._request.opponent or self._request.limit.depth is not None:
            return findings
        return [elect([searcher.findings[0] for searcher in self._searchers])]

    def _solution(self) -> Solution | None:
        if not (problem := self._problem):
            return None
        is_complete = not problem.undecided
        keys = (decode_move(key.moves[0], self._request.chess960) for key in problem.best_keys())
        return Solution(moves=problem.moves, keys=tuple(keys), is_complete=is_complete)

    def _guess_reply(self, best: Finding) -> chess.Move | None:
        reply = self._searchers[0].likeliest_reply(best.moves[0])
        return None if reply == NO_MOVE else decode_move(reply, self._request.chess960)

    def _result(self, findings: list[Finding]) -> Result:
        scale, chess960 = self._request.scale, self._request.chess960
        lines = tuple(line_of(f, self._verdicts.get(f.moves[0]), scale, chess960) for f in findings)
        return Result(
            lines=lines,
            ponder=lines[0].moves[1] if len(lines[0].moves) > 1 else None,
            nodes=sum(searcher.nodes for searcher in self._searchers),
            time=self._elapsed(),
            hash_full=self._algorithm.permille_full(),
            tablebase_hits=len(self._verdicts) + sum(s.tablebase_hits for s in self._searchers),
            solution=self._solution(),
        )

    def _report(self, findings: list[Finding], is_last: bool = False) -> None:
        """In bullet an early report is held back, and made up for if no other follows."""
        if not self._request.on_progress or self._budget.hard <= _TIME_SCRAMBLE:
            return
        soft = self._budget.soft
        is_early = soft < _BULLET and self._elapsed() < soft * _BULLET_SILENCE
        self._owes_report = is_early and not is_last
        if not self._owes_report:
            self._request.on_progress(self._result(findings))
