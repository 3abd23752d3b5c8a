"""Squares, pieces and moves: how each is packed into an integer."""

from bitboards.layout import (
    DARK_SQUARES,
    KIND_SHIFT,
    KNIGHT,
    PROMOTION,
    RANK_1,
    TARGET_SHIFT,
    Bitboard,
    Colour,
    Move,
    Piece,
    PieceType,
    Square,
)
from compiler.intrinsics import lowest_bit, set_bits
from compiler.jit import inline

squares, lowest_square = set_bits, lowest_bit  # of a bitboard


@inline
def bit(square: Square) -> Bitboard:
    return 1 << square


@inline
def contains(bitboard: Bitboard, square: Square) -> bool:
    return (bitboard >> square) & 1 != 0


@inline
def has_several(bitboard: Bitboard) -> bool:
    return bitboard & (bitboard - 1) != 0


@inline
def file_of(square: Square) -> int:
    return square & 7


@inline
def rank_of(square: Square) -> int:
    return square >> 3


@inline
def distance(one: Square, other: Square) -> int:
    """In a king's steps."""
    return max(abs(file_of(one) - file_of(other)), abs(rank_of(one) - rank_of(other)))


@inline
def is_on_one_colour(bitboard: Bitboard) -> bool:
    return bitboard & DARK_SQUARES == 0 or bitboard & ~DARK_SQUARES == 0


@inline
def seen_by(colour: Colour, square: Square) -> Square:
    """The square as it is named when `colour` sits at the bottom of the board."""
    return square ^ (56 * colour)


@inline
def own_rank(colour: Colour, rank: int) -> Bitboard:
    """A rank, counted from zero at `colour`'s end of the board."""
    return RANK_1 << seen_by(colour, 8 * rank)


@inline
def forward(colour: Colour) -> int:
    """What a pawn's step adds to its square."""
    return 8 - 16 * colour


@inline
def opponent(colour: Colour) -> Colour:
    return colour ^ 1


@inline
def make_piece(colour: Colour, piece_type: PieceType) -> Piece:
    return 2 * piece_type + colour


@inline
def type_of(piece: Piece) -> PieceType:
    return piece >> 1


@inline
def colour_of(piece: Piece) -> Colour:
    return piece & 1


@inline
def placement(piece: Piece, square: Square) -> int:
    """One number for a piece on a square, to index tables with."""
    return 64 * piece + square


@inline
def pack_move(origin: Square, target: Square, kind: int) -> Move:
    return origin | target << TARGET_SHIFT | kind << KIND_SHIFT


@inline
def origin_of(move: Move) -> Square:
    return move & 63


@inline
def target_of(move: Move) -> Square:
    return (move >> TARGET_SHIFT) & 63


@inline
def kind_of(move: Move) -> int:
    return move >> KIND_SHIFT


@inline
def route_of(move: Move) -> int:
    """One number for a move's origin and target, to index tables with."""
    return move & ((1 << KIND_SHIFT) - 1)


@inline
def is_promotion(move: Move) -> bool:
    return kind_of(move) >= PROMOTION


@inline
def promoted_type(move: Move) -> PieceType:
    return kind_of(move) - PROMOTION + KNIGHT


@inline
def clamp(value: int, low: int, high: int) -> int:
    return max(low, min(value, high))
