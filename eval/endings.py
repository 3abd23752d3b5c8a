"""Endings in which extra material does not win, and which an evaluation therefore misjudges."""

from bitboards.attacks import KING_ATTACKS
from bitboards.basics import bit, contains, has_several, is_on_one_colour, opponent, seen_by
from bitboards.layout import (
    BISHOP,
    DARK_SQUARES,
    FILE_A,
    FILE_H,
    KING,
    KNIGHT,
    PAWN,
    Bitboard,
    Colour,
    Position,
)
from bitboards.position import pieces_of, straight_sliders
from compiler.intrinsics import count_bits
from compiler.jit import inline, kernel

_A8, _H8 = 56, 63


@inline
def _is_corner_held(position: Position, colour: Colour, pawns: Bitboard) -> bool:
    """Rook pawns never pass a king in the corner, unless a bishop of its colour drives it out."""
    if pawns & ~FILE_A and pawns & ~FILE_H:
        return False
    corner = seen_by(colour, _A8 if pawns & FILE_A else _H8)
    same_colour = DARK_SQUARES if contains(DARK_SQUARES, corner) else ~DARK_SQUARES
    has_help = pieces_of(position, colour, BISHOP) & same_colour | pieces_of(
        position, colour, KNIGHT
    )
    defender = pieces_of(position, opponent(colour), KING)
    return not has_help and defender & (KING_ATTACKS[corner] | bit(corner)) != 0


@kernel
def _cannot_force_mate(position: Position, colour: Colour) -> bool:
    """For minor pieces alone. Two knights need an enemy pawn, whose moves put off the stalemate."""
    knights, bishops = pieces_of(position, colour, KNIGHT), pieces_of(position, colour, BISHOP)
    if not knights:
        return is_on_one_colour(bishops)
    if bishops or count_bits(knights) > 2:
        return False
    return not has_several(knights) or position.by_type[PAWN] == 0


@inline
def cannot_win(position: Position, colour: Colour) -> bool:
    """Whether `colour` has no win but by a short tactic, which is the search's to find."""
    if straight_sliders(position) & position.by_colour[colour]:
        return False
    pawns = pieces_of(position, colour, PAWN)
    return (
        _is_corner_held(position, colour, pawns) if pawns else _cannot_force_mate(position, colour)
    )
