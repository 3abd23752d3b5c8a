"""What a search reports."""

from dataclasses import dataclass
from typing import Literal

import chess

from bitboards.convert import decode_move
from bitboards.records import first
from eval.layout import Score
from eval.outcomes import Chances, Scale
from search.layout import (
    DECISIVE,
    DRAW,
    LOWER,
    MATE,
    MATING,
    TABLEBASE_WIN,
    UPPER,
    Variation,
)

Bound = Literal["exact", "lower", "upper"]

_BOUNDS: dict[int, Bound] = {LOWER: "lower", UPPER: "upper"}
_SHOWN_TABLEBASE_WIN = 20_000  # less the plies to reach it, as clients are used to
_LARGEST_ESTIMATE = 15_000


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
class Result:
    """The state of a search: during it, or at its end."""

    lines: tuple[Line, ...]  # best first; where the game is over, one line without moves
    ponder: chess.Move | None = None  # the reply that the search expects
    nodes: int = 0
    time: float = 0.0
    hash_full: int = 0  # thousandths
    tablebase_hits: int = 0
    is_from_book: bool = False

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
    return max(-_LARGEST_ESTIMATE, min(scale.centipawns(score), _LARGEST_ESTIMATE))


def final_line(score: Score) -> Line:
    """For a game that is over."""
    return Line(moves=(), score=score, wdl=_certain(score))


def line_of(
    variation: Variation, score: Score, verdict: Score | None, scale: Scale, chess960: bool
) -> Line:
    """Only a mate outranks a tablebase's `verdict`."""
    wdl, bound = scale.chances(score), _BOUNDS.get(variation.bound, "exact")
    if verdict is not None and abs(score) < MATING:
        score, wdl, bound = verdict, _certain(verdict), "exact"
    moves = first(variation.line.moves, variation.line.length)
    return Line(
        moves=tuple(decode_move(move, chess960) for move in moves),
        score=shown_score(score, scale),
        wdl=wdl,
        bound=bound,
        depth=variation.depth,
        selective_depth=variation.selective_depth,
    )
