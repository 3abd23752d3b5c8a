"""Names the phase of the game that a move belongs to, and the kinds of error that it is."""

import re
from collections.abc import Sequence
from enum import StrEnum

import chess
import chess.pgn

from kingsnake.review.judging import WON, Judgement, Review

_WORTH = {chess.PAWN: 1, chess.KNIGHT: 3, chess.BISHOP: 3, chess.ROOK: 5, chess.QUEEN: 9}
_REAL_MATERIAL = 2  # pawns; one is often given up on purpose
_OPENING_MOVES, _ENDGAME_PIECES = 12, 6
_TROUBLE_SHARE = 0.1  # of the time that a player starts with
_BASE_TIME = re.compile(r"(?:\d+/)?(\d{1,9}(?:\.\d+)?)")


class Phase(StrEnum):
    OPENING = "Opening"
    MIDDLEGAME = "Middlegame"
    ENDGAME = "Endgame"


class Cause(StrEnum):
    HANGING = "A piece left hanging"
    TACTIC_ALLOWED = "A tactic allowed"
    TACTIC_MISSED = "A tactic missed"
    MATE_ALLOWED = "A mate allowed"
    MATE_MISSED = "A mate missed"
    ENDING_SLIPPED = "A won ending let slip"
    TIME_TROUBLE = "In time trouble"
    POSITIONAL = "A positional error"


def phase_of(board: chess.Board) -> Phase:
    if chess.popcount(board.occupied & ~board.pawns & ~board.kings) <= _ENDGAME_PIECES:
        return Phase.ENDGAME
    return Phase.OPENING if board.fullmove_number <= _OPENING_MOVES else Phase.MIDDLEGAME


def _lead(board: chess.Board, side: chess.Color) -> int:
    return sum(
        worth * (len(board.pieces(piece, side)) - len(board.pieces(piece, not side)))
        for piece, worth in _WORTH.items()
    )


def _gain(board: chess.Board, line: Sequence[chess.Move]) -> int:
    """The material that the mover wins. A last capture that can be answered does not count."""
    end = board.copy(stack=False)
    for move in line[:-1]:
        end.push(move)
    last = line[-1]
    if not (len(line) > 1 and end.is_attacked_by(not end.turn, last.to_square)):
        end.push(last)
    return _lead(end, board.turn) - _lead(board, board.turn)


def _hangs_a_piece(judged: Judgement) -> bool:
    """The reply takes a piece for nothing, or with a cheaper one, and it is no mere recapture."""
    board, reply = judged.board_after, judged.reply.moves[:1]
    victim = reply and board.color_at(reply[0].to_square) == judged.board.turn
    if not victim or board.piece_type_at(reply[0].to_square) == chess.PAWN:
        return False
    taker = _WORTH.get(board.piece_type_at(reply[0].from_square) or chess.KING, 0)
    board.push(reply[0])
    can_retake = any(board.generate_legal_moves(to_mask=chess.BB_SQUARES[reply[0].to_square]))
    change = _lead(board, board.turn) - _lead(judged.board, board.turn) + taker * can_retake
    return change <= -_REAL_MATERIAL


def _tactical_cause(judged: Judgement) -> Cause | None:
    best_mate, reply_mate = judged.best.mate or 0, judged.reply.mate or 0
    if best_mate > 0 <= reply_mate:
        return Cause.MATE_MISSED
    if reply_mate > 0:
        return Cause.MATE_ALLOWED
    could, did = _gain(judged.board, judged.better_line), _gain(judged.board, judged.refutation)
    if did < min(could, 0) and _hangs_a_piece(judged):
        return Cause.HANGING
    if could - did < _REAL_MATERIAL:
        return None
    return Cause.TACTIC_MISSED if could >= -did else Cause.TACTIC_ALLOWED


def _plies_in_time_trouble(game: chess.pgn.Game) -> set[int]:
    """Without a `TimeControl`, the fullest clock stands for the starting time."""
    readings = ((ply, node.clock()) for ply, node in enumerate(game.mainline(), 1))
    clocks = {ply: clock for ply, clock in readings if clock is not None}
    stated = _BASE_TIME.match(game.headers.get("TimeControl", ""))
    base = float(stated[1]) if stated else max(clocks.values(), default=0)
    return {ply for ply, clock in clocks.items() if clock < _TROUBLE_SHARE * base}


def causes_of(review: Review, side: chess.Color) -> dict[int, list[Cause]]:
    """For each of a side's errors, by ply. An error can be of several kinds."""
    hurried, causes = _plies_in_time_trouble(review.game), {}
    for ply, judged in review.errors(side).items():
        before, after = judged.chances
        is_slip = phase_of(judged.board) is Phase.ENDGAME and before >= WON > after
        found = [_tactical_cause(judged), Cause.ENDING_SLIPPED if is_slip else None]
        causes[ply] = [cause for cause in found if cause] or [Cause.POSITIONAL]
        if ply in hurried:
            causes[ply].append(Cause.TIME_TROUBLE)
    return causes
