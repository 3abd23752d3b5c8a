"""Which boards the engine accepts, and how much of their past it needs."""

import chess

from bitboards.convert import encode_move, outline_of
from bitboards.layout import FIFTY_MOVES, Move, Position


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


def game_of(board: chess.Board) -> tuple[Position, list[Move]]:
    """An earlier position and the moves since: all of the past that could still be repeated."""
    if reason := why_unplayable(board):
        raise ValueError(f"impossible position: {reason}")
    past = board.copy(stack=min(board.halfmove_clock, FIFTY_MOVES))
    moves: list[Move] = []
    while past.move_stack:
        move = past.pop()
        if not past.is_legal(move) or why_unplayable(past):  # a null move, or a user's experiment
            past.push(move)
            break
        moves.append(encode_move(past, move))
    return outline_of(past), moves[::-1]
