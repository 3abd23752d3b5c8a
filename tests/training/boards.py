"""Packed positions as python-chess's boards, by the format's description alone."""

import chess


def board_of(men, side):
    board = chess.Board(None, chess960=True)
    for index, square in enumerate(chess.SquareSet(men.occupied % 2**64)):
        code = men.pieces[index // 16] >> 4 * (index % 16) & 15
        board.set_piece_at(square, chess.Piece(code // 2 + 1, code % 2 == 0))
    board.turn = side == 0
    return board
