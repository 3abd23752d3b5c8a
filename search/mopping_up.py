"""Mating a bare king. Every such position is won, so a learned evaluation sees no way forward."""

from bitboards.basics import contains, file_of, has_several, opponent, rank_of
from bitboards.exchange import EXCHANGE_VALUES
from bitboards.intrinsics import count_bits
from bitboards.jit import inline, kernel
from bitboards.layout import BISHOP, BLACK, DARK_SQUARES, KING, KNIGHT, WHITE, Position, Square
from bitboards.position import king_square, straight_sliders
from eval.layout import MAX_EVALUATION, Score

_WON = 1500
_EDGE_STEP, _CORNER_STEP, _KING_STEP = 30, 80, 15


@inline
def is_mopping_up(position: Position) -> bool:
    """One king is bare, and the other side's pieces are enough to force mate."""
    if has_several(position.by_colour[WHITE]) and has_several(position.by_colour[BLACK]):
        return False
    bishops = position.by_type[BISHOP]
    has_both_colours = bishops & DARK_SQUARES != 0 and bishops & ~DARK_SQUARES != 0
    has_helper = bishops != 0 and position.by_type[KNIGHT] != 0
    return straight_sliders(position) != 0 or has_both_colours or has_helper


@inline
def _confinement(position: Position, king: Square) -> Score:
    """Any edge will do, but a single bishop mates only in a corner of its own colour."""
    file, rank, bishops = file_of(king), rank_of(king), position.by_type[BISHOP]
    if straight_sliders(position) or has_several(bishops):
        return _EDGE_STEP * (abs(2 * file - 7) + abs(2 * rank - 7)) // 2
    is_a1_the_corner = (bishops & DARK_SQUARES != 0) == contains(DARK_SQUARES, 0)
    return _CORNER_STEP * abs(file + rank - 7 if is_a1_the_corner else file - rank)


@kernel
def mop_up(position: Position) -> Score:
    """The winner keeps its men, drives the king to where it can be mated, and follows it there."""
    winner = WHITE if has_several(position.by_colour[WHITE]) else BLACK
    hunter, prey = king_square(position, winner), king_square(position, opponent(winner))
    gap = abs(file_of(hunter) - file_of(prey)) + abs(rank_of(hunter) - rank_of(prey))
    score = _WON + _confinement(position, prey) - _KING_STEP * gap
    for piece_type in range(KING):
        score += EXCHANGE_VALUES[piece_type] * count_bits(position.by_type[piece_type])
    score = min(score, MAX_EVALUATION)
    return score if position.side == winner else -score
