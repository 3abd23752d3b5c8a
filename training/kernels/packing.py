"""Positions in their packed form, and which of them are worth learning from."""

from bitboards.basics import bit, contains, make_piece, opponent, own_rank, seen_by
from bitboards.intrinsics import clear, count_bits, shift_down, squares
from bitboards.jit import inline, kernel
from bitboards.layout import (
    BLACK,
    FIFTY_MOVES,
    KING,
    NO_PIECE,
    NO_SQUARE,
    PAWN,
    RANK_1,
    ROOK,
    WHITE,
    Colour,
    Piece,
    Position,
    Square,
)
from bitboards.making import set_up
from bitboards.movegen import END_RANKS
from bitboards.position import (
    attackers_of,
    is_noisy,
    king_square,
    men,
    occupancy,
    passed_pawn_square,
)
from search.scores import is_decisive
from training.kernels.layout import LOSS, MAX_MEN, WIN, Game, PackedMen, Turn


@inline
def is_instructive(position: Position, turn: Turn) -> bool:
    """The evaluation is only ever trusted in quiet positions, so it learns from no others."""
    return not (position.checkers or is_noisy(position, turn.move) or is_decisive(turn.score))


@inline
def men_before(packed: PackedMen, square: Square) -> int:
    return count_bits(packed.occupied & ~(-1 << square))


@inline
def piece_on(packed: PackedMen, square: Square) -> Piece:
    index = men_before(packed, square)
    return (packed.pieces[index >> 4] >> 4 * (index & 15)) & 15


@inline
def pack_men(packed: PackedMen, position: Position) -> None:
    clear(packed)
    packed.occupied = occupancy(position)
    for square in squares(packed.occupied):
        index = men_before(packed, square)
        packed.pieces[index >> 4] |= position.board[square] << 4 * (index & 15)


@kernel
def unpack_men(outline: Position, packed: PackedMen, side: Colour) -> bool:
    """Make the outline of a position without special rights. Return whether its men make sense."""
    clear(outline)
    outline.side, outline.en_passant = side, NO_SQUARE
    for square in range(64):
        outline.board[square] = NO_PIECE
    if count_bits(packed.occupied) > MAX_MEN:
        return False
    white_kings = black_kings = faults = 0
    for square in squares(packed.occupied):
        piece = piece_on(packed, square)
        outline.board[square] = piece
        white_kings += piece == make_piece(WHITE, KING)
        black_kings += piece == make_piece(BLACK, KING)
        faults += piece >= NO_PIECE or (
            piece <= make_piece(BLACK, PAWN) and contains(END_RANKS, square)
        )
    return white_kings == black_kings == 1 and faults == 0


@kernel
def pack_start(game: Game, position: Position) -> None:
    pack_men(game.men, position)
    for colour in range(2):
        game.castling_files[colour] = (
            shift_down(position.castling_rooks, seen_by(colour, 0)) & RANK_1
        )
    game.side, game.en_passant = position.side, position.en_passant
    game.halfmove_clock = position.halfmove_clock


@inline
def _has_sound_rights(position: Position, game: Game) -> bool:
    for colour in range(2):
        rooks = position.castling_rooks & own_rank(colour, 0)
        is_at_home = men(position, colour, KING) & own_rank(colour, 0) != 0
        if rooks & ~men(position, colour, ROOK) or (rooks != 0 and not is_at_home):
            return False
    if game.en_passant == NO_SQUARE:
        return True
    passed = men(position, opponent(game.side), PAWN) & bit(passed_pawn_square(game.en_passant))
    return passed != 0 and contains(own_rank(game.side, 5) & ~occupancy(position), game.en_passant)


@kernel
def unpack_start(position: Position, outline: Position, game: Game) -> bool:
    """Set up a stored game's first position. Return whether it is one that can be played from."""
    is_in_range = WHITE <= game.side <= BLACK and LOSS <= game.result <= WIN
    is_in_range &= 0 <= game.en_passant <= NO_SQUARE and 0 <= game.halfmove_clock <= FIFTY_MOVES
    if not (is_in_range and unpack_men(outline, game.men, game.side)):
        return False
    outline.castling_rooks = game.castling_files[WHITE] | game.castling_files[BLACK] << 56
    outline.en_passant, outline.halfmove_clock = game.en_passant, game.halfmove_clock
    set_up(position, outline)
    attackers = attackers_of(
        position, king_square(position, opponent(game.side)), occupancy(position)
    )
    return attackers & position.by_colour[game.side] == 0 and _has_sound_rights(position, game)
