"""The positions that a game can start from."""

import random

import chess

from engine.errors import UserError
from engine.formats.epd import typed_position

# The files of what the giver of odds plays without. The pawn is the only one on its second rank.
ODDS = {"a pawn": "f", "a knight": "b", "a rook": "a", "both rooks": "ah", "the queen": "d"}


def board_from_fen(fen: str) -> chess.Board:
    if not fen.strip():
        raise UserError("There is no FEN to start from.")
    try:
        return typed_position(fen).board
    except UserError as error:
        raise UserError(f"That position cannot be used: {error}") from error


def chess960_board(number: int | None) -> chess.Board:
    if number is not None and number not in range(960):
        raise UserError("Chess960 positions are numbered from 0 to 959.")
    return chess.Board.from_chess960_pos(random.randrange(960) if number is None else number)


def odds_board(odds: str, giver: chess.Color) -> chess.Board:
    if odds not in ODDS:
        raise UserError(f"Odds can be {', '.join(ODDS)}.")
    board, rank = chess.Board(), int(odds == "a pawn")
    for file in map(chess.FILE_NAMES.index, ODDS[odds]):
        board.remove_piece_at(chess.square(file, rank if giver == chess.WHITE else 7 - rank))
    board.castling_rights = board.clean_castling_rights()
    return board
