"""The true outcome of a position, and its distance to zeroing the fifty-move clock.

The files ignore en passant. To compress better they also store whatever is convenient wherever
a capture is at least as good. So a probe is a small search, with the files at its leaves. Each
of these kernels is about `prober.positions[ply]`, which must have no castling rights.
"""

from bitboards.basics import is_promotion, target_of, type_of
from bitboards.layout import FIFTY_MOVES, NO_PIECE, NO_SQUARE, PAWN, Move, Position
from bitboards.moves.generation import list_legal_moves
from bitboards.moves.making import make_move
from bitboards.position import is_noisy, moving_piece
from compiler.jit import inline, kernel
from search.syzygy.layout import DRAWN, LOSS, PROBE_PLIES, UNKNOWN, WIN, Distance, Outcome, Prober
from search.syzygy.lookup import NOT_FOR_THIS_SIDE, stored_outcome, stored_plies


@inline
def _captures(position: Position, move: Move) -> bool:
    is_plain_promotion = is_promotion(move) and position.board[target_of(move)] == NO_PIECE
    return is_noisy(position, move) and not is_plain_promotion


@inline
def _zeroes_clock(position: Position, move: Move) -> bool:
    return is_noisy(position, move) or type_of(moving_piece(position, move)) == PAWN


@inline
def _sign(value: int) -> int:
    return (value > 0) - (value < 0)


@kernel
def probe_outcome(prober: Prober, ply: int) -> Outcome:
    if ply == PROBE_PLIES:
        return UNKNOWN
    position, moves = prober.positions[ply], prober.moves[ply]
    count, captures, best = list_legal_moves(moves, position), 0, LOSS
    if count == 0:
        return LOSS if position.checkers else DRAWN
    for index in range(count):
        if _captures(position, moves.moves[index]):
            outcome = outcome_of_move(prober, ply, moves.moves[index])
            if outcome >= WIN:  # or unknown
                return outcome
            captures, best = captures + 1, max(best, outcome)
    return best if captures == count else max(best, stored_outcome(prober.tablebases, position))


@kernel
def outcome_of_move(prober: Prober, ply: int, move: Move) -> Outcome:
    make_move(prober.positions[ply + 1], prober.positions[ply], move)
    reply = probe_outcome(prober, ply + 1)
    return UNKNOWN if reply == UNKNOWN else -reply


@inline
def _distance(outcome: Outcome, plies: int) -> Distance:
    if UNKNOWN in (outcome, plies):
        return UNKNOWN
    return _sign(outcome) * (plies + FIFTY_MOVES * (abs(outcome) < WIN))


@kernel
def distance_of_move(prober: Prober, ply: int, move: Move) -> Distance:
    if _zeroes_clock(prober.positions[ply], move):
        return _distance(outcome_of_move(prober, ply, move), 1)
    after = prober.positions[ply + 1]
    make_move(after, prober.positions[ply], move)
    if after.checkers and list_legal_moves(prober.moves[ply + 1], after) == 0:
        return 1
    reply = probe_distance(prober, ply + 1)
    return UNKNOWN if reply == UNKNOWN else -reply - _sign(reply)


@inline
def _distance_by_search(prober: Prober, ply: int, outcome: Outcome) -> Distance:
    """The winner hurries and the loser delays: either way, the lowest number is best."""
    moves, best = prober.moves[ply], UNKNOWN
    for index in range(moves.count):
        distance = distance_of_move(prober, ply, moves.moves[index])
        if distance == UNKNOWN:
            return UNKNOWN
        best = min(best, distance) if _sign(distance) == _sign(outcome) else best
    return best if moves.count else -1


@kernel
def probe_distance(prober: Prober, ply: int) -> Distance:
    """It may be one ply short, where that cannot change the result."""
    position, moves, outcome = prober.positions[ply], prober.moves[ply], probe_outcome(prober, ply)
    if outcome in (DRAWN, UNKNOWN):
        return outcome
    zeroing_moves = 0
    for index in range(moves.count):
        if _zeroes_clock(position, moves.moves[index]):
            zeroing_moves += 1
            achieved = outcome_of_move(prober, ply, moves.moves[index]) if outcome > 0 else DRAWN
            if achieved in (outcome, UNKNOWN):
                return _distance(achieved, 1)
    if zeroing_moves < moves.count and position.en_passant == NO_SQUARE:
        plies = stored_plies(prober.tablebases, position, outcome)
        if plies != NOT_FOR_THIS_SIDE:
            return _distance(outcome, plies)
    return _distance_by_search(prober, ply, outcome)
