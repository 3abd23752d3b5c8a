"""The memory that lasts from one search to the next: the shared table, and a worker a thread.

The helpers' only effect is on the table, which sends each thread down different lines and saves the
others work (Lazy SMP).
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from bitboards.layout import Move, Position
from compiler.records import allocate, allocate_array, first, raw_bytes, size_of, zero
from eval.layout import Network
from eval.linear.weights import read_weights
from eval.policy.layout import Choice, Policy
from eval.policy.policy_file import SHIPPED_POLICY, read_policy
from search.alphabeta.deepening import IterativeDeepening
from search.alphabeta.layout import Bucket, Table, Worker
from search.alphabeta.traps import ChanceNodes, TrapSetting
from search.core import Core
from search.handicap import Handicap, Opponent
from search.searcher import Searcher
from search.syzygy.library import Library
from search.syzygy.ranking import Root
from search.tuning import Tuning

_BUCKETS_PER_MEGABYTE = (1 << 20) // size_of(Bucket)
_GLANCE_BUCKETS = 256


@dataclass(frozen=True)
class Probing:
    """The tablebases, and how freely the search uses them."""

    library: Library | None = None
    max_pieces: int = 0
    least_depth: int = 1
    obeys_fifty_moves: bool = True


class ThreadPool:
    """Alpha-beta's `Algorithm`."""

    def __init__(self, core: Core, tuning: Tuning, megabytes: float) -> None:
        self.core, self.tuning, self.threads = core, tuning, 1
        self.table = allocate(Table)  # every thread reads it: it shares a cache line with nothing
        self.weights = read_weights()
        self.workers: list[Worker] = []
        self._network: Network | None = None
        self._probing, self._choice = Probing(), allocate(Choice)
        self.handicap: Handicap | None = None
        self._opponent: Opponent | None = None
        self.resize_table(megabytes)
        self.resize(1)

    @classmethod
    def like(cls, other: ThreadPool) -> Self:
        """An empty pool with another's settings."""
        pool = cls(other.core, other.tuning, other.megabytes)
        pool.policy, pool._network, pool._probing = other.policy, other._network, other._probing
        pool.resize(other.threads)
        return pool

    @property
    def leader(self) -> Worker:
        """The worker whose iterations are reported and timed."""
        return self.workers[0]

    @cached_property
    def policy(self) -> Policy:
        """The shipped one, unless another is set. The default search has no use for it."""
        return read_policy(SHIPPED_POLICY)

    def resize_table(self, megabytes: float) -> None:
        """Replace the table with an empty one. If memory runs out, the old one stays."""
        count = int(megabytes * _BUCKETS_PER_MEGABYTE)
        self._buckets = self.table.buckets = allocate_array(Bucket, count)
        self.table.bucket_count, self.megabytes = count, int(megabytes)
        self.clear()  # which also makes the system hand over the pages now, not during a move

    def resize(self, threads: int) -> None:
        newcomers = [allocate(Worker) for _ in range(threads - len(self.workers))]
        self.workers, self.threads = self.workers[:threads] + newcomers, threads
        self._equip()

    def use_tuning(self, tuning: Tuning) -> None:
        self.tuning = tuning
        self._equip()

    def use_evaluation(self, network: Network | None) -> None:
        """Evaluate with `network`, or with the linear weights if there is none."""
        self._network = network
        self._equip()
        self.clear()  # the table holds the old evaluation's scores

    def use_tablebases(self, probing: Probing) -> None:
        self._probing = probing
        self.clear()

    def clear(self) -> None:
        """Forget all that earlier searches have learned."""
        zero(self._buckets)
        self.table.age = 0
        for worker in self.workers:
            zero(worker.histories)

    def set_game(self, start: Position, moves: Sequence[Move]) -> None:
        """Put every worker at the end of a game that began at the outline `start`."""
        self.core.set_root(self.leader, start)
        for move in moves:
            self.core.play_at_root(self.leader, move)
        for helper in self.workers[1:]:
            raw_bytes(helper.key_history)[:] = raw_bytes(self.leader.key_history)
            raw_bytes(helper.stack[0].position)[:] = raw_bytes(self.leader.stack[0].position)

    def begin_search(
        self, handicap: Handicap | None = None, opponent: Opponent | None = None
    ) -> Root:
        """Prepare every worker for the game that is set. A handicap rules out the tablebases."""
        self.core.age_table(self.table)
        self.handicap, self._opponent = handicap, opponent
        hope = opponent.hope if opponent else 0
        self.table.salt = -hope if self.leader.stack[0].position.side else hope
        for worker in self.workers:
            self.core.begin_search(worker)
            worker.hope, worker.prober.max_pieces = hope, 0
            if (library := self._probing.library) and not handicap:
                worker.prober.tablebases = library.record
                worker.prober.max_pieces = min(self._probing.max_pieces, library.max_pieces)
                worker.prober.least_depth = self._probing.least_depth
                worker.prober.obeys_fifty_moves = self._probing.obeys_fifty_moves
        leader = self.leader
        moves = list(first(leader.root_moves.moves, leader.root_moves.count))
        return Root(self.core, leader.prober, leader.stack[0].position, leader.key_history, moves)

    def searcher(self, thread: int, ranks: Mapping[Move, int], line_count: int) -> Searcher:
        worker = self.workers[thread]
        if self._opponent and worker is self.leader:
            parts = self.core, worker, self.table, self._small_table(), self.chances, self._opponent
            return TrapSetting(ChanceNodes(*parts), ranks)
        if self.handicap:
            position = worker.stack[0].position
            policy = {m: p for m, p in self.chances(position).items() if m in ranks}
            for move, bias in self.handicap.biases(policy, position.key).items():
                worker.bias[move] = bias
            if self.handicap.is_hasty(position.key):
                ranks = {move: worker.bias[move] for move in ranks}
        return IterativeDeepening(self.core, worker, ranks, line_count)

    def chances(self, position: Position) -> dict[Move, float]:
        """The policy's, for each legal move."""
        choice = self._choice
        count = self.core.rate_moves(self.policy, choice, position, 1.0)
        return {choice.list.moves[index]: choice.chances[index] for index in range(count)}

    def permille_full(self) -> int:
        return self.core.permille_full(self.table)

    def stop_probing(self) -> None:
        """Until the next search."""
        for worker in self.workers:
            worker.prober.max_pieces = 0

    def _small_table(self) -> Table:
        table = allocate(Table)
        table.buckets, table.bucket_count = allocate_array(Bucket, _GLANCE_BUCKETS), _GLANCE_BUCKETS
        table.tuning = self.tuning
        return table

    def _equip(self) -> None:
        self.table.tuning = self.tuning
        for worker in self.workers:
            worker.table, worker.tuning = self.table, self.tuning
            worker.evaluator.weights = self.weights
            worker.evaluator.uses_network = self._network is not None
            if self._network is not None:
                worker.evaluator.network = self._network
                self.core.clear_accumulator_cache(worker.evaluator)
