"""Which squares each piece attacks.

A slider is looked up one line at a time. That takes two lookups where whole-piece tables take
one, but 128 KB where they take 840, which leaves the cache to the network.
"""

from bitboards import geometry
from bitboards.basics import forward
from bitboards.geometry import ANTIDIAGONAL, DIAGONAL, FILE, INDEX_BITS, RANK
from bitboards.layout import (
    BISHOP,
    FILE_A,
    FILE_H,
    KING,
    KNIGHT,
    ROOK,
    Bitboard,
    Colour,
    PieceType,
    Square,
)
from compiler.cpu import target_level
from compiler.intrinsics import extract_bits, rotate, shift_down
from compiler.jit import inline
from compiler.records import Array, constant

_USES_PEXT = target_level().uses_pext
_SQUARES, _LINES = range(64), range(4)

PAWN_ATTACKS: Array[Array[Bitboard]] = constant(
    int, [[geometry.leaps(square, steps) for square in _SQUARES] for steps in geometry.PAWN_STEPS]
)
KNIGHT_ATTACKS: Array[Bitboard] = constant(
    int, [geometry.leaps(square, geometry.KNIGHT_STEPS) for square in _SQUARES]
)
KING_ATTACKS: Array[Bitboard] = constant(
    int, [geometry.leaps(square, geometry.KING_STEPS) for square in _SQUARES]
)
BISHOP_RAYS: Array[Bitboard] = constant(
    int, [geometry.empty_board_reach(square, (DIAGONAL, ANTIDIAGONAL)) for square in _SQUARES]
)
ROOK_RAYS: Array[Bitboard] = constant(
    int, [geometry.empty_board_reach(square, (RANK, FILE)) for square in _SQUARES]
)
BETWEEN: Array[Array[Bitboard]] = constant(int, list(map(geometry.squares_between, _SQUARES)))
RAY_THROUGH: Array[Array[Bitboard]] = constant(int, list(map(geometry.rays_through, _SQUARES)))
PATH_AHEAD: Array[Array[Bitboard]] = constant(
    int, [[geometry.in_front(colour, square, 7) for square in _SQUARES] for colour in range(2)]
)

_BLOCKER_MASKS: Array[Array[Bitboard]] = constant(
    int, [[geometry.blocker_mask(square, line) for line in _LINES] for square in _SQUARES]
)
_MAGICS: Array[Array[int]] = constant(
    int, [[geometry.magic(square, line) for line in _LINES] for square in _SQUARES]
)
_LINE_ATTACKS: Array[Array[Array[Bitboard]]] = constant(
    int, [[geometry.line_attack_table(sq, line, _USES_PEXT) for line in _LINES] for sq in _SQUARES]
)


@inline
def _index_by_pext(square: Square, line: int, occupied: Bitboard) -> int:
    return extract_bits(occupied, _BLOCKER_MASKS[square][line])


@inline
def _index_by_magic(square: Square, line: int, occupied: Bitboard) -> int:
    blockers = occupied & _BLOCKER_MASKS[square][line]
    return shift_down(blockers * _MAGICS[square][line], 64 - INDEX_BITS)


_blocker_index = _index_by_pext if _USES_PEXT else _index_by_magic


@inline
def _along(line: int, square: Square, occupied: Bitboard) -> Bitboard:
    return _LINE_ATTACKS[square][line][_blocker_index(square, line, occupied)]


@inline
def bishop_attacks(square: Square, occupied: Bitboard) -> Bitboard:
    return _along(DIAGONAL, square, occupied) | _along(ANTIDIAGONAL, square, occupied)


@inline
def rook_attacks(square: Square, occupied: Bitboard) -> Bitboard:
    return _along(RANK, square, occupied) | _along(FILE, square, occupied)


@inline
def piece_attacks(piece_type: PieceType, square: Square, occupied: Bitboard) -> Bitboard:
    """The attacks of any piece but a pawn."""
    if piece_type == KNIGHT:
        return KNIGHT_ATTACKS[square]
    if piece_type == BISHOP:
        return bishop_attacks(square, occupied)
    if piece_type == ROOK:
        return rook_attacks(square, occupied)
    if piece_type == KING:
        return KING_ATTACKS[square]
    return bishop_attacks(square, occupied) | rook_attacks(square, occupied)


# No pawn stands on an end rank, so rotating its bitboard by a step never wraps around.


@inline
def pawn_pushes(colour: Colour, pawns: Bitboard) -> Bitboard:
    return rotate(pawns, forward(colour))


@inline
def pawn_attacks_west(colour: Colour, pawns: Bitboard) -> Bitboard:
    return rotate(pawns & ~FILE_A, forward(colour) - 1)


@inline
def pawn_attacks_east(colour: Colour, pawns: Bitboard) -> Bitboard:
    return rotate(pawns & ~FILE_H, forward(colour) + 1)


@inline
def pawn_attacks(colour: Colour, pawns: Bitboard) -> Bitboard:
    return pawn_attacks_west(colour, pawns) | pawn_attacks_east(colour, pawns)
