"""What a search reports."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

import chess

from bitboards.convert import decode_move
from bitboards.layout import Move
from eval.layout import Score
from eval.outcomes import Chances, Scale
from search.layout import DECISIVE, DRAW, EXACT, LOWER, MATE, MATING, TABLEBASE_WIN, UPPER
from search.syzygy.ranking import Verdict

Bound = Literal["exact", "lower", "upper"]

_BOUNDS: dict[int, Bound] = {LOWER: "lower", UPPER: "upper"}
_SHOWN_TABLEBASE_WIN = 20_000  # less the plies to reach it, as clients are used to
LARGEST_ESTIMATE = 15_000


class Finding(NamedTuple):
    """A line as a search has it, before it is reported."""

    moves: tuple[Move, ...]
    score: Score
    bound: int
    depth: int
    selective_depth: int
    is_drawn: bool = False  # the line ends in a draw, and not just in a level position


@dataclass(frozen=True, kw_only=True)
class Line:
    """The best play that the search found after one first move, scored for the side to move."""

    moves: tuple[chess.Move, ...]
    score: int  # centipawns; near 20,000 for a tablebase win, and beyond 30,000 for a mate
    wdl: Chances = (0, 1000, 0)
    bound: Bound = "exact"
    depth: int = 0
    selective_depth: int = 0

    @property
    def mate(self) -> int | None:
        """Moves until mate: negative if the side to move is mated, and 0 if it already is."""
        if abs(self.score) < MATING:
            return None
        moves = (MATE - abs(self.score) + 1) // 2
        return moves if self.score > 0 else -moves


@dataclass(frozen=True, kw_only=True)
class Solution:
    """What a search for a mate has proven. Complete and without keys, it rules one out."""

    moves: int  # the most that the mate may take
    keys: tuple[chess.Move, ...]  # first moves that are proven to mate in time, fastest first
    is_complete: bool  # every other move is proven not to


@dataclass(frozen=True, kw_only=True)
class Result:
    """The state of a search: during it, or at its end."""

    lines: tuple[Line, ...]  # best first; where the game is over, one line without moves
    ponder: chess.Move | None = None  # the reply that the search expects
    nodes: int = 0
    time: float = 0.0
    hash_full: int = 0  # thousandths
    tablebase_hits: int = 0
    is_from_book: bool = False
    solution: Solution | None = None  # if the limit asked for a mate

    @property
    def move(self) -> chess.Move | None:
        """The move to play, or None if there is no legal one."""
        return self.lines[0].moves[0] if self.lines[0].moves else None


def _certain(score: Score) -> Chances:
    return 1000 * (score > DRAW), 1000 * (score == DRAW), 1000 * (score < DRAW)


def shown_score(score: Score, scale: Scale) -> int:
    if abs(score) >= MATING:
        return score
    if abs(score) >= DECISIVE:
        return score - (TABLEBASE_WIN - _SHOWN_TABLEBASE_WIN) * (1 if score > 0 else -1)
    return max(-LARGEST_ESTIMATE, min(scale.centipawns(score), LARGEST_ESTIMATE))


def final_line(score: Score) -> Line:
    """For a game that is over."""
    return Line(moves=(), score=score, wdl=_certain(score))


def line_of(finding: Finding, verdict: Verdict | None, scale: Scale, chess960: bool) -> Line:
    """Only a mate outranks a tablebase's `verdict`."""
    score, wdl, bound = finding.score, scale.chances(finding.score), finding.bound
    if finding.is_drawn:
        wdl = _certain(DRAW)
    if verdict and verdict.score is not None and abs(score) < MATING:
        score, wdl, bound = verdict.score, _certain(verdict.score), EXACT
    return Line(
        moves=tuple(decode_move(move, chess960) for move in finding.moves),
        score=shown_score(score, scale),
        wdl=wdl,
        bound=_BOUNDS.get(bound, "exact"),
        depth=finding.depth,
        selective_depth=finding.selective_depth,
    )
