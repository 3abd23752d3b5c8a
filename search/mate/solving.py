"""Runs the solver by turns with a playing search, which has a move if there is no mate."""

from collections.abc import Callable
from dataclasses import dataclass, field

from bitboards.layout import Move
from compiler.records import allocate, allocate_array, first, raw_bytes, size_of
from search.layout import EXACT, MATE, UNLIMITED_NODES
from search.mate.layout import LONGEST_MATE, NO_MATE, UNDECIDED, ClaimBucket, Solver
from search.results import Finding
from search.searcher import Searcher
from search.syzygy.ranking import Root

_FIRST_NODES, _GROWTH = 2000, 1.5  # of what the solver may have used by the end of an iteration
_PLAYING_SHARE = 0.02  # of that; a playing search's node takes five times as long
_LEAST_PLAYING_NODES = 5000
_SHORTENING_ITERATIONS = 2
_LARGEST_TABLE = 1024  # megabytes; giving back more would hold up the answer


@dataclass
class Problem:
    """The question, and what all threads have found out. A *key* is a first move that mates."""

    root: Root
    moves: int
    candidates: list[Move]
    wants_all_keys: bool
    keys: dict[Move, Finding] = field(default_factory=dict)
    refuted: set[Move] = field(default_factory=set)
    is_shortest: bool = False  # no key can be faster than the best so far

    def __post_init__(self) -> None:
        self.moves = min(max(self.moves, 1), LONGEST_MATE)
        self.position = bytes(raw_bytes(self.root.position))  # a search that runs may alter its own

    @property
    def undecided(self) -> list[Move]:
        return [m for m in self.candidates if m not in self.keys and m not in self.refuted]

    @property
    def is_answered(self) -> bool:
        return not self.undecided or (bool(self.keys) and not self.wants_all_keys)

    def best_keys(self) -> list[Finding]:
        return sorted(self.keys.copy().values(), key=lambda key: -key.score)

    def offer(self, found: Finding) -> None:
        """Keep a line if it is a mate in time, and the fastest that is known after its move."""
        known = self.keys.get(found.moves[0])
        if found.bound == EXACT and found.score > (known.score if known else MATE - 2 * self.moves):
            self.keys[found.moves[0]] = found


class MateSearcher:
    """The `Searcher` for `go mate`. Threads divide the first moves among them."""

    def __init__(
        self, problem: Problem, playing: Searcher, thread: int, threads: int, megabytes: int
    ) -> None:
        self._problem, self._playing, self._share = problem, playing, slice(thread, None, threads)
        self._solver = solver = allocate(Solver)
        solver.bucket_count = (
            (min(megabytes, _LARGEST_TABLE) << 20) // size_of(ClaimBucket) // threads
        )
        solver.buckets = allocate_array(ClaimBucket, solver.bucket_count)
        solver.counter.only_counts = True
        raw_bytes(solver.game)[:] = raw_bytes(problem.root.key_history)
        raw_bytes(solver.frames[0].position)[:] = problem.position
        self._node_limit, self._depth, self._iterations_since_answer = UNLIMITED_NODES, 0, 0
        self.current_move, self.likeliest_reply = playing.current_move, playing.likeliest_reply
        self.effort = playing.effort

    @property
    def findings(self) -> list[Finding]:
        keys, played = self._problem.best_keys(), self._playing.findings
        others = [found for found in played if found.moves[0] not in self._problem.keys]
        shown = (keys + others)[: max(len(played), len(keys) * self._problem.wants_all_keys)]
        depth = min(found.depth for found in shown)  # clients expect all lines to share one
        return [found._replace(depth=depth) for found in shown]

    @property
    def nodes(self) -> int:
        return self._solver.nodes + self._playing.nodes

    @property
    def tablebase_hits(self) -> int:
        return self._playing.tablebase_hits

    def limit_nodes(self, count: int) -> None:
        self._node_limit = min(self._node_limit, count)
        self._solver.node_limit = 0  # `_solve` then works its limit out again
        self._playing.limit_nodes(count - self._solver.nodes)

    def iterate(self, number: int, on_bound: Callable[[Finding], None]) -> bool:
        problem, allowance = self._problem, round(_FIRST_NODES * _GROWTH**number)
        if self._playing.nodes < max(allowance * _PLAYING_SHARE, _LEAST_PLAYING_NODES):
            self._depth += 1
            self._playing.limit_nodes(self._node_limit - self._solver.nodes)
            if not self._playing.iterate(self._depth, lambda bound: None):
                return False
            for found in self._playing.findings:
                problem.offer(found)
        self._solve(allowance)
        self._iterations_since_answer += problem.is_answered
        return self.nodes < self._node_limit and not self._is_done()

    def _is_done(self) -> bool:
        problem = self._problem
        if not problem.is_answered:
            return False
        if not problem.keys:
            return self._playing.nodes >= _LEAST_PLAYING_NODES
        return problem.is_shortest or self._iterations_since_answer > _SHORTENING_ITERATIONS

    def _solve(self, allowance: int) -> None:
        """Look for keys, and once the question is answered, for a shorter mate."""
        problem = self._problem
        while self._has_nodes(allowance):
            undecided = problem.undecided
            if not problem.is_answered:
                share = undecided[self._share] or undecided
                if self._is_refuted(share, problem.moves):
                    problem.refuted.update(share)
            elif problem.keys and not problem.is_shortest:
                shorter = len(problem.best_keys()[0].moves) // 2
                hopeful = [move for move in problem.candidates if move not in problem.refuted]
                problem.is_shortest |= not shorter or self._is_refuted(hopeful, shorter)
            else:
                return

    def _has_nodes(self, allowance: int) -> bool:
        """Set the solver's limit. Another thread may lower it meanwhile, hence the second look."""
        self._solver.node_limit = min(allowance, self._node_limit - self._playing.nodes)
        return self._solver.nodes < allowance and self.nodes < self._node_limit

    def _is_refuted(self, candidates: list[Move], moves: int) -> bool:
        """Try for a mate after one of these moves. One that is found goes to the problem."""
        solver = self._solver
        solver.root_moves.count = len(candidates)
        for index, move in enumerate(candidates):
            solver.root_moves.moves[index] = move
        length = self._problem.root.core.trace_mate(solver, 0, moves)
        if length not in (NO_MATE, UNDECIDED):
            plies = 2 * length - 1
            line = tuple(first(solver.line.moves, plies))
            self._problem.offer(Finding(line, MATE - plies, EXACT, plies, plies))
        return length == NO_MATE
