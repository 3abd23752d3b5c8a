"""Questions about a position: what stands where, and what attacks what."""

from bitboards.attacks import (
    KING_ATTACKS,
    KNIGHT_ATTACKS,
    PAWN_ATTACKS,
    bishop_attacks,
    pawn_attacks,
    piece_attacks,
    rook_attacks,
)
from bitboards.basics import (
    bit,
    kind_of,
    lowest_square,
    opponent,
    origin_of,
    squares,
    target_of,
    type_of,
)
from bitboards.layout import (
    BISHOP,
    BLACK,
    CASTLING,
    EN_PASSANT,
    KING,
    KNIGHT,
    NO_PIECE,
    PAWN,
    QUEEN,
    ROOK,
    WHITE,
    Bitboard,
    Colour,
    Move,
    Piece,
    PieceType,
    Position,
    Square,
)
from compiler.jit import inline, kernel


@inline
def occupancy(position: Position) -> Bitboard:
    return position.by_colour[WHITE] | position.by_colour[BLACK]


@inline
def pieces_of(position: Position, colour: Colour, piece_type: PieceType) -> Bitboard:
    return position.by_colour[colour] & position.by_type[piece_type]


@inline
def king_square(position: Position, colour: Colour) -> Square:
    return lowest_square(pieces_of(position, colour, KING))


@inline
def diagonal_sliders(position: Position) -> Bitboard:
    return position.by_type[BISHOP] | position.by_type[QUEEN]


@inline
def straight_sliders(position: Position) -> Bitboard:
    return position.by_type[ROOK] | position.by_type[QUEEN]


@inline
def non_pawn_material(position: Position) -> Bitboard:
    """All that the mover has besides pawns and the king."""
    return position.by_colour[position.side] & ~(position.by_type[PAWN] | position.by_type[KING])


@inline
def sliders_attacking(position: Position, square: Square, occupied: Bitboard) -> Bitboard:
    return (bishop_attacks(square, occupied) & diagonal_sliders(position)) | (
        rook_attacks(square, occupied) & straight_sliders(position)
    )


@inline
def attackers_of(position: Position, square: Square, occupied: Bitboard) -> Bitboard:
    """The pieces of both colours that attack `square`, if only `occupied` blocks the way."""
    return (
        (PAWN_ATTACKS[BLACK][square] & pieces_of(position, WHITE, PAWN))
        | (PAWN_ATTACKS[WHITE][square] & pieces_of(position, BLACK, PAWN))
        | (KNIGHT_ATTACKS[square] & position.by_type[KNIGHT])
        | (KING_ATTACKS[square] & position.by_type[KING])
        | sliders_attacking(position, square, occupied)
    )


@inline
def is_threatened(position: Position, square: Square, occupied: Bitboard) -> bool:
    """Whether the side that is not to move attacks `square`."""
    enemies = position.by_colour[opponent(position.side)]
    return attackers_of(position, square, occupied) & enemies != 0


@kernel
def threatened_squares(position: Position) -> Bitboard:
    """All that the side not to move attacks. Its sliders see through the king that faces them."""
    them = opponent(position.side)
    enemies = position.by_colour[them]
    occupied = occupancy(position) ^ pieces_of(position, position.side, KING)
    attacked = pawn_attacks(them, pieces_of(position, them, PAWN))
    for square in squares(enemies & position.by_type[KNIGHT]):
        attacked |= KNIGHT_ATTACKS[square]
    for square in squares(enemies & diagonal_sliders(position)):
        attacked |= bishop_attacks(square, occupied)
    for square in squares(enemies & straight_sliders(position)):
        attacked |= rook_attacks(square, occupied)
    return attacked | KING_ATTACKS[king_square(position, them)]


@inline
def moving_piece(position: Position, move: Move) -> Piece:
    return position.board[origin_of(move)]


@inline
def victim_type(position: Position, move: Move) -> PieceType:
    """What a noisy move captures: `NO_TYPE` for a plain promotion."""
    return PAWN if kind_of(move) == EN_PASSANT else type_of(position.board[target_of(move)])


@inline
def is_noisy(position: Position, move: Move) -> bool:
    """Whether a move changes the material: a capture or a promotion. Other moves are quiet."""
    kind = kind_of(move)
    return (kind > CASTLING) | ((kind < CASTLING) & (position.board[target_of(move)] != NO_PIECE))


@inline
def checking_squares(position: Position, piece_type: PieceType) -> Bitboard:
    """From where a piece of the side to move would attack the enemy king."""
    them = opponent(position.side)
    king = king_square(position, them)
    if piece_type == PAWN:
        return PAWN_ATTACKS[them][king]
    return 0 if piece_type == KING else piece_attacks(piece_type, king, occupancy(position))


@inline
def passed_pawn_square(en_passant: Square) -> Square:
    """Where the pawn stands that a capture on `en_passant` removes."""
    return en_passant ^ 8


@kernel
def can_capture_en_passant(position: Position, origin: Square, target: Square) -> bool:
    """Two pawns leave their squares at once, so the king's safety is worked out afresh."""
    victim = bit(passed_pawn_square(target))
    occupied = occupancy(position) ^ bit(origin) ^ bit(target) ^ victim
    enemies = position.by_colour[opponent(position.side)] ^ victim
    return attackers_of(position, king_square(position, position.side), occupied) & enemies == 0
