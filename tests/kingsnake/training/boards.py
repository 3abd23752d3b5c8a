"""Packed positions as python-chess's boards, by the format's description alone."""

import chess

from bitboards.convert import decode_move
from compiler.records import first


def board_of(pieces, side):
    board = chess.Board(None, chess960=True)
    for index, square in enumerate(chess.SquareSet(pieces.occupied % 2**64)):
        code = pieces.nibbles[index // 16] >> 4 * (index % 16) & 15
        board.set_piece_at(square, chess.Piece(code // 2 + 1, code % 2 == 0))
    board.turn = side == 0
    return board


def games_of(shard):
    """Each game as its final board, its scores and White's half points."""
    record = shard.to_record()
    turns = first(record.turns, record.turn_count)
    for game in first(record.games, record.count):
        board, scores = board_of(game.pieces, game.side), []
        board.castling_rights = game.castling_files[0] | game.castling_files[1] << 56
        board.ep_square = game.en_passant if game.en_passant < 64 else None
        board.halfmove_clock = game.halfmove_clock
        assert board.is_valid()
        for turn in (next(turns) for _ in range(game.length)):
            board.push_uci(decode_move(turn.move, True).uci())
            scores.append(turn.score)
        yield board, scores, game.result
