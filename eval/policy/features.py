"""Which of the policy's rows a position and each of its moves use.

The mover sees the board from its own end, mirrored so that its king stands on files a to d.
"""

from bitboards.attacks import (
    KING_ATTACKS,
    PATH_AHEAD,
    PAWN_ATTACKS,
    pawn_attacks,
    pawn_pushes,
    piece_attacks,
)
from bitboards.basics import (
    bit,
    colour_of,
    contains,
    distance,
    file_of,
    kind_of,
    opponent,
    origin_of,
    placement,
    rank_of,
    seen_by,
    squares,
    target_of,
    type_of,
)
from bitboards.layout import (
    CASTLING,
    FILE_A,
    KING,
    KNIGHT,
    NO_TYPE,
    PAWN,
    QUEEN,
    Bitboard,
    Colour,
    Move,
    Position,
    Square,
)
from bitboards.moves.generation import list_legal_moves
from bitboards.position import (
    is_noisy,
    king_square,
    moving_piece,
    occupancy,
    pieces_of,
    sliders_attacking,
    victim_type,
)
from compiler.intrinsics import count_bits
from compiler.jit import inline, kernel
from eval.exchange import EXCHANGE_VALUES, see_reaches
from eval.layout import INPUTS
from eval.policy.layout import (
    BEARINGS,
    BIAS,
    CHANGES,
    ORIGINS,
    PIECES,
    PRESSURES,
    PURPOSES,
    RESCUES,
    SCOPES,
    TACTICS,
    TARGETS,
    THREATS,
    Choice,
)
from eval.policy.safety import harm_after, harm_before

_SPECIAL_KINDS = 48  # the purposes before these are a piece's distance from the enemy king


@inline
def _attacked_by(position: Position, colour: Colour) -> Bitboard:
    attacked = pawn_attacks(colour, pieces_of(position, colour, PAWN))
    for piece_type in range(KNIGHT, NO_TYPE):
        for square in squares(pieces_of(position, colour, piece_type)):
            attacked |= piece_attacks(piece_type, square, occupancy(position))
    return attacked


@inline
def _safety(choice: Choice, colour: Colour, square: Square) -> int:
    """Whether a piece is attacked, and whether it is defended."""
    is_attacked = contains(choice.attacked[opponent(colour)], square)
    return 2 * is_attacked + contains(choice.attacked[colour], square)


@inline
def _reach(position: Position, mover: int, square: Square, occupied: Bitboard) -> Bitboard:
    if mover == PAWN:
        return PAWN_ATTACKS[position.side][square]
    return piece_attacks(mover, square, occupied)


@inline
def _threatened_type(choice: Choice, position: Position, mover: int, reach: Bitboard) -> int:
    """The dearest enemy piece within reach that is loose, or dearer than its attacker."""
    them, threatened = opponent(position.side), NO_TYPE
    for piece_type in range(KING):
        is_dearer = EXCHANGE_VALUES[piece_type] > EXCHANGE_VALUES[mover] and mover != KING
        targets = reach if is_dearer else reach & ~choice.attacked[them]
        threatened = piece_type if targets & pieces_of(position, them, piece_type) else threatened
    return threatened


@inline
def _purpose(position: Position, move: Move, mover: int) -> int:
    if kind_of(move) >= CASTLING:
        return _SPECIAL_KINDS + kind_of(move)
    king, target = king_square(position, opponent(position.side)), target_of(move)
    return 8 * mover + distance(king, target)


@inline
def _under_attack(choice: Choice, position: Position) -> Bitboard:
    return position.by_colour[position.side] & choice.attacked[opponent(position.side)]


@inline
def _pressure(position: Position, reach: Bitboard) -> int:
    """How many enemy pieces are within reach, and how many squares by their king, up to two."""
    them = opponent(position.side)
    pieces, ring = position.by_colour[them], KING_ATTACKS[king_square(position, them)]
    return 3 * min(count_bits(reach & pieces), 2) + min(count_bits(reach & ring), 2)


@inline
def _pawns_ahead(position: Position, square: Square) -> int:
    """Whether the file ahead holds our pawn, or theirs, and whether those beside it hold theirs."""
    us, path = position.side, PATH_AHEAD[position.side][square]
    file = path & FILE_A << file_of(square)
    ours, theirs = pieces_of(position, us, PAWN), pieces_of(position, opponent(us), PAWN)
    return 4 * (ours & file != 0) + 2 * (theirs & file != 0) + (theirs & (path ^ file) != 0)


@inline
def _bearing(position: Position, square: Square) -> int:
    """How many ranks ahead the enemy king stands, and how many files aside."""
    us, king = position.side, king_square(position, opponent(position.side))
    ahead = rank_of(seen_by(us, king)) - rank_of(seen_by(us, square))
    return 8 * (7 + ahead) + abs(file_of(king) - file_of(square))


@inline
def _departure(choice: Choice, position: Position, mover: int, origin: Square) -> int:
    """A piece's scope where it stands, whether it threatens, and whether it is in another's way."""
    ours, occupied = position.by_colour[position.side], occupancy(position)
    reach = _reach(position, mover, origin, occupied)
    threatens = _threatened_type(choice, position, mover, reach) != NO_TYPE
    blocks = sliders_attacking(position, origin, occupied) & ours != 0
    return 4 * min(count_bits(reach & ~ours) // 2, 5) + 2 * threatens + blocks


@inline
def _arrival(choice: Choice, position: Position, move: Move, mover: int, reach: Bitboard) -> int:
    """Whether a piece will guard a loose one, face a king or queen, or be open to a pawn's push."""
    us, them, target = position.side, opponent(position.side), target_of(move)
    others = position.by_colour[us] & ~(position.by_type[KING] | bit(origin_of(move)))
    guards = reach & others & ~choice.attacked[us] != 0
    royals = pieces_of(position, them, KING) | pieces_of(position, them, QUEEN)
    faces = _reach(position, mover, target, 0) & royals != 0
    pushed = pawn_pushes(them, pieces_of(position, them, PAWN)) & ~occupancy(position)
    return 4 * guards + 2 * faces + (PAWN_ATTACKS[us][target] & pushed != 0)


@inline
def _find_traits(choice: Choice, position: Position, index: int, flip: int) -> None:
    move, traits, them = choice.list.moves[index], choice.traits[index], opponent(position.side)
    mover, origin = type_of(moving_piece(position, move)), origin_of(move)
    reach = _reach(position, mover, target_of(move), occupancy(position) ^ bit(origin))
    is_safe, takes = see_reaches(position, move, 0), is_noisy(position, move)
    exchange = is_safe + (is_safe and takes and see_reaches(position, move, 1))
    victim = victim_type(position, move) if takes else NO_TYPE
    checks = reach & pieces_of(position, them, KING) != 0
    threat = 7 * mover + _threatened_type(choice, position, mover, reach)
    traits[0] = ORIGINS + placement(mover, origin ^ flip)
    traits[1] = TARGETS + 2 * placement(mover, target_of(move) ^ flip) + is_safe
    traits[2] = TACTICS + 2 * (3 * (7 * mover + victim) + exchange) + checks
    traits[3] = THREATS + 4 * (2 * threat + is_safe) + _safety(choice, position.side, origin)
    scope = 12 * mover + min(count_bits(reach & ~position.by_colour[position.side]), 11)
    traits[4] = SCOPES + 4 * scope + _safety(choice, position.side, target_of(move))
    traits[5] = PURPOSES + _purpose(position, move, mover)
    harm = harm_after(position, _under_attack(choice, position), move, reach)
    traits[6] = RESCUES + 2 * (6 * (6 * mover + choice.harm) + harm) + is_safe
    pressure = 9 * mover + _pressure(position, reach)
    traits[7] = PRESSURES + 8 * pressure + _pawns_ahead(position, target_of(move))
    traits[8] = BEARINGS + 120 * mover + _bearing(position, target_of(move))
    departure = 24 * mover + _departure(choice, position, mover, origin)
    traits[9] = CHANGES + 8 * departure + _arrival(choice, position, move, mover, reach)


@kernel
def describe_choice(choice: Choice, position: Position) -> int:
    """Fill all but the chances. Return the number of legal moves."""
    us = position.side
    flip = seen_by(us, 7 * (file_of(king_square(position, us)) >= 4))
    for colour in range(2):
        choice.attacked[colour] = _attacked_by(position, colour)
    choice.harm = harm_before(position, _under_attack(choice, position))
    choice.inputs[0], choice.input_count = BIAS, 1
    for square in squares(occupancy(position)):
        piece = position.board[square]
        group = PIECES + INPUTS * _safety(choice, colour_of(piece), square)
        choice.inputs[choice.input_count] = group + placement(piece ^ us, square ^ flip)
        choice.input_count += 1
    for index in range(list_legal_moves(choice.list, position)):
        _find_traits(choice, position, index, flip)
    return choice.list.count
