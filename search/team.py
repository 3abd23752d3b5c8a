"""The memory that lasts from one search to the next: the shared table, and a worker a thread."""

from collections.abc import Sequence
from dataclasses import dataclass

from bitboards.layout import Move, Position
from bitboards.records import allocate, allocate_array, raw_bytes, size_of, zero
from eval.layout import LinearWeights, Network
from search.core import Core
from search.layout import Bucket, Table, Worker
from search.request import Handicap
from search.tablebases.library import Library
from search.tuning import Tuning

_BUCKETS_PER_MEGABYTE = (1 << 20) // size_of(Bucket)


@dataclass(frozen=True)
class Probing:
    """The tablebases, and how freely the search uses them."""

    library: Library | None = None
    most_men: int = 0
    least_depth: int = 1
    obeys_fifty_moves: bool = True


class Team:
    """Workers that search one position together, sharing nothing but what they put in the table."""

    def __init__(self, core: Core, tuning: Tuning, weights: LinearWeights, megabytes: int) -> None:
        self.core = core
        self.table = Table()
        self.workers: list[Worker] = []
        self._tuning, self._weights = tuning, weights
        self._network: Network | None = None
        self._probing = Probing()
        self.resize_table(megabytes)
        self.resize(1)

    @property
    def leader(self) -> Worker:
        """The worker whose iterations are reported and timed."""
        return self.workers[0]

    def resize_table(self, megabytes: int) -> None:
        """Replace the table with an empty one. If memory runs out, the old one stays."""
        count = megabytes * _BUCKETS_PER_MEGABYTE
        self._buckets = self.table.buckets = allocate_array(Bucket, count)
        self.table.bucket_count = count
        self.clear()  # which also makes the system hand over the pages now, not during a move

    def resize(self, threads: int) -> None:
        newcomers = [allocate(Worker) for _ in range(threads - len(self.workers))]
        self.workers = self.workers[:threads] + newcomers
        self._equip()

    def use_tuning(self, tuning: Tuning) -> None:
        self._tuning = tuning
        self._equip()

    def use_evaluation(self, weights: LinearWeights, network: Network | None) -> None:
        """Evaluate with `network`, or with `weights` if there is none."""
        self._weights, self._network = weights, network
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
            raw_bytes(helper.trail)[:] = raw_bytes(self.leader.trail)
            raw_bytes(helper.stack[0].position)[:] = raw_bytes(self.leader.stack[0].position)

    def begin_search(self, handicap: Handicap | None) -> None:
        """Prepare every worker for the game that is set. A handicap rules out the tablebases."""
        self.core.age_table(self.table)
        for worker in self.workers:
            self.core.begin_search(worker)
            worker.misjudgement = handicap.misjudgement if handicap else 0
            worker.misjudgement_seed = handicap.seed if handicap else 0
        if handicap:
            self.stop_probing()
        else:
            self.equip_probers()

    def equip_probers(self) -> None:
        probing, library = self._probing, self._probing.library
        for prober in (worker.prober for worker in self.workers):
            prober.most_men = 0
            if library:
                prober.tablebases = library.record
                prober.most_men = min(probing.most_men, library.most_men)
                prober.least_depth = probing.least_depth
                prober.obeys_fifty_moves = probing.obeys_fifty_moves

    def stop_probing(self) -> None:
        """Until the next search."""
        for worker in self.workers:
            worker.prober.most_men = 0

    def _equip(self) -> None:
        for worker in self.workers:
            worker.table, worker.tuning = self.table, self._tuning
            worker.evaluator.weights = self._weights
            worker.evaluator.uses_network = self._network is not None
            if self._network is not None:
                worker.evaluator.network = self._network
                self.core.forget_snapshots(worker.evaluator)
