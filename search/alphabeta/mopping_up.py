"""Mop-up evaluation, for wins that take technique. To a network, their positions look alike."""

from bitboards.basics import contains, file_of, has_several, is_on_one_colour, opponent, rank_of
from bitboards.layout import (
    BISHOP,
    BLACK,
    DARK_SQUARES,
    KING,
    KNIGHT,
    PAWN,
    QUEEN,
    WHITE,
    Position,
    Square,
)
from bitboards.position import king_square, occupancy, straight_sliders
from compiler.intrinsics import count_bits
from compiler.jit import inline, kernel
from eval.exchange import EXCHANGE_VALUES
from eval.layout import MAX_EVALUATION, Score
from search.tuning import Tuning


@inline
def _has_no_bare_king(position: Position) -> bool:
    return has_several(position.by_colour[WHITE]) and has_several(position.by_colour[BLACK])


@inline
def is_mopping_up(position: Position) -> bool:
    """There is enough to force mate against a bare king, or a queen faces one lesser piece."""
    if _has_no_bare_king(position):
        is_duel = count_bits(occupancy(position)) == 4 and position.by_type[PAWN] == 0
        return is_duel and count_bits(position.by_type[QUEEN]) == 1
    bishops = position.by_type[BISHOP]
    has_helper = bishops != 0 and position.by_type[KNIGHT] != 0
    return straight_sliders(position) != 0 or not is_on_one_colour(bishops) or has_helper


@inline
def _confinement(tuning: Tuning, position: Position, king: Square) -> Score:
    """Any edge will do, but a single bishop mates only in a corner of its own colour.

    The way there is measured as the crow flies, so that every step out of a wrong corner counts.
    """
    file, rank, bishops = file_of(king), rank_of(king), position.by_type[BISHOP]
    if straight_sliders(position) or has_several(bishops):
        return tuning.mopping_up_edge * (abs(2 * file - 7) + abs(2 * rank - 7)) // 2
    if (bishops & DARK_SQUARES != 0) != contains(DARK_SQUARES, 0):
        file = 7 - file  # now the corners are a1 and h8
    if file + rank > 7:
        file, rank = 7 - file, 7 - rank
    return tuning.mopping_up_corner * (7 * 7 - file * file - rank * rank) // 7


@inline
def _material(position: Position) -> Score:
    total = 0
    for piece_type in range(KING):
        total += EXCHANGE_VALUES[piece_type] * count_bits(position.by_type[piece_type])
    return total


@kernel
def mop_up(tuning: Tuning, position: Position) -> Score:
    """The winner keeps its pieces, drives the king to where it can be mated, and follows it."""
    is_duel = _has_no_bare_king(position)
    force = position.by_type[QUEEN] if is_duel else ~position.by_type[KING]
    winner = WHITE if position.by_colour[WHITE] & force else BLACK
    hunter, prey = king_square(position, winner), king_square(position, opponent(winner))
    gap = abs(file_of(hunter) - file_of(prey)) + abs(rank_of(hunter) - rank_of(prey))
    score = tuning.queen_ending_score if is_duel else tuning.mopping_up_score + _material(position)
    score += _confinement(tuning, position, prey) - tuning.mopping_up_closeness * gap
    return min(score, MAX_EVALUATION) * (1 if position.side == winner else -1)
