"""All that one search is asked to do."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import chess

from eval.outcomes import Scale
from search.limits import Control, Limit
from search.results import Result


@dataclass(frozen=True)
class Handicap:
    """Makes the search see less, and misjudge what it sees."""

    nodes: int  # no iteration starts beyond this many, and none runs on for long
    misjudgement: int  # the largest error that is added to an evaluation
    seed: int = 0


@dataclass(frozen=True, kw_only=True)
class Request:
    """One search of the position that the team has been given."""

    limit: Limit
    control: Control = field(default_factory=Control)
    on_progress: Callable[[Result], None] | None = None
    on_root_move: Callable[[int, chess.Move, int], None] | None = None  # depth, move, its number
    root_moves: Sequence[chess.Move] = ()  # if any of these is legal, the choice is among them
    line_count: int = 1
    overhead: float = 0.0
    may_ponder: bool = False
    chess960: bool = False
    scale: Scale = field(default_factory=Scale)
    handicap: Handicap | None = None
