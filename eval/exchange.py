"""Static exchange evaluation (SEE): what a move wins once all capturing on its square is done."""

from bitboards.attacks import RAY_THROUGH
from bitboards.basics import (
    bit,
    is_promotion,
    kind_of,
    opponent,
    origin_of,
    promoted_type,
    target_of,
    type_of,
)
from bitboards.layout import CASTLING, EN_PASSANT, KING, PAWN, Bitboard, Move, PieceType, Position
from bitboards.position import (
    attackers_of,
    king_square,
    moving_piece,
    occupancy,
    passed_pawn_square,
    sliders_attacking,
    victim_type,
)
from compiler.jit import inline, kernel
from compiler.records import Array, constant

# By piece type. A king is never captured, and `NO_TYPE` stands for an empty square.
EXCHANGE_VALUES: Array[int] = constant(int, [100, 320, 320, 500, 950, 0, 0])


@inline
def material_gain(position: Position, move: Move) -> int:
    """What a move other than castling wins if nothing recaptures."""
    gain = EXCHANGE_VALUES[victim_type(position, move)]
    if is_promotion(move):
        gain += EXCHANGE_VALUES[promoted_type(move)] - EXCHANGE_VALUES[PAWN]
    return gain


@inline
def cheapest_type(position: Position, candidates: Bitboard) -> PieceType:
    for piece_type in range(KING):
        if candidates & position.by_type[piece_type]:
            return piece_type
    return KING


@kernel
def see_reaches(position: Position, move: Move, threshold: int) -> bool:
    """Whether `move` wins at least `threshold`, if each side recaptures with its cheapest piece.

    Either side may stop capturing. The mover's pins are respected; the opponent's are not known.
    """
    if kind_of(move) == CASTLING:
        return threshold <= 0
    surplus = material_gain(position, move) - threshold
    if surplus < 0:
        return False
    exposed = promoted_type(move) if is_promotion(move) else type_of(moving_piece(position, move))
    surplus -= EXCHANGE_VALUES[exposed]
    if surplus >= 0:
        return True

    us, target = position.side, target_of(move)
    occupied = occupancy(position) ^ bit(origin_of(move))
    if kind_of(move) == EN_PASSANT:
        occupied ^= bit(passed_pawn_square(target))
    free = ~position.pinned | RAY_THROUGH[king_square(position, us)][target]
    attackers = attackers_of(position, target, occupied) & occupied & free

    # `loser` is the side that falls short unless it captures next.
    loser = opponent(us)
    while attackers & position.by_colour[loser]:
        candidates = attackers & position.by_colour[loser]
        piece_type = cheapest_type(position, candidates)
        if piece_type == KING and attackers != candidates:
            break
        loser = opponent(loser)
        surplus = -surplus - 1 - EXCHANGE_VALUES[piece_type]
        if surplus >= 0:  # ahead even if this piece is lost too
            break
        candidates &= position.by_type[piece_type]
        occupied ^= candidates & -candidates
        attackers = (attackers | sliders_attacking(position, target, occupied)) & occupied & free
    return loser != us
