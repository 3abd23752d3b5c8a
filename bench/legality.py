"""Checks engines' lines against the rules.

python-chess would take milliseconds a move over them, so it sees only what the kernels reject.
"""

import threading
from collections.abc import Iterable
from functools import cache
from itertools import product
from typing import Any, cast

import chess

from bench.info import Info
from bitboards.convert import outline_of
from bitboards.layout import KIND_SHIFT, MAX_PLY, NO_MOVE, PROMOTION, TARGET_SHIFT, MoveList, Perft
from bitboards.records import allocate
from engine.loader import load_kernels
from search.core import KERNELS, Core

_KINDS = {"": 0} | {letter: PROMOTION + choice for choice, letter in enumerate("nbrq")}
_CODES = {
    f"{start}{end}{letter}": origin | target << TARGET_SHIFT | kind << KIND_SHIFT
    for (origin, start), (target, end) in product(enumerate(chess.SQUARE_NAMES), repeat=2)
    for letter, kind in _KINDS.items()
}
_lock = threading.Lock()


@cache
def _workshop() -> tuple[Core, Perft, MoveList]:
    return load_kernels(KERNELS, Core), allocate(Perft), MoveList()


def _up_to_fault(board: chess.Board, moves: list[str]) -> str | None:
    board = board.copy(stack=False)
    for count, text in enumerate(moves, 1):
        try:
            if board.push_uci(text):
                continue
        except ValueError:
            pass
        return " ".join(moves[:count])
    return None


def find_illegal_pv(board: chess.Board, infos: Iterable[Info]) -> str | None:
    """A line that cannot be played from `board`, if there is one."""
    with _lock:
        core, stack, line = _workshop()
        core.set_up(stack.positions[0], outline_of(board))
        for moves in (info.pv for info in infos):
            line.count = min(len(moves), MAX_PLY)
            cast(Any, line.moves)[: line.count] = [_CODES.get(m, NO_MOVE) for m in moves[:MAX_PLY]]
            is_sound = len(moves) <= MAX_PLY and core.is_playable(stack, line, board.chess960)
            if not is_sound and (fault := _up_to_fault(board, moves)):
                return fault
    return None
