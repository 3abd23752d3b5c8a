"""Whether any fifteen bits are a legal move here, without generating the moves.

Remembered moves need this: they may come from a sibling position, a hash collision or a table
entry that two threads wrote at once.
"""

from bitboards.attacks import PAWN_ATTACKS, piece_attacks
from bitboards.basics import (
    bit,
    contains,
    forward,
    is_promotion,
    kind_of,
    opponent,
    origin_of,
    own_rank,
    target_of,
    type_of,
)
from bitboards.layout import CASTLING, DOUBLE_STEP, EN_PASSANT, NORMAL, PAWN, Move, Position
from bitboards.moves.castling import can_castle
from bitboards.moves.generation import END_RANKS, check_mask, pin_mask
from bitboards.position import (
    can_capture_en_passant,
    is_threatened,
    king_square,
    occupancy,
    threatened_squares,
)
from compiler.jit import inline, kernel


@inline
def _pawn_can_reach(position: Position, move: Move) -> bool:
    origin, target, us = origin_of(move), target_of(move), position.side
    ahead, empty = origin + forward(us), ~occupancy(position)
    if kind_of(move) == DOUBLE_STEP:
        is_on_course = contains(own_rank(us, 1), origin) and target == ahead + forward(us)
        return is_on_course and contains(empty, ahead) and contains(empty, target)
    reach = (bit(ahead) & empty) | (PAWN_ATTACKS[us][origin] & position.by_colour[opponent(us)])
    return contains(reach, target) and is_promotion(move) == contains(END_RANKS, target)


@kernel
def is_legal(position: Position, move: Move) -> bool:
    origin, target, kind, us = origin_of(move), target_of(move), kind_of(move), position.side
    ours, occupied, king = position.by_colour[us], occupancy(position), king_square(position, us)
    piece_type = type_of(position.board[origin])
    if not contains(ours, origin):
        return False
    if kind == CASTLING:
        has_right = origin == king and contains(position.castling_rooks & ours, target)
        if not has_right or position.checkers != 0:
            return False
        return can_castle(position, king, target, threatened_squares(position))
    if kind == EN_PASSANT:
        is_on_offer = piece_type == PAWN and target == position.en_passant
        if not is_on_offer or not contains(PAWN_ATTACKS[us][origin], target):
            return False
        return can_capture_en_passant(position, origin, target)

    if piece_type == PAWN:
        if not _pawn_can_reach(position, move):
            return False
    elif kind != NORMAL or not contains(
        piece_attacks(piece_type, origin, occupied) & ~ours, target
    ):
        return False
    if origin == king:
        return not is_threatened(position, target, occupied ^ bit(king))
    return contains(check_mask(position, king) & pin_mask(position, king, origin), target)
