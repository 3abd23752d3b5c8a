"""What a search reports."""

from dataclasses import dataclass
from typing import Literal

import chess

from bitboards.convert import decode_move
from bitboards.records import first
from eval.layout import Score
from search.layout import DECISIVE, LOWER, MATE, NO_BOUND, UPPER, Variation


@dataclass(frozen=True, kw_only=True)
class Line:
    """The best play that the search found after one first move, scored for the side to move."""

    moves: tuple[chess.Move, ...]
    score: int  # centipawns; beyond 30,000 for a mate
    bound: Literal["exact", "lower", "upper"] = "exact"
    depth: int = 0
    selective_depth: int = 0

    @property
    def mate(self) -> int | None:
        """Moves until mate: negative if the side to move is mated, and 0 if it already is."""
        if abs(self.score) < DECISIVE:
            return None
        moves = (MATE - abs(self.score) + 1) // 2
        return moves if self.score > 0 else -moves


@dataclass(frozen=True, kw_only=True)
class Result:
    """The state of a search: during it, or at its end."""

    lines: tuple[Line, ...]  # best first; where the game is over, one line without moves
    nodes: int = 0
    time: float = 0.0
    hash_full: int = 0  # thousandths

    @property
    def move(self) -> chess.Move | None:
        """The move to play, or None if there is no legal one."""
        return self.lines[0].moves[0] if self.lines[0].moves else None

    @property
    def ponder(self) -> chess.Move | None:
        """The reply that the search expects."""
        return self.lines[0].moves[1] if len(self.lines[0].moves) > 1 else None


def line_of(variation: Variation, fallback_score: Score, chess960: bool) -> Line:
    """`fallback_score` stands in where the search was stopped before it had scored any move."""
    moves = first(variation.line.moves, variation.line.length)
    return Line(
        moves=tuple(decode_move(move, chess960) for move in moves),
        score=fallback_score if variation.bound == NO_BOUND else variation.score,
        bound="lower"
        if variation.bound == LOWER
        else "upper"
        if variation.bound == UPPER
        else "exact",
        depth=variation.depth,
        selective_depth=variation.selective_depth,
    )
