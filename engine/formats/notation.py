"""Scores and glyphs as players write them."""

import chess

from search.results import LARGEST_ESTIMATE, Line

# By their numbers in PGN.
SYMBOLS = {1: "!", 2: "?", 3: "!!", 4: "??", 5: "!?", 6: "?!", 7: "□", 10: "=", 11: "=", 13: "∞"}
SYMBOLS |= {14: "+/=", 15: "=/+", 16: "±", 17: "∓", 18: "+−", 19: "−+", 20: "+−−", 21: "−−+"}
SYMBOLS |= {22: "⊙", 23: "⊙", 32: "⟳", 33: "⟳", 36: "↑", 37: "↑", 40: "→", 41: "→", 44: "=/∞"}
SYMBOLS |= {45: "=/∞", 132: "⇆", 133: "⇆", 138: "⊕", 139: "⊕", 140: "∆", 142: "⌓", 146: "N"}


def score_text(line: Line, mover: chess.Color) -> str:
    """For White, such as +0.35 or #-3."""
    sign = 1 if mover == chess.WHITE else -1
    if line.mate == 0:
        return "0-1" if mover == chess.WHITE else "1-0"
    if line.mate is not None:
        return f"#{sign * line.mate}"
    if abs(line.score) > LARGEST_ESTIMATE:  # a tablebase's
        return "+won" if sign * line.score > 0 else "-won"
    return f"{sign * line.score / 100:+.2f}"
