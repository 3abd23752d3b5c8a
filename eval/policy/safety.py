"""Which piece the mover stands to lose, before a move and after it.

A piece is en prise if it is attacked by a cheaper one, or attacked and not defended.
"""

from bitboards.basics import bit, contains, opponent, origin_of, squares, target_of, type_of
from bitboards.layout import KING, Bitboard, Move, Position, Square
from bitboards.position import attackers_of, occupancy
from compiler.jit import inline
from eval.exchange import EXCHANGE_VALUES, cheapest_type

UNHARMED = 0  # any other harm is one more than the type of the dearest piece en prise


@inline
def _is_outbid(position: Position, square: Square, attackers: Bitboard) -> bool:
    attacker = cheapest_type(position, attackers)
    victim = type_of(position.board[square])
    return attacker != KING and EXCHANGE_VALUES[attacker] < EXCHANGE_VALUES[victim]


@inline
def _harm(
    position: Position, pieces: Bitboard, unmoved: Bitboard, arrival: Bitboard, guarded: Bitboard
) -> int:
    """The harm among `pieces`. A piece that has arrived blocks lines, and defends `guarded`."""
    harm, enemies = UNHARMED, position.by_colour[opponent(position.side)]
    for square in squares(pieces & unmoved & ~position.by_type[KING]):
        everyone = attackers_of(position, square, unmoved | arrival) & unmoved
        attackers = everyone & enemies
        is_defended = everyone != attackers or contains(guarded, square)
        if attackers and (not is_defended or _is_outbid(position, square, attackers)):
            harm = max(harm, 1 + type_of(position.board[square]))
    return harm


@inline
def harm_before(position: Position, attacked: Bitboard) -> int:
    """`attacked` holds the mover's pieces that are under attack."""
    return _harm(position, attacked, occupancy(position), 0, 0)


@inline
def harm_after(position: Position, attacked: Bitboard, move: Move, reach: Bitboard) -> int:
    """As `harm_before`, for the pieces that stay. The one that moves will attack `reach`."""
    arrival = bit(target_of(move))
    unmoved = occupancy(position) & ~(bit(origin_of(move)) | arrival)
    return _harm(position, attacked, unmoved, arrival, reach)
