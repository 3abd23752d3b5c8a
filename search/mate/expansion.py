"""Listing a position's moves, each with a first guess at how hard a mate after it is to prove."""

from bitboards.attacks import KING_ATTACKS
from bitboards.basics import contains, kind_of, origin_of, target_of, type_of
from bitboards.draws import lacks_mating_material
from bitboards.layout import (
    CASTLING,
    FIFTY_MOVES,
    KNIGHT,
    NO_MOVE,
    QUEEN,
    Bitboard,
    Key,
    Move,
    Position,
)
from bitboards.moves.generation import add_noisy_moves, add_quiet_moves, list_legal_moves
from bitboards.moves.legality import is_legal
from bitboards.moves.making import make_move, make_null_move
from bitboards.position import checking_squares, king_square, moving_piece, threatened_squares
from compiler.intrinsics import copy_into, count_bits
from compiler.jit import inline, kernel
from search.mate.claims import (
    cost_for,
    is_settled,
    make_claim,
    prefetch_claim,
    proven,
    recall,
    refuted,
)
from search.mate.layout import Claim, Solver

_SCRAMBLER = 0x2545F4914F6CDD1D

# First guesses. Only their ratios matter, and those not much.
_PER_REPLY, _PER_FLIGHT, _PER_UNGUARDED = 8, 32, 6
_TO_REFUTE_ATTACK, _TO_PROVE_DEFENCE, _TO_REFUTE_DEFENCE = 8, 24, 32


@inline
def step(solver: Solver, ply: int, move: Move) -> Position:
    """Make a move, which is what counts as a node, and return the position at the next ply."""
    after = solver.frames[ply + 1].position
    make_move(after, solver.frames[ply].position, move)
    solver.nodes += 1
    return after


@inline
def claim_key(position: Position, moves: int) -> Key:
    """The fifty-move clock is part of a position only where it could run out before the mate."""
    clock = position.halfmove_clock
    return (
        position.key ^ (clock + 1) * _SCRAMBLER if clock + 2 * moves > FIFTY_MOVES else position.key
    )


@inline
def _is_drawn(solver: Solver, position: Position, ply: int) -> bool:
    """For a position that is no mate. A shortest mate repeats nothing, so only the game can."""
    if position.halfmove_clock >= FIFTY_MOVES or lacks_mating_material(position):
        return True
    game, occurrences = solver.game, 0
    for index in range(max(game.root + ply - position.reversible_plies, 0), game.root + 1):
        occurrences += game.keys[index] == position.key
    return occurrences >= 2


@inline
def _mates(solver: Solver, ply: int, move: Move) -> bool:
    after = step(solver, ply, move)
    return after.checkers != 0 and list_legal_moves(solver.counter, after) == 0


@inline
def _may_check(position: Position, move: Move, sightlines: Bitboard) -> bool:
    """`sightlines` are what a queen would attack from the enemy king's square."""
    if contains(sightlines, origin_of(move)) or kind_of(move) >= CASTLING:
        return True
    mover = type_of(moving_piece(position, move))
    is_near = mover == KNIGHT or contains(sightlines, target_of(move))
    return is_near and contains(checking_squares(position, mover), target_of(move))


@kernel
def mate_in_one(solver: Solver, ply: int) -> Move:
    """A move that mates at once, or `NO_MOVE`."""
    frame = solver.frames[ply]
    sightlines = checking_squares(frame.position, QUEEN)
    for index in range(list_legal_moves(frame.list, frame.position)):
        move = frame.list.moves[index]
        if _may_check(frame.position, move, sightlines) and _mates(solver, ply, move):
            return move
    return NO_MOVE


@inline
def _threat(solver: Solver, ply: int) -> Move:
    """The mate that would follow if the defender could pass."""
    if solver.frames[ply].position.checkers:
        return NO_MOVE
    make_null_move(solver.frames[ply + 1].position, solver.frames[ply].position)
    return mate_in_one(solver, ply + 1)


@inline
def _guess_after_attack(solver: Solver, ply: int, moves: int) -> Claim:
    """Every reply needs a proof of its own, and a king with flight squares is far from mate."""
    position, replies = solver.frames[ply].position, solver.counter
    threatened, replies.count = threatened_squares(position), 0
    add_noisy_moves(replies, position)
    add_quiet_moves(replies, position, threatened)
    if replies.count == 0 and position.checkers:
        return proven(0)
    if replies.count == 0 or moves == 0 or _is_drawn(solver, position, ply):
        return refuted(moves)
    unguarded = KING_ATTACKS[king_square(position, position.side)] & ~threatened
    flights = unguarded & ~position.by_colour[position.side]
    freedom = _PER_FLIGHT * count_bits(flights) + _PER_UNGUARDED * count_bits(unguarded)
    return make_claim(_PER_REPLY * replies.count + freedom, _TO_REFUTE_ATTACK, moves)


@inline
def _guess_after_defence(solver: Solver, ply: int, moves: int, threat: Move) -> Claim:
    """Most defences fail to meet the threat, and the last move of all is cheap to look for."""
    position = solver.frames[ply].position
    if _is_drawn(solver, position, ply):
        return refuted(moves)
    if threat != NO_MOVE and is_legal(position, threat) and _mates(solver, ply, threat):
        return proven(1)
    if moves == 1:
        return refuted(1) if mate_in_one(solver, ply) == NO_MOVE else proven(1)
    return make_claim(_TO_PROVE_DEFENCE, _TO_REFUTE_DEFENCE, moves)


@inline
def _list_moves(solver: Solver, ply: int) -> None:
    frame, listed = solver.frames[ply], solver.frames[ply].list
    if ply == 0:
        copy_into(listed, solver.root_moves)
    else:
        list_legal_moves(listed, frame.position)
    for index in range(listed.count):
        if listed.moves[index] == frame.killer:
            listed.moves[index], listed.moves[0] = listed.moves[0], frame.killer


@kernel
def expand(solver: Solver, ply: int, moves: int) -> None:
    """Fill a frame's moves and their claims. The list ends early at one that settles the node."""
    frame, is_attacker = solver.frames[ply], ply & 1 == 0
    threat, left = NO_MOVE if is_attacker else _threat(solver, ply), moves - is_attacker
    _list_moves(solver, ply)
    for index in range(frame.list.count):
        frame.keys[index] = claim_key(step(solver, ply, frame.list.moves[index]), left)
        prefetch_claim(solver, frame.keys[index])
        if is_attacker:
            frame.claims[index] = _guess_after_attack(solver, ply + 1, left)
        else:
            frame.claims[index] = _guess_after_defence(solver, ply + 1, left, threat)
        if cost_for(frame.claims[index], is_attacker) == 0:
            frame.list.count = index + 1
            break
    for index in range(frame.list.count):
        if not is_settled(frame.claims[index]):
            frame.claims[index] = recall(solver, frame.keys[index], frame.claims[index])
