"""Checks a line of moves that comes from outside, as squares and a promotion."""

from bitboards.basics import is_promotion, kind_of, origin_of, pack_move, route_of, target_of
from bitboards.castling import castled_king_square
from bitboards.jit import inline, kernel
from bitboards.layout import CASTLING, NORMAL, Move, MoveList, Perft
from bitboards.making import make_move
from bitboards.movegen import list_legal_moves


@inline
def _as_written(move: Move, chess960: bool) -> Move:
    origin, target = origin_of(move), target_of(move)
    if kind_of(move) == CASTLING and not chess960:
        return pack_move(origin, castled_king_square(origin, target), NORMAL)
    return move if is_promotion(move) else route_of(move)


@kernel
def is_playable(stack: Perft, line: MoveList, chess960: bool) -> bool:
    """Whether up to `MAX_PLY` moves can be played from `stack.positions[0]`.

    Only promotions have a kind in `line`.
    """
    for ply in range(line.count):
        legal, index = stack.moves[0], 0
        count = list_legal_moves(legal, stack.positions[ply])
        while index < count and _as_written(legal.moves[index], chess960) != line.moves[ply]:
            index += 1
        if index == count:
            return False
        make_move(stack.positions[ply + 1], stack.positions[ply], legal.moves[index])
    return True
