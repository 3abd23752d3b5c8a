"""Between python-chess's boards and moves, and the kernels' records and integers."""

import chess

from bitboards.layout import (
    BLACK,
    CASTLING,
    DOUBLE_STEP,
    EN_PASSANT,
    FIFTY_MOVES,
    KIND_SHIFT,
    NO_PIECE,
    NO_SQUARE,
    NORMAL,
    PROMOTION,
    TARGET_SHIFT,
    WHITE,
    Move,
    Position,
    as_signed,
)


def outline_of(board: chess.Board) -> Position:
    """What the board's FEN states, less stale rights. `making.set_up` derives the rest."""
    outline = Position()
    for square in chess.SQUARES:
        outline.board[square] = NO_PIECE
    for square, piece in board.piece_map().items():
        outline.board[square] = 2 * (piece.piece_type - chess.PAWN) + (not piece.color)
    outline.side = WHITE if board.turn == chess.WHITE else BLACK
    outline.castling_rooks = as_signed(board.clean_castling_rights())
    outline.en_passant = NO_SQUARE
    if board.ep_square is not None and can_really_capture_en_passant(board):
        outline.en_passant = board.ep_square
    outline.halfmove_clock = min(board.halfmove_clock, FIFTY_MOVES)
    return outline


def can_really_capture_en_passant(board: chess.Board) -> bool:
    """python-chess trusts a FEN's square even where no pawn has just passed it."""
    if board.ep_square is None or not board.has_legal_en_passant():
        return False
    return board.piece_at(board.ep_square ^ 8) == chess.Piece(chess.PAWN, not board.turn)


def encode_move(board: chess.Board, move: chess.Move) -> Move:
    """A move that is legal on `board`, with castling written either way."""
    origin, target, kind = move.from_square, move.to_square, NORMAL
    if move.promotion:
        kind = PROMOTION + move.promotion - chess.KNIGHT
    elif board.is_castling(move):
        kind = CASTLING
        if board.color_at(target) != board.turn:
            target = chess.square(7 if target > origin else 0, chess.square_rank(origin))
    elif board.is_en_passant(move):
        kind = EN_PASSANT
    elif board.piece_type_at(origin) == chess.PAWN and abs(target - origin) == 16:
        kind = DOUBLE_STEP
    return origin | target << TARGET_SHIFT | kind << KIND_SHIFT


def decode_move(move: Move, chess960: bool) -> chess.Move:
    """Castling comes out as king-takes-rook in Chess960, and as the king's two steps otherwise."""
    origin, target, kind = move & 63, move >> TARGET_SHIFT & 63, move >> KIND_SHIFT
    if kind == CASTLING and not chess960:
        target = origin + (2 if target > origin else -2)
    promotion = kind - PROMOTION + chess.KNIGHT if kind >= PROMOTION else None
    return chess.Move(origin, target, promotion)
