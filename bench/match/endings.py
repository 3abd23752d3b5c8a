"""When a game is over: by the rules, or because both engines agree on how it will end."""

from collections.abc import Sequence
from dataclasses import dataclass

import chess

DRAWN = "1/2-1/2"


@dataclass(frozen=True)
class Ending:
    result: str
    reason: str
    termination: str = "normal"  # as the PGN standard classes it


def loss_for(side: chess.Color) -> str:
    return "0-1" if side == chess.WHITE else "1-0"


def ending_by_rule(board: chess.Board) -> Ending | None:
    """Draws that a player may claim are claimed at once."""
    if not any(board.generate_legal_moves()):
        is_mate = board.is_check()
        return Ending(loss_for(board.turn), "checkmate") if is_mate else Ending(DRAWN, "stalemate")
    if board.halfmove_clock >= 100:
        return Ending(DRAWN, "fifty-move rule")
    if board.halfmove_clock >= 8 and board.is_repetition(3):
        return Ending(DRAWN, "threefold repetition")
    return Ending(DRAWN, "insufficient material") if board.is_insufficient_material() else None


@dataclass(frozen=True, kw_only=True)
class Adjudication:
    """Scores are in centipawns, and must hold for that many moves by each side."""

    resign_score: int | None = None
    resign_moves: int = 3
    draw_score: int | None = None
    draw_moves: int = 8
    draw_after: int = 34
    max_moves: int | None = None

    def verdict(self, white_scores: Sequence[int | None]) -> Ending | None:
        """Judge a game by the score, for White, that came with each move after the opening."""

        def latest(moves: int) -> list[int]:
            scores = [score for score in white_scores[-2 * moves :] if score is not None]
            return scores if len(scores) == 2 * moves else []

        if self.resign_score is not None:
            scores = latest(self.resign_moves)
            if scores and (min(scores) >= self.resign_score or max(scores) <= -self.resign_score):
                return Ending(loss_for(scores[0] < 0), "both engines see a win", "adjudication")
        if self.draw_score is not None and len(white_scores) >= 2 * self.draw_after:
            scores = latest(self.draw_moves)
            if scores and max(map(abs, scores)) <= self.draw_score:
                return Ending(DRAWN, "both engines see a draw", "adjudication")
        if self.max_moves is not None and len(white_scores) >= 2 * self.max_moves:
            return Ending(DRAWN, "move limit", "adjudication")
        return None
