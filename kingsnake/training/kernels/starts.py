"""Where self-play games start. No two should be alike, and together they should cover all chess.

Games from random openings seldom reach an ending that is still in doubt, or stay long in an unusual
balance of material, and they never show how to open. So shares of the games start there.
"""

from bitboards.basics import bit, make_piece, opponent, seen_by, type_of
from bitboards.draws import lacks_mating_material
from bitboards.layout import (
    BISHOP,
    KING,
    KNIGHT,
    NO_PIECE,
    PAWN,
    QUEEN,
    ROOK,
    Colour,
    PieceType,
    Position,
)
from bitboards.moves.generation import list_legal_moves
from compiler.jit import inline, kernel
from kingsnake.training.kernels.layout import (
    ENDING,
    IN_TABLES,
    INITIAL,
    ODDS,
    RANDOM_OPENING,
    UNEQUAL,
    RandomNumbers,
    SelfPlay,
)
from kingsnake.training.kernels.packing import can_take_king, empty_board
from kingsnake.training.kernels.random_numbers import random_below
from search.alphabeta.layout import Worker
from search.alphabeta.mopping_up import is_mopping_up
from search.alphabeta.root import play_at_root, set_root

STANDARD_ARRAY = 1 + 4 * (1 + 4 * (2 + 6 * (1 + 5 * 2)))  # the choices that spell RNBQKBNR
_ARRAYS = 4 * 4 * 6 * 5 * 4  # each Chess960 array twice, as its knights can change places
_RANDOM_PLIES = 8  # or one more, so that either side may be the first to think
_TABLE_GAMES_PER_ENDING = 6  # they last a few plies each


@kernel
def choose_start(play: SelfPlay, worker: Worker) -> None:
    if play.start == ENDING and worker.prober.max_pieces:
        play.table_games_due = _TABLE_GAMES_PER_ENDING
    if play.table_games_due:
        play.start, play.table_games_due = IN_TABLES, play.table_games_due - 1
        return
    play.start, lot = 0, random_below(play.rng, 100)
    while play.start < RANDOM_OPENING and lot >= play.start_percents[play.start]:
        lot -= play.start_percents[play.start]
        play.start += 1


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
def _remove_pieces(outline: Position, rng: RandomNumbers, colour: Colour, count: int) -> None:
    """From the colour's two home ranks."""
    while count:
        square = seen_by(colour, random_below(rng, 16))
        if type_of(outline.board[square]) < KING:
            outline.board[square] = NO_PIECE
            outline.castling_rooks &= ~bit(square)
            count -= 1


@inline
def _set_up_opening(play: SelfPlay) -> None:
    outline, rng = play.outline, play.rng
    is_shuffled = play.start != INITIAL and random_below(rng, 100) < play.chess960_percent
    for colour in range(2):
        _line_up(outline, colour, random_below(rng, _ARRAYS) if is_shuffled else STANDARD_ARRAY)
        if play.start == UNEQUAL:
            _remove_pieces(outline, rng, colour, 1 + random_below(rng, 5))
    if play.start == ODDS:
        _remove_pieces(outline, rng, random_below(rng, 2), 1)


@kernel
def _scatter(outline: Position, rng: RandomNumbers, colour: Colour, piece_type: PieceType) -> None:
    """Put a piece on any empty square where it may stand."""
    while True:
        square = 8 + random_below(rng, 48) if piece_type == PAWN else random_below(rng, 64)
        if outline.board[square] == NO_PIECE:
            outline.board[square] = make_piece(colour, piece_type)
            return


@inline
def _set_up_ending(play: SelfPlay, table_pieces: int) -> None:
    outline, rng = play.outline, play.rng
    outline.side = random_below(rng, 2)
    for colour in range(2):
        _scatter(outline, rng, colour, KING)
    if play.start == IN_TABLES:
        colour = random_below(rng, 2)
        for _ in range(
            1 + max(random_below(rng, table_pieces - 2), random_below(rng, table_pieces - 2))
        ):
            _scatter(outline, rng, colour, max(random_below(rng, KING + 1) - 1, PAWN))
            colour = opponent(colour) if random_below(rng, 4) else colour
        return
    for colour in range(2):
        for _ in range((1 + random_below(rng, 4)) // 2):
            _scatter(outline, rng, colour, KNIGHT + random_below(rng, 4))
        for _ in range(random_below(rng, 4)):
            _scatter(outline, rng, colour, PAWN)


@kernel
def start_game(play: SelfPlay, worker: Worker) -> bool:
    """Put the worker's root at a start of the chosen kind. Return whether it is worth playing."""
    moves, root = worker.root_moves, worker.stack[0].position
    is_ending = play.start in (ENDING, IN_TABLES)
    empty_board(play.outline)
    if is_ending:
        _set_up_ending(play, worker.prober.max_pieces)
    else:
        _set_up_opening(play)
    set_root(worker, play.outline)
    if root.checkers or can_take_king(root) or lacks_mating_material(root) or is_mopping_up(root):
        return False
    for _ in range(
        0 if is_ending or play.start == INITIAL else _RANDOM_PLIES + random_below(play.rng, 2)
    ):
        if list_legal_moves(moves, root) == 0:
            return False
        play_at_root(worker, moves.moves[random_below(play.rng, moves.count)])
    return list_legal_moves(moves, root) > 0
