"""Checks engines' lines by python-chess alone, so that Kingsnake is not its own referee."""

from collections.abc import Iterable

import chess

from bench.engines.info import Info


def find_illegal_pv(board: chess.Board, infos: Iterable[Info]) -> str | None:
    """A line that cannot be played from `board`, up to its first illegal move."""
    board, played = board.copy(stack=False), list[str]()
    for moves in sorted(info.pv for info in infos):  # so that a shared beginning is played once
        while played != moves[: len(played)]:
            board.pop()
            played.pop()
        for text in moves[len(played) :]:
            played.append(text)
            try:
                is_legal = bool(board.push_uci(text))
            except ValueError:
                is_legal = False
            if not is_legal:
                return " ".join(played)
    return None
