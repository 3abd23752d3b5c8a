"""Random openings, so that no two self-play games are alike."""

from bitboards.basics import bit, make_piece, seen_by, type_of
from bitboards.intrinsics import clear
from bitboards.jit import inline, kernel
from bitboards.layout import (
    BISHOP,
    KING,
    KNIGHT,
    NO_PIECE,
    NO_SQUARE,
    PAWN,
    QUEEN,
    ROOK,
    Colour,
    PieceType,
    Position,
)
from bitboards.movegen import list_legal_moves
from search.layout import Worker
from search.root import play_at_root, set_root
from training.kernels.dice import roll
from training.kernels.layout import SelfPlay

STANDARD_ARRAY = 1 + 4 * (1 + 4 * (2 + 6 * (1 + 5 * 2)))  # the choices that spell RNBQKBNR
_ARRAYS = 4 * 4 * 6 * 5 * 4  # each Chess960 array twice, as its knights can change places
_RANDOM_PLIES = 8  # or one more, so that either side may be the first to think


@kernel
def _fill_gap(outline: Position, colour: Colour, piece_type: PieceType, gaps_to_skip: int) -> None:
    for square in range(seen_by(colour, 0), seen_by(colour, 0) + 8):
        if outline.board[square] == NO_PIECE:
            if gaps_to_skip == 0:
                outline.board[square] = make_piece(colour, piece_type)
            gaps_to_skip -= 1


@inline
def _line_up(outline: Position, colour: Colour, choices: int) -> None:
    """Bishops on unlike squares, queen and knights anywhere, and the king between the rooks."""
    outline.board[seen_by(colour, 2 * (choices % 4))] = make_piece(colour, BISHOP)
    outline.board[seen_by(colour, 7 - 2 * (choices // 4 % 4))] = make_piece(colour, BISHOP)
    _fill_gap(outline, colour, QUEEN, choices // 16 % 6)
    _fill_gap(outline, colour, KNIGHT, choices // 96 % 5)
    _fill_gap(outline, colour, KNIGHT, choices // 480)
    for piece_type in (ROOK, KING, ROOK):
        _fill_gap(outline, colour, piece_type, 0)
    for file in range(8):
        outline.board[seen_by(colour, 8 + file)] = make_piece(colour, PAWN)
        if type_of(outline.board[seen_by(colour, file)]) == ROOK:
            outline.castling_rooks |= bit(seen_by(colour, file))


@kernel
def open_game(play: SelfPlay, worker: Worker) -> bool:
    """Put the worker's root a few random moves into a game. Return whether the game goes on."""
    outline, is_shuffled = play.outline, roll(play.dice, 100) < play.chess960_percent
    clear(outline)
    outline.en_passant = NO_SQUARE
    for square in range(64):
        outline.board[square] = NO_PIECE
    for colour in range(2):
        _line_up(outline, colour, roll(play.dice, _ARRAYS) if is_shuffled else STANDARD_ARRAY)
    set_root(worker, outline)

    moves, root = worker.root_moves, worker.stack[0].position
    for _ in range(_RANDOM_PLIES + roll(play.dice, 2)):
        if list_legal_moves(moves, root) == 0:
            return False
        play_at_root(worker, moves.moves[roll(play.dice, moves.count)])
    return list_legal_moves(moves, root) > 0
