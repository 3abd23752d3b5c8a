"""Making moves, and keeping a position's keys, checkers and pins in step with its pieces."""

from bitboards.attacks import BETWEEN, BISHOP_RAYS, KNIGHT_ATTACKS, PAWN_ATTACKS, ROOK_RAYS
from bitboards.basics import (
    bit,
    colour_of,
    has_several,
    is_promotion,
    kind_of,
    make_piece,
    opponent,
    origin_of,
    own_rank,
    promoted_type,
    squares,
    target_of,
    type_of,
)
from bitboards.layout import (
    BLACK,
    CASTLING,
    DOUBLE_STEP,
    EN_PASSANT,
    KING,
    KNIGHT,
    NO_PIECE,
    NO_SQUARE,
    PAWN,
    ROOK,
    Key,
    Move,
    Piece,
    Position,
    Square,
)
from bitboards.moves.castling import castled_king_square, castled_rook_square
from bitboards.position import (
    can_capture_en_passant,
    diagonal_sliders,
    king_square,
    moving_piece,
    occupancy,
    passed_pawn_square,
    pieces_of,
    straight_sliders,
)
from bitboards.zobrist import BLACK_TO_MOVE_KEY, EN_PASSANT_KEYS, PIECE_KEYS, castling_key
from compiler.intrinsics import clear, copy_into
from compiler.jit import inline, kernel


@inline
def _toggle(position: Position, piece: Piece, square: Square) -> None:
    key = PIECE_KEYS[piece][square]
    pawn_key = key if type_of(piece) == PAWN else 0
    position.by_type[type_of(piece)] ^= bit(square)
    position.by_colour[colour_of(piece)] ^= bit(square)
    position.key ^= key
    position.pawn_key ^= pawn_key
    position.piece_keys[colour_of(piece)] ^= key ^ pawn_key


@inline
def _put(position: Position, piece: Piece, square: Square) -> None:
    _toggle(position, piece, square)
    position.board[square] = piece


@inline
def _lift(position: Position, piece: Piece, square: Square) -> None:
    _toggle(position, piece, square)
    position.board[square] = NO_PIECE


@inline
def _find_checks_and_pins(position: Position) -> None:
    """A slider aimed at the king checks if nothing is in the way, and pins if one piece is."""
    us = position.side
    king, occupied = king_square(position, us), occupancy(position)
    enemies = position.by_colour[opponent(us)]
    checkers = enemies & (
        (PAWN_ATTACKS[us][king] & position.by_type[PAWN])
        | (KNIGHT_ATTACKS[king] & position.by_type[KNIGHT])
    )
    snipers = enemies & (
        (BISHOP_RAYS[king] & diagonal_sliders(position))
        | (ROOK_RAYS[king] & straight_sliders(position))
    )
    pinned = 0
    for sniper in squares(snipers):
        shield = BETWEEN[king][sniper] & occupied
        checkers |= 0 if shield else bit(sniper)
        pinned |= 0 if has_several(shield) else shield
    position.checkers = checkers
    position.pinned = pinned & ~enemies


@inline
def _offer_en_passant(position: Position, target: Square) -> None:
    """Record the square only if a capture there is legal, or repetitions would be missed."""
    us = position.side
    for origin in squares(PAWN_ATTACKS[opponent(us)][target] & pieces_of(position, us, PAWN)):
        if can_capture_en_passant(position, origin, target):
            position.en_passant = target
            position.key ^= EN_PASSANT_KEYS[target]
            return


@inline
def _pass_turn(position: Position) -> None:
    position.key ^= BLACK_TO_MOVE_KEY ^ EN_PASSANT_KEYS[position.en_passant]
    position.en_passant = NO_SQUARE
    position.side = opponent(position.side)


@inline
def _move_pieces(position: Position, move: Move, piece: Piece, victim: Piece) -> None:
    origin, target, us = origin_of(move), target_of(move), colour_of(piece)
    _lift(position, piece, origin)
    if victim != NO_PIECE:
        _toggle(position, victim, target)
    if kind_of(move) < CASTLING:
        _put(position, piece, target)
    elif is_promotion(move):
        _put(position, make_piece(us, promoted_type(move)), target)
    elif kind_of(move) == EN_PASSANT:
        _lift(position, make_piece(opponent(us), PAWN), passed_pawn_square(target))
        _put(position, piece, target)
    else:  # castling: the king "took" its own rook, and now both come back
        position.board[target] = NO_PIECE
        _put(position, piece, castled_king_square(origin, target))
        _put(position, make_piece(us, ROOK), castled_rook_square(origin, target))


@kernel
def make_move(after: Position, before: Position, move: Move) -> None:
    """Fill `after`, which must be another record, with the result of a legal move."""
    origin, target = origin_of(move), target_of(move)
    piece, victim = moving_piece(before, move), before.board[target]
    copy_into(after, before)
    _move_pieces(after, move, piece, victim)

    is_capture = (victim != NO_PIECE) & (kind_of(move) != CASTLING)
    is_zeroing = is_capture | (type_of(piece) == PAWN)
    after.halfmove_clock = 0 if is_zeroing else before.halfmove_clock + 1
    after.reversible_plies = 0 if is_zeroing else before.reversible_plies + 1

    disturbed = own_rank(before.side, 0) if type_of(piece) == KING else bit(origin)
    lost_rights = before.castling_rooks & (disturbed | bit(target))
    if lost_rights:
        after.castling_rooks ^= lost_rights
        after.key ^= castling_key(lost_rights)

    _pass_turn(after)
    if kind_of(move) == DOUBLE_STEP:
        _offer_en_passant(after, (origin + target) >> 1)
    _find_checks_and_pins(after)


@kernel
def make_null_move(after: Position, before: Position) -> None:
    """Fill `after` with the position in which a side that is not in check has passed."""
    copy_into(after, before)
    _pass_turn(after)
    after.reversible_plies = 0  # a line that passes repeats nothing
    _find_checks_and_pins(after)


@inline
def likely_key_after(position: Position, move: Move) -> Key:
    """The next key, unless the move is special. It comes early enough to prefetch with."""
    origin, target, piece = origin_of(move), target_of(move), moving_piece(position, move)
    moved = PIECE_KEYS[piece][origin] ^ PIECE_KEYS[piece][target]
    return position.key ^ BLACK_TO_MOVE_KEY ^ moved ^ PIECE_KEYS[position.board[target]][target]


@kernel
def set_up(position: Position, outline: Position) -> None:
    """Build a whole position from what a FEN states: board, side, rights, en passant and clock."""
    clear(position)
    for square in range(64):
        position.board[square] = outline.board[square]
        if outline.board[square] != NO_PIECE:
            _toggle(position, outline.board[square], square)
    position.side = outline.side
    position.castling_rooks = outline.castling_rooks
    position.halfmove_clock = outline.halfmove_clock
    position.key ^= castling_key(outline.castling_rooks)
    position.key ^= BLACK_TO_MOVE_KEY if outline.side == BLACK else 0
    position.en_passant = NO_SQUARE
    if outline.en_passant != NO_SQUARE:
        _offer_en_passant(position, outline.en_passant)
    _find_checks_and_pins(position)
