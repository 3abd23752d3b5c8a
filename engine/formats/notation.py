"""Scores as players write them."""

import chess

from search.results import Line

_TABLEBASE_WIN = 19_000


def score_text(line: Line, mover: chess.Color) -> str:
    """For White, such as +0.35 or #-3."""
    sign = 1 if mover == chess.WHITE else -1
    if line.mate == 0:
        return "0-1" if mover == chess.WHITE else "1-0"
    if line.mate is not None:
        return f"#{sign * line.mate}"
    if abs(line.score) >= _TABLEBASE_WIN:
        return "+won" if sign * line.score > 0 else "-won"
    return f"{sign * line.score / 100:+.2f}"
