"""Iterative deepening by one worker, of one variation or of several."""

from collections.abc import Callable, Mapping

from bitboards.layout import Move
from search.core import Core
from search.layout import EXACT, Variation, Worker
from search.results import Line


class Deepening:
    """`lines` always holds something to play, best first.

    `ranks` holds the root's moves. A variation may not start with one while a higher is unused.
    """

    def __init__(
        self,
        core: Core,
        worker: Worker,
        ranks: Mapping[Move, int],
        line_count: int,
        describe: Callable[[Variation], Line],
    ) -> None:
        self._core, self.worker, self._ranks, self._describe = core, worker, ranks, describe
        self.variations = [Variation() for _ in range(min(line_count, len(ranks)))]
        for place, variation in enumerate(self.variations):
            self._allow_moves(place)
            core.begin_variation(worker, variation)
        self.lines = [describe(variation) for variation in self.variations]

    def iterate(self, depth: int, on_bound: Callable[[Line], None]) -> bool:
        """Search every variation to `depth`. Return False if the worker was stopped first."""
        for place, variation in enumerate(self.variations):
            if len(self.variations) > 1:
                self._allow_moves(place)
            self._core.open_window(self.worker, variation, depth)
            while not self._core.search_window(self.worker, variation):
                on_bound(self._describe(variation))
            if variation.bound != EXACT or variation.depth != depth:
                self._keep_partial()
                return False
        self.variations.sort(key=lambda v: (-self._ranks[v.line.moves[0]], -v.score))
        self.lines = [self._describe(variation) for variation in self.variations]
        return True

    def _allow_moves(self, place: int) -> None:
        taken = {variation.line.moves[0] for variation in self.variations[:place]}
        free = {move: rank for move, rank in self._ranks.items() if move not in taken}
        highest, allowed = max(free.values()), self.worker.root_moves
        allowed.count = 0
        for move in (move for move, rank in free.items() if rank == highest):
            allowed.moves[allowed.count] = move
            allowed.count += 1

    def _keep_partial(self) -> None:
        """An interrupted iteration counts only where it has proved another move to be better.

        Several lines must be of one depth, so they stay as they were.
        """
        line, known = self._describe(self.variations[0]), self.lines[0]
        if len(self.lines) == 1 and (line.moves[0] != known.moves[0] or not known.depth):
            self.lines = [line]
