"""Finds the linear evaluation's features in a position. Their worth is decided elsewhere."""

from bitboards import geometry
from bitboards.attacks import KING_ATTACKS, PATH_AHEAD, pawn_attacks, pawn_pushes, piece_attacks
from bitboards.basics import (
    contains,
    distance,
    file_of,
    forward,
    has_several,
    opponent,
    rank_of,
    seen_by,
    squares,
)
from bitboards.layout import (
    BISHOP,
    BLACK,
    FILE_A,
    KING,
    KNIGHT,
    PAWN,
    QUEEN,
    ROOK,
    WHITE,
    Bitboard,
    Colour,
    PieceType,
    Position,
    Square,
)
from bitboards.position import king_square, occupancy, pieces_of
from compiler.intrinsics import count_bits
from compiler.jit import inline, kernel
from compiler.records import Array, constant
from eval.layout import Features
from eval.linear.terms import FULL_PHASE, START

MATERIAL, PLACEMENT, ROOK_FILE = START["material"], START["placement"], START["rook_file"]
CENTRE_CONTROL, MOBILITY = START["centre_control"], START["mobility"]
DOUBLED_PAWN, ISOLATED_PAWN = START["doubled_pawn"], START["isolated_pawn"]
DEFENDED_PAWN, ABREAST_PAWN = START["defended_pawn"], START["abreast_pawn"]
PASSED_PAWN, BLOCKED_PASSED_PAWN = START["passed_pawn"], START["blocked_passed_pawn"]
PASSED_PAWN_ESCORT, BISHOP_PAIR = START["passed_pawn_escort"], START["bishop_pair"]
PAWN_SHIELD, KING_ATTACK = START["pawn_shield"], START["king_attack"]
THREAT, TEMPO = START["threat"], START["tempo"]

_CENTRE = geometry.bitboard_of((27, 28, 35, 36))
_BESIDE: Array[Bitboard] = constant(
    int, [geometry.bitboard_of(s for s in range(64) if abs(s % 8 - f) == 1) for f in range(8)]
)
_SHELTER: Array[Array[Bitboard]] = constant(
    int,
    [[geometry.in_front(colour, square, 2) for square in range(64)] for colour in (WHITE, BLACK)],
)


@inline
def _add(features: Features, colour: Colour, index: int, amount: int) -> None:
    features.indices[features.count] = index
    features.amounts[features.count] = amount if colour == WHITE else -amount
    features.count += amount != 0


@inline
def _add_placement(features: Features, us: Colour, piece_type: PieceType, square: Square) -> None:
    file = min(file_of(square), 7 - file_of(square))
    _add(features, us, PLACEMENT + 32 * piece_type + 4 * rank_of(seen_by(us, square)) + file, 1)


@inline
def _add_passed_pawn(features: Features, position: Position, us: Colour, square: Square) -> None:
    rank, ahead = rank_of(seen_by(us, square)), square + forward(us)
    chaser, escort = king_square(position, opponent(us)), king_square(position, us)
    _add(features, us, PASSED_PAWN + rank, 1)
    _add(features, us, BLOCKED_PASSED_PAWN + rank, contains(occupancy(position), ahead))
    lead = distance(chaser, ahead) - distance(escort, ahead)
    _add(features, us, PASSED_PAWN_ESCORT + rank, lead)


@inline
def _add_pawns(features: Features, position: Position, us: Colour) -> None:
    pawns, enemy_pawns = pieces_of(position, us, PAWN), pieces_of(position, opponent(us), PAWN)
    attacks = pawn_attacks(us, pawns)
    enemy_pieces = position.by_colour[opponent(us)] ^ enemy_pawns
    _add(features, us, MATERIAL + PAWN, count_bits(pawns))
    _add(features, us, CENTRE_CONTROL, count_bits(attacks & _CENTRE))
    _add(features, us, DOUBLED_PAWN, count_bits(pawn_pushes(us, pawns) & pawns))
    _add(features, us, THREAT, count_bits(attacks & enemy_pieces))
    for square in squares(pawns):
        rank = rank_of(seen_by(us, square))
        _add_placement(features, us, PAWN, square)
        _add(features, us, ISOLATED_PAWN, pawns & _BESIDE[file_of(square)] == 0)
        _add(features, us, DEFENDED_PAWN + rank, contains(attacks, square))
        _add(features, us, ABREAST_PAWN + rank, contains(attacks, square + forward(us)))
        if enemy_pawns & PATH_AHEAD[us][square] == 0:
            _add_passed_pawn(features, position, us, square)


@inline
def _add_pieces(features: Features, position: Position, us: Colour, piece_type: PieceType) -> None:
    them, pieces = opponent(us), pieces_of(position, us, piece_type)
    usable = ~(position.by_colour[us] | pawn_attacks(them, pieces_of(position, them, PAWN)))
    king_ring = KING_ATTACKS[king_square(position, them)]
    majors = pieces_of(position, them, ROOK) | pieces_of(position, them, QUEEN)
    _add(features, us, MATERIAL + piece_type, count_bits(pieces))
    for square in squares(pieces):
        attacks = piece_attacks(piece_type, square, occupancy(position))
        _add_placement(features, us, piece_type, square)
        _add(features, us, MOBILITY + 28 * (piece_type - KNIGHT) + count_bits(attacks & usable), 1)
        _add(features, us, CENTRE_CONTROL + 1, count_bits(attacks & _CENTRE))
        _add(features, us, KING_ATTACK + piece_type - KNIGHT, count_bits(attacks & king_ring))
        if piece_type <= BISHOP:
            _add(features, us, THREAT + 1, count_bits(attacks & majors))
        elif piece_type == ROOK:
            pawns = position.by_type[PAWN] & (FILE_A << file_of(square))
            _add(features, us, ROOK_FILE + (pawns != 0), pawns & position.by_colour[us] == 0)


@kernel
def _add_side(features: Features, position: Position, us: Colour) -> None:
    _add_pawns(features, position, us)
    for piece_type in range(KNIGHT, KING):
        _add_pieces(features, position, us, piece_type)
    king = king_square(position, us)
    shield = count_bits(_SHELTER[us][king] & pieces_of(position, us, PAWN))
    _add_placement(features, us, KING, king)
    _add(features, us, PAWN_SHIELD + min(shield, 3), 1)
    _add(features, us, BISHOP_PAIR, has_several(pieces_of(position, us, BISHOP)))


@kernel
def find_features(features: Features, position: Position) -> None:
    """List the features of both sides, and the phase of the game."""
    minors = count_bits(position.by_type[KNIGHT] | position.by_type[BISHOP])
    majors = 2 * count_bits(position.by_type[ROOK]) + 4 * count_bits(position.by_type[QUEEN])
    features.phase = min(minors + majors, FULL_PHASE)
    features.count = 0
    _add_side(features, position, WHITE)
    _add_side(features, position, BLACK)
    _add(features, position.side, TEMPO, 1)
