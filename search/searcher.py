"""What a search is asked to do, and the interface behind which one kind of search does it.

The clock, the threads, the limits, the tablebases' root and the results are `search.driver`'s.
"""

from collections.abc import Callable, Container, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol

import chess

from bitboards.layout import Move, MoveList
from eval.outcomes import Scale
from search.handicap import Handicap, Opponent
from search.limits import Control, Limit
from search.results import Finding, Result
from search.syzygy.ranking import Root
from search.tuning import Tuning


@dataclass(frozen=True, kw_only=True)
class Request:
    """One search of the position that the algorithm has been given."""

    limit: Limit
    control: Control = field(default_factory=Control)
    on_progress: Callable[[Result], None] | None = None
    on_root_move: Callable[[int, chess.Move, int], None] | None = None  # depth, move, its number
    root_moves: Sequence[chess.Move] = ()  # if any of these is legal, the choice is among them
    line_count: int = 1
    wants_all_keys: bool = False  # of a mate
    overhead: float = 0.0
    may_ponder: bool = False
    chess960: bool = False
    scale: Scale = field(default_factory=Scale)
    handicap: Handicap | None = None
    opponent: Opponent | None = None  # for practical play


class Searcher(Protocol):
    """One thread's part in one search."""

    @property
    def findings(self) -> list[Finding]:
        """Best first. There is always something to play."""

    @property
    def nodes(self) -> int: ...
    @property
    def tablebase_hits(self) -> int: ...
    def likeliest_reply(self, move: Move) -> Move: ...

    def iterate(self, number: int, on_bound: Callable[[Finding], None], /) -> bool:
        """Search further than in the iteration before. Return whether it can go on."""

    def limit_nodes(self, count: int) -> None:
        """Lower the limit. This is also how another thread stops the search."""

    def current_move(self) -> tuple[int, Move, int]:
        """The iteration, the root move in hand, and its place in the order."""

    def effort(self, move: Move) -> float:
        """The share of all nodes that went into a root move."""


class Algorithm(Protocol):
    """A kind of search, with the memory that it keeps from move to move, and a game to search."""

    tuning: Tuning
    threads: int
    megabytes: int

    def begin_search(self, handicap: Handicap | None, opponent: Opponent | None) -> Root: ...
    def stop_probing(self) -> None: ...
    def permille_full(self) -> int: ...

    def searcher(self, thread: int, ranks: Mapping[Move, int], line_count: int) -> Searcher:
        """`ranks` holds the root's moves. No line may start with one while a higher is unused."""


def allow_moves(allowed: MoveList, ranks: Mapping[Move, int], taken: Container[Move]) -> list[Move]:
    """Fill `allowed` with the moves that the next line may start with, and return them."""
    free = {move: rank for move, rank in ranks.items() if move not in taken}
    highest = max(free.values())
    moves = [move for move, rank in free.items() if rank == highest]
    allowed.count = len(moves)
    for index, move in enumerate(moves):
        allowed.moves[index] = move
    return moves
