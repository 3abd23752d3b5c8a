"""Which boards the engine accepts, and how much of their past it needs."""

import chess

from bitboards.convert import can_really_capture_en_passant, encode_move, outline_of
from bitboards.layout import FIFTY_MOVES, Move, Position

LONGEST_GAME = 20_000  # plies; the rules end any game before 18,000

# The outline of an earlier position, and the moves since.
type GameHistory = tuple[Position, list[Move]]


def why_unplayable(board: chess.Board) -> str | None:
    """The reason that the rules cannot be applied to a board, if any. Any material will do."""
    if board.uci_variant != "chess":
        return f"the variant {board.uci_variant} is not supported"
    for colour in chess.COLORS:
        kings = chess.popcount(board.kings & board.occupied_co[colour])
        if kings != 1:
            return f"{chess.COLOR_NAMES[colour]} has {kings} kings"
    if board.pawns & chess.BB_BACKRANKS:
        return "a pawn stands on the first or the last rank"
    if board.was_into_check():
        return "the side that is not to move is in check"
    return None


def _require_playable(board: chess.Board) -> None:
    if reason := why_unplayable(board):
        raise ValueError(f"impossible position: {reason}")


def tidy(board: chess.Board) -> None:
    """Drop what a FEN has claimed without grounds. An unplayable board raises ValueError."""
    board.promoted = 0  # the crazyhouse mark would make python-chess overlook a king
    _require_playable(board)
    board.castling_rights = board.clean_castling_rights()
    if not can_really_capture_en_passant(board):
        board.ep_square = None


def _rewind(board: chess.Board, plies: int) -> tuple[chess.Board, list[Move]]:
    """The board up to `plies` ago, and the moves since."""
    _require_playable(board)
    past = board.copy(stack=min(plies, board.halfmove_clock))
    moves: list[Move] = []
    while past.move_stack:
        move = past.pop()
        if not past.is_legal(move) or why_unplayable(past):  # a null move, or a user's experiment
            past.push(move)
            break
        moves.append(encode_move(past, move))
    return past, moves[::-1]


def game_of(board: chess.Board) -> GameHistory:
    """All of the past that could still be repeated."""
    past, moves = _rewind(board, FIFTY_MOVES)
    return outline_of(past), moves


class GameFollower:
    """Converts only the new moves of a game that goes on: the old ones cost over a millisecond."""

    def __init__(self) -> None:
        self._board, self._stack = chess.Board.empty(), list[chess.Move]()
        self._game: GameHistory = Position(), []

    def game_of(self, board: chess.Board) -> GameHistory:
        self._game = self._continued(board) or game_of(board)
        self._board, self._stack = board.copy(stack=False), board.move_stack.copy()
        return self._game

    def _continued(self, board: chess.Board) -> GameHistory | None:
        (start, known), count = self._game, len(board.move_stack) - len(self._stack)
        if board.move_stack[: len(self._stack)] != self._stack:
            return None
        if len(known) + count > 2 * FIFTY_MOVES:
            return None
        past, moves = _rewind(board, count)
        return (start, known + moves) if len(moves) == count and past == self._board else None
