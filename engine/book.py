"""A Polyglot opening book. It is opened for each move, so the file may change at any time."""

from pathlib import Path

import chess
import chess.polyglot

_ENTRY_SIZE = 16


def why_unusable(path: Path) -> str | None:
    try:
        size = path.stat().st_size if path.is_file() else 0
    except (OSError, ValueError) as error:
        return str(error)
    if not size:
        return "it is missing or empty"
    return "it is truncated, or no Polyglot book" if size % _ENTRY_SIZE else None


def book_move(path: Path, board: chess.Board, takes_best: bool) -> chess.Move | None:
    """A legal move: the one with the most weight, or one drawn by weight. None if there is none."""
    if why_unusable(path):
        return None
    try:
        with chess.polyglot.open_reader(path) as book:
            return (book.find if takes_best else book.weighted_choice)(board).move
    except OSError, ValueError, IndexError:
        return None
