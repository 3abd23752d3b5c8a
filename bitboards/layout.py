"""The vocabulary of the rules, and the records that hold a position and its moves."""

from typing import Annotated

from compiler.records import Array, Int8, Int16, Int32, Record

Bitboard = int  # one bit a square, in a signed 64-bit integer
Square = int  # a1 is 0, b1 is 1, h8 is 63
Colour = int
PieceType = int
Piece = int  # twice the type, plus the colour
Move = int  # fifteen bits: origin, target and kind
Key = int  # a Zobrist hash

WHITE, BLACK = range(2)
PAWN, KNIGHT, BISHOP, ROOK, QUEEN, KING, NO_TYPE = range(7)
NO_PIECE = 2 * NO_TYPE
NO_SQUARE = 64

# Kinds of move. The four promotions follow, knight to queen. Castling is "king takes own rook".
NORMAL, DOUBLE_STEP, CASTLING, EN_PASSANT, PROMOTION = range(5)
TARGET_SHIFT, KIND_SHIFT, MOVE_BITS = 6, 12, 15
MOVE_MASK = (1 << MOVE_BITS) - 1
NO_MOVE = 0

# A piece has at most 27 moves and a square is reached from at most 16 others, which caps any
# board at 640 moves; the choice of promotions adds at most 66.
MAX_MOVES = 768
MAX_PLY = 250  # the longest line that is ever followed from one root
FIFTY_MOVES = 100  # in plies


def as_signed(bits: int) -> Bitboard:
    """The low 64 bits of a Python integer, as kernels hold them."""
    return (bits + (1 << 63)) % (1 << 64) - (1 << 63)


ALL_SQUARES = -1
FILE_A = 0x0101010101010101
FILE_H = as_signed(FILE_A << 7)
RANK_1 = 0xFF
RANK_8 = as_signed(RANK_1 << 56)
DARK_SQUARES = as_signed(0xAA55AA55AA55AA55)


class Position(Record):
    """Everything about one position. A move is made on a copy, so nothing is ever unmade."""

    by_type: Annotated[Array[Bitboard], 6]
    by_colour: Annotated[Array[Bitboard], 2]
    board: Annotated[Array[Int8], 64]  # the piece on each square
    key: Key
    pawn_key: Key
    piece_keys: Annotated[Array[Key], 2]  # each colour's pieces other than pawns
    checkers: Bitboard
    pinned: Bitboard  # pieces of the side to move that shield their king
    castling_rooks: Bitboard
    side: Int8
    en_passant: Int8  # the target square, only while the capture is legal
    halfmove_clock: Int16
    reversible_plies: Int16  # how many earlier positions this one could be a repetition of


class MoveList(Record):
    """Moves in no particular order. The bits above a move are free for sorting."""

    count: int
    only_counts: bool  # then `moves` is left incomplete
    moves: Annotated[Array[Int32], MAX_MOVES]


class KeyHistory(Record):
    """The keys of the game's latest positions, followed by those of the line being searched."""

    root: int  # the index of the position that the search starts from
    keys: Annotated[Array[Key], FIFTY_MOVES + MAX_PLY + 1]


class Perft(Record):
    """The stacks that counting moves needs."""

    positions: Annotated[Array[Position], MAX_PLY + 1]
    moves: Annotated[Array[MoveList], MAX_PLY]
