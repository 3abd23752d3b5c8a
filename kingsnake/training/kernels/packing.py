"""Positions in their packed form."""

from bitboards.basics import (
    bit,
    colour_of,
    contains,
    make_piece,
    opponent,
    own_rank,
    seen_by,
    squares,
    type_of,
)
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
    Move,
    Piece,
    Position,
    Square,
)
from bitboards.moves.generation import END_RANKS
from bitboards.moves.making import set_up
from bitboards.position import attackers_of, king_square, occupancy, passed_pawn_square, pieces_of
from compiler.intrinsics import clear, count_bits
from compiler.jit import inline, kernel
from kingsnake.training.kernels.layout import (
    LOSS,
    MAX_PIECES,
    WIN,
    ChoiceSample,
    PackedPieces,
    StoredGame,
)


@kernel
def empty_board(outline: Position) -> None:
    clear(outline)
    outline.en_passant = NO_SQUARE
    for square in range(64):
        outline.board[square] = NO_PIECE


@inline
def can_take_king(position: Position) -> bool:
    king = king_square(position, opponent(position.side))
    attackers = attackers_of(position, king, occupancy(position))
    return attackers & position.by_colour[position.side] != 0


@inline
def piece_on(packed: PackedPieces, square: Square) -> Piece:
    index = count_bits(packed.occupied & ~(-1 << square))
    return (packed.nibbles[index >> 4] >> 4 * (index & 15)) & 15


@inline
def pack_pieces(packed: PackedPieces, position: Position) -> None:
    low = high = count = 0
    for square in squares(occupancy(position)):
        nibble = position.board[square] << 4 * (count & 15)
        low, high, count = low | nibble * (count < 16), high | nibble * (count >= 16), count + 1
    packed.occupied, packed.nibbles[0], packed.nibbles[1] = occupancy(position), low, high


@inline
def unpack_board(position: Position, packed: PackedPieces, side: Colour) -> None:
    """Set only the pieces, which must make sense, and the side to move."""
    empty_board(position)
    position.side = side
    for square in squares(packed.occupied):
        position.board[square] = piece = piece_on(packed, square)
        position.by_type[type_of(piece)] |= bit(square)
        position.by_colour[colour_of(piece)] |= bit(square)


@kernel
def unpack_pieces(outline: Position, packed: PackedPieces, side: Colour) -> bool:
    """Make the outline of a position without special rights. Return whether it makes sense."""
    empty_board(outline)
    outline.side = side
    if count_bits(packed.occupied) > MAX_PIECES:
        return False
    white_kings = black_kings = faults = 0
    for square in squares(packed.occupied):
        piece = piece_on(packed, square)
        outline.board[square] = piece
        white_kings += piece == make_piece(WHITE, KING)
        black_kings += piece == make_piece(BLACK, KING)
        is_stray_pawn = piece <= make_piece(BLACK, PAWN) and contains(END_RANKS, square)
        faults += piece >= NO_PIECE or is_stray_pawn
    return white_kings == black_kings == 1 and faults == 0


@kernel
def pack_start(game: StoredGame, position: Position) -> None:
    pack_pieces(game.pieces, position)
    for colour in range(2):
        game.castling_files[colour] = (position.castling_rooks >> seen_by(colour, 0)) & RANK_1
    game.side, game.en_passant = position.side, position.en_passant
    game.halfmove_clock = position.halfmove_clock


@inline
def _has_sound_rights(position: Position, game: StoredGame) -> bool:
    for colour in range(2):
        rooks = position.castling_rooks & own_rank(colour, 0)
        is_at_home = pieces_of(position, colour, KING) & own_rank(colour, 0) != 0
        if rooks & ~pieces_of(position, colour, ROOK) or (rooks != 0 and not is_at_home):
            return False
    if game.en_passant == NO_SQUARE:
        return True
    pawns = pieces_of(position, opponent(game.side), PAWN)
    passed = pawns & bit(passed_pawn_square(game.en_passant))
    return passed != 0 and contains(own_rank(game.side, 5) & ~occupancy(position), game.en_passant)


@kernel
def unpack_start(position: Position, outline: Position, game: StoredGame) -> bool:
    """Set up a stored game's first position. Return whether it is one that can be played from."""
    is_in_range = WHITE <= game.side <= BLACK and LOSS <= game.result <= WIN
    is_in_range &= 0 <= game.en_passant <= NO_SQUARE and 0 <= game.halfmove_clock <= FIFTY_MOVES
    if not (is_in_range and unpack_pieces(outline, game.pieces, game.side)):
        return False
    outline.castling_rooks = game.castling_files[WHITE] | game.castling_files[BLACK] << 56
    outline.en_passant, outline.halfmove_clock = game.en_passant, game.halfmove_clock
    set_up(position, outline)
    return not can_take_king(position) and _has_sound_rights(position, game)


@inline
def pack_choice(sample: ChoiceSample, position: Position, move: Move) -> None:
    pack_pieces(sample.pieces, position)
    for colour in range(2):
        sample.castling_files[colour] = (position.castling_rooks >> seen_by(colour, 0)) & RANK_1
    sample.side, sample.en_passant, sample.move = position.side, position.en_passant, move


@inline
def unpack_choice(outline: Position, sample: ChoiceSample) -> None:
    unpack_pieces(outline, sample.pieces, sample.side)
    outline.castling_rooks = sample.castling_files[WHITE] | sample.castling_files[BLACK] << 56
    outline.en_passant = sample.en_passant
