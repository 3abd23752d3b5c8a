"""Castling by the Chess960 rules, of which ordinary castling is a special case."""

from bitboards.attacks import BETWEEN
from bitboards.basics import bit, contains, file_of
from bitboards.layout import Bitboard, Position, Square
from bitboards.position import occupancy
from compiler.jit import inline

_FILE_C, _FILE_D, _FILE_F, _FILE_G = 2, 3, 5, 6


@inline
def castled_king_square(king: Square, rook: Square) -> Square:
    return king - file_of(king) + (_FILE_G if rook > king else _FILE_C)


@inline
def castled_rook_square(king: Square, rook: Square) -> Square:
    return king - file_of(king) + (_FILE_F if rook > king else _FILE_D)


@inline
def _path(origin: Square, target: Square) -> Bitboard:
    return BETWEEN[origin][target] | bit(target)


@inline
def can_castle(position: Position, king: Square, rook: Square, threatened: Bitboard) -> bool:
    """Whether a side that has the right, and is not in check, may castle with `rook` now.

    In Chess960 the rook itself may be all that shields the king from along the back rank.
    """
    king_path = _path(king, castled_king_square(king, rook))
    rook_path = _path(rook, castled_rook_square(king, rook))
    others = occupancy(position) ^ bit(king) ^ bit(rook)
    obstacles = ((king_path | rook_path) & others) | (king_path & threatened)
    return obstacles == 0 and not contains(position.pinned, rook)
