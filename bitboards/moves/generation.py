"""Legal move generation.

No move is tried and taken back. A check confines every piece but the king to the squares that
answer it, a pin confines a piece to the ray from its king, and the king avoids attacked squares.
"""

from bitboards import attacks
from bitboards.basics import (
    bit,
    contains,
    file_of,
    forward,
    has_several,
    lowest_square,
    opponent,
    own_rank,
    pack_move,
    squares,
)
from bitboards.layout import (
    ALL_SQUARES,
    CASTLING,
    DOUBLE_STEP,
    EN_PASSANT,
    FILE_A,
    KNIGHT,
    NO_SQUARE,
    NORMAL,
    PAWN,
    PROMOTION,
    RANK_1,
    RANK_8,
    Bitboard,
    Move,
    MoveList,
    Position,
    Square,
)
from bitboards.moves.castling import can_castle
from bitboards.position import (
    can_capture_en_passant,
    diagonal_sliders,
    is_threatened,
    king_square,
    occupancy,
    pieces_of,
    straight_sliders,
    threatened_squares,
)
from compiler.intrinsics import count_bits
from compiler.jit import inline, kernel

END_RANKS = RANK_1 | RANK_8


@inline
def check_mask(position: Position, king: Square) -> Bitboard:
    """Where a piece other than the king may land: anywhere, unless there is a check to answer."""
    if position.checkers == 0:
        return ALL_SQUARES
    if has_several(position.checkers):
        return 0
    return position.checkers | attacks.BETWEEN[king][lowest_square(position.checkers)]


@inline
def pin_mask(position: Position, king: Square, origin: Square) -> Bitboard:
    """Where the piece on `origin` may land without exposing its king."""
    return attacks.RAY_THROUGH[king][origin] if contains(position.pinned, origin) else ALL_SQUARES


@inline
def _add(moves: MoveList, move: Move) -> None:
    moves.moves[moves.count] = move
    moves.count += 1


@inline
def _add_from(moves: MoveList, origin: Square, targets: Bitboard) -> None:
    if moves.only_counts:
        moves.count += count_bits(targets)
        return
    for target in squares(targets):
        _add(moves, pack_move(origin, target, NORMAL))


@inline
def _add_steps(moves: MoveList, targets: Bitboard, step: int, kind: int) -> None:
    if moves.only_counts:
        moves.count += count_bits(targets)
        return
    for target in squares(targets):
        _add(moves, pack_move(target - step, target, kind))


@inline
def _add_pawn_arrivals(moves: MoveList, targets: Bitboard, step: int) -> None:
    _add_steps(moves, targets & ~END_RANKS, step, NORMAL)
    for target in squares(targets & END_RANKS):
        for choice in range(4):
            _add(moves, pack_move(target - step, target, PROMOTION + choice))


@inline
def _add_piece_moves(moves: MoveList, position: Position, king: Square, allowed: Bitboard) -> None:
    """Knights and sliders. A queen moves once as a bishop and once as a rook."""
    ours, occupied = position.by_colour[position.side], occupancy(position)
    for origin in squares(ours & position.by_type[KNIGHT] & ~position.pinned):
        _add_from(moves, origin, attacks.KNIGHT_ATTACKS[origin] & allowed)
    for origin in squares(ours & diagonal_sliders(position)):
        reach = attacks.bishop_attacks(origin, occupied) & pin_mask(position, king, origin)
        _add_from(moves, origin, reach & allowed)
    for origin in squares(ours & straight_sliders(position)):
        reach = attacks.rook_attacks(origin, occupied) & pin_mask(position, king, origin)
        _add_from(moves, origin, reach & allowed)


@inline
def _pawns_free_to_push(position: Position, king: Square) -> Bitboard:
    return pieces_of(position, position.side, PAWN) & (~position.pinned | FILE_A << file_of(king))


@inline
def _add_noisy_pawn_moves(
    moves: MoveList, position: Position, king: Square, allowed: Bitboard
) -> None:
    us = position.side
    pawns, victims = pieces_of(position, us, PAWN), position.by_colour[opponent(us)] & allowed
    west = attacks.pawn_attacks_west(us, pawns & ~position.pinned)
    east = attacks.pawn_attacks_east(us, pawns & ~position.pinned)
    for origin in squares(pawns & position.pinned):
        west |= attacks.pawn_attacks_west(us, bit(origin)) & attacks.RAY_THROUGH[king][origin]
        east |= attacks.pawn_attacks_east(us, bit(origin)) & attacks.RAY_THROUGH[king][origin]
    _add_pawn_arrivals(moves, west & victims, forward(us) - 1)
    _add_pawn_arrivals(moves, east & victims, forward(us) + 1)

    pushes = attacks.pawn_pushes(us, _pawns_free_to_push(position, king)) & ~occupancy(position)
    _add_pawn_arrivals(moves, pushes & allowed & END_RANKS, forward(us))

    if position.en_passant != NO_SQUARE:
        for origin in squares(attacks.PAWN_ATTACKS[opponent(us)][position.en_passant] & pawns):
            if can_capture_en_passant(position, origin, position.en_passant):
                _add(moves, pack_move(origin, position.en_passant, EN_PASSANT))


@inline
def _add_quiet_pawn_moves(
    moves: MoveList, position: Position, king: Square, allowed: Bitboard
) -> None:
    us, empty = position.side, ~occupancy(position)
    single = attacks.pawn_pushes(us, _pawns_free_to_push(position, king)) & empty
    double = attacks.pawn_pushes(us, single & own_rank(us, 2)) & empty
    _add_steps(moves, single & allowed & ~END_RANKS, forward(us), NORMAL)
    _add_steps(moves, double & allowed, 2 * forward(us), DOUBLE_STEP)


@kernel
def add_noisy_moves(moves: MoveList, position: Position) -> None:
    """Append the legal captures and promotions."""
    king = king_square(position, position.side)
    enemies = position.by_colour[opponent(position.side)]
    allowed = check_mask(position, king)
    _add_noisy_pawn_moves(moves, position, king, allowed)
    _add_piece_moves(moves, position, king, allowed & enemies)
    for target in squares(attacks.KING_ATTACKS[king] & enemies):
        if not is_threatened(position, target, occupancy(position) ^ bit(king)):
            _add(moves, pack_move(king, target, NORMAL))


@kernel
def add_quiet_moves(moves: MoveList, position: Position, threatened: Bitboard) -> None:
    """Append all other legal moves, given the position's `threatened_squares`."""
    king, empty = king_square(position, position.side), ~occupancy(position)
    allowed = check_mask(position, king)
    _add_quiet_pawn_moves(moves, position, king, allowed)
    _add_piece_moves(moves, position, king, allowed & empty)
    _add_from(moves, king, attacks.KING_ATTACKS[king] & empty & ~threatened)
    if position.checkers == 0:
        for rook in squares(position.castling_rooks & position.by_colour[position.side]):
            if can_castle(position, king, rook, threatened):
                _add(moves, pack_move(king, rook, CASTLING))


@kernel
def list_legal_moves(moves: MoveList, position: Position) -> int:
    """Fill `moves` with every legal move, and return their number."""
    moves.count = 0
    add_noisy_moves(moves, position)
    add_quiet_moves(moves, position, threatened_squares(position))
    return moves.count
