"""Finds the number under which a table stores a position.

Symmetry first puts the position into a standard orientation. Then each group of pieces gives one
digit of a number in mixed radix.
"""

from bitboards.basics import bit, colour_of, file_of, lowest_square, rank_of, squares, type_of
from bitboards.layout import PAWN, Bitboard, Piece, Position, Square
from bitboards.position import pieces_of
from compiler.intrinsics import count_bits
from compiler.jit import inline, kernel
from compiler.records import Array, Int8, Int16, constant
from search.syzygy import numbering
from search.syzygy.layout import Part

_TRIANGLE: Array[int] = constant(Int8, numbering.TRIANGLE_NUMBERS)
_BELOW_DIAGONAL: Array[int] = constant(Int8, numbering.BELOW_DIAGONAL_NUMBERS)
_PAWN_NUMBERS: Array[int] = constant(Int8, numbering.PAWN_NUMBERS)
_KING_PAIRS: Array[Array[int]] = constant(Int16, numbering.KING_PAIR_NUMBERS)
_TRIO_STARTS: Array[int] = constant(int, numbering.TRIO_STARTS)
_CHOICES: Array[Array[int]] = constant(int, numbering.CHOICES)
_PAWN_STARTS: Array[Array[Array[int]]] = constant(int, numbering.PAWN_STARTS)

# An orientation is a sum of these. The squares are transposed last.
_MIRROR_FILES, _MIRROR_RANKS, _TRANSPOSE, _SWAP_COLOURS = 7, 56, 64, 128
AS_IT_STANDS, FROM_THE_OTHER_SIDE = 0, _MIRROR_RANKS | _SWAP_COLOURS


@kernel
def _placed(position: Position, piece: Piece, orientation: int) -> Bitboard:
    """Where the table sees the pieces that it calls `piece`."""
    colour, seen = colour_of(piece) ^ (orientation & _SWAP_COLOURS != 0), 0
    for square in squares(pieces_of(position, colour, type_of(piece))):
        turned = square ^ (orientation & 63)
        seen |= bit(8 * file_of(turned) + rank_of(turned) if orientation & _TRANSPOSE else turned)
    return seen


@inline
def _height(square: Square) -> int:
    """How far above the diagonal from a1 to h8 a square is."""
    return rank_of(square) - file_of(square)


@inline
def _number_of_set(chosen: Bitboard, taken: Bitboard) -> int:
    """The place of a set of squares among all sets of its size that avoid `taken`."""
    number = 0
    for square in squares(chosen):
        lower = bit(square) - 1
        number += _CHOICES[count_bits(chosen & lower) + 1][count_bits(~taken & lower)]
    return number


@kernel
def leading_pawn(position: Position, part: Part, orientation: int) -> Square:
    pawns = _placed(position, part.pieces[0], orientation)
    leader = lowest_square(pawns)
    for square in squares(pawns):
        leader = square if _PAWN_NUMBERS[square] > _PAWN_NUMBERS[leader] else leader
    return leader


@inline
def _number_of_pawns(pawns: Bitboard, leader: Square) -> int:
    followers = 0
    for square in squares(pawns ^ bit(leader)):
        followers |= bit(_PAWN_NUMBERS[square])
    start = _PAWN_STARTS[count_bits(followers)][file_of(leader)][rank_of(leader)]
    return start + _number_of_set(followers, 0)


@inline
def _number_of_trio(first: Square, second: Square, third: Square) -> int:
    second_skips, third_skips = int(second > first), (third > first) + (third > second)
    if _height(first):
        return (_TRIANGLE[first] * 63 + second - second_skips) * 62 + third - third_skips
    if _height(second):
        pair = rank_of(first) * 28 + _BELOW_DIAGONAL[second]
        return _TRIO_STARTS[1] + pair * 62 + third - third_skips
    pair = rank_of(first) * 7 + rank_of(second) - second_skips
    if _height(third):
        return _TRIO_STARTS[2] + pair * 28 + _BELOW_DIAGONAL[third]
    return _TRIO_STARTS[3] + pair * 6 + rank_of(third) - third_skips


@inline
def _square_of(position: Position, part: Part, piece: int, orientation: int) -> Square:
    return lowest_square(_placed(position, part.pieces[piece], orientation))


@inline
def _orient_pawnless(position: Position, part: Part, orientation: int) -> int:
    """The first piece goes to a1-d4, and the first that is off the diagonal goes below it."""
    first = _square_of(position, part, 0, orientation)
    orientation ^= _MIRROR_FILES * (file_of(first) >= 4) + _MIRROR_RANKS * (rank_of(first) >= 4)
    for piece in range(part.group_sizes[0]):
        height = _height(_square_of(position, part, piece, orientation))
        if height:
            return orientation | _TRANSPOSE * (height > 0)
    return orientation


@inline
def _number_of_leaders(position: Position, part: Part, orientation: int) -> int:
    """The first group: one side's pawns, or else three unlike pieces, or else the kings."""
    if type_of(part.pieces[0]) == PAWN:
        pawns = _placed(position, part.pieces[0], orientation)
        return _number_of_pawns(pawns, leading_pawn(position, part, orientation))
    first = _square_of(position, part, 0, orientation)
    second = _square_of(position, part, 1, orientation)
    if part.group_sizes[0] == 2:
        return _KING_PAIRS[_TRIANGLE[first]][second]
    return _number_of_trio(first, second, _square_of(position, part, 2, orientation))


@kernel
def index_of(position: Position, part: Part, orientation: int) -> int:
    """`orientation` says whether the table's White is the position's White."""
    if type_of(part.pieces[0]) != PAWN:
        orientation = _orient_pawnless(position, part, orientation)
    elif file_of(leading_pawn(position, part, orientation)) >= 4:
        orientation ^= _MIRROR_FILES
    index = part.place_values[0] * _number_of_leaders(position, part, orientation)
    piece, taken = part.group_sizes[0], 0
    for leader in range(piece):
        taken |= _placed(position, part.pieces[leader], orientation)
    for group in range(1, part.group_count):
        placed = _placed(position, part.pieces[piece], orientation)
        first_rank = 0xFF if type_of(part.pieces[piece]) == PAWN else 0
        index += part.place_values[group] * _number_of_set(placed, taken | first_rank)
        piece, taken = piece + part.group_sizes[group], taken | placed
    return index
