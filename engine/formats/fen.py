"""Reads a FEN as clients and people write it."""

import chess

from engine.positions import tidy


def parse_fen(fields: list[str], chess960: bool | None = None) -> chess.Board:
    """By default it is Chess960 only if its castling rights call for that. Raises ValueError."""
    try:
        board = chess.Board(" ".join([*fields[:2], *["-"] * len(fields[2:3]), *fields[3:]]))
        rights = 0
        for letter in set("".join(fields[2:3])):  # one by one, as a right may be spelt twice
            board.set_castling_fen(letter)
            rights |= board.castling_rights
    except ValueError as error:
        raise ValueError(f"bad FEN: {error}") from error
    board.chess960, board.castling_rights = chess960 is not False, rights
    tidy(board)
    board.chess960 = board.has_chess960_castling_rights() if chess960 is None else chess960
    return board
