"""Depth-first proof-number search (df-pn), for a mate within a given number of moves.

The attacker needs one move that mates, and the defender one that escapes. So each side works on
the move that looks easiest to settle in its favour, until another looks easier. Nothing is
pruned: a proof and a refutation are both exact.
"""

from compiler.jit import inline, kernel
from search.mate.claims import (
    HARDEST,
    IMPOSSIBLE,
    cost_for,
    is_settled,
    make_claim,
    moves_of,
    proof_number,
    proven,
    refuted,
    remember,
)
from search.mate.expansion import claim_key, expand, step
from search.mate.layout import NO_MATE, UNDECIDED, Claim, Frame, Solver


@inline
def _slowest(frame: Frame) -> int:
    """The index of the defence that holds out longest."""
    slowest = 0
    for index in range(frame.list.count):
        if moves_of(frame.claims[index]) > moves_of(frame.claims[slowest]):
            slowest = index
    return slowest


@inline
def _survey(frame: Frame, is_attacker: bool) -> None:
    """The mover wins by the easiest move, and loses only if all fail."""
    frame.win_cost = frame.runner_up_cost = IMPOSSIBLE
    frame.best = total = 0
    for index in range(frame.list.count):
        cost = cost_for(frame.claims[index], is_attacker)
        frame.runner_up_cost = min(frame.runner_up_cost, max(cost, frame.win_cost))
        if cost < frame.win_cost:
            frame.best, frame.win_cost = index, cost
        total += cost_for(frame.claims[index], not is_attacker)
    frame.loss_cost = min(total, HARDEST)


@inline
def _conclusion(frame: Frame, is_attacker: bool, moves: int) -> Claim:
    if frame.win_cost == 0:
        frame.killer = frame.list.moves[frame.best]
        return proven(moves_of(frame.claims[frame.best]) + 1) if is_attacker else refuted(moves)
    if frame.loss_cost == 0:
        return refuted(moves) if is_attacker else proven(moves_of(frame.claims[_slowest(frame)]))
    if is_attacker:
        return make_claim(frame.win_cost, frame.loss_cost, moves)
    return make_claim(frame.loss_cost, frame.win_cost, moves)


@kernel
def prove(solver: Solver, ply: int, moves: int, win_limit: int, loss_limit: int) -> Claim:
    """Work on a node until it is settled, or until its mover's win or loss costs too much.

    The best move may grow a third dearer than the runner-up before it is left, because coming back
    to it means expanding its nodes again.
    """
    frame, is_attacker, nodes_before = solver.frames[ply], ply & 1 == 0, solver.nodes
    expand(solver, ply, moves)
    _survey(frame, is_attacker)
    while 0 < frame.win_cost < win_limit and frame.loss_cost < loss_limit:
        if solver.nodes >= solver.node_limit:
            break
        room = loss_limit - frame.loss_cost + cost_for(frame.claims[frame.best], not is_attacker)
        patience = min(win_limit, frame.runner_up_cost * 4 // 3 + 1)
        step(solver, ply, frame.list.moves[frame.best])
        left = moves - is_attacker
        frame.claims[frame.best] = prove(solver, ply + 1, left, min(room, IMPOSSIBLE), patience)
        _survey(frame, is_attacker)
    claim = _conclusion(frame, is_attacker, moves)
    if ply > 0:  # the root may have only some of its moves
        remember(solver, claim_key(frame.position, moves), claim, solver.nodes - nodes_before)
    return claim


@kernel
def trace_mate(solver: Solver, ply: int, moves: int) -> int:
    """Prove a mate and write its line. Return its length in moves, `NO_MATE` or `UNDECIDED`.

    Following a line may show it to be shorter than was known. Another defence then takes its place,
    so the line that remains is exactly as long as the mate that is proven.
    """
    frame, is_attacker = solver.frames[ply], ply & 1 == 0
    claim = prove(solver, ply, moves, IMPOSSIBLE, IMPOSSIBLE)
    if proof_number(claim) > 0:
        return NO_MATE if ply == 0 and is_settled(claim) else UNDECIDED
    while True:
        chosen = frame.best if is_attacker else _slowest(frame)
        solver.line.moves[ply], known = frame.list.moves[chosen], moves_of(frame.claims[chosen])
        step(solver, ply, frame.list.moves[chosen])
        length = trace_mate(solver, ply + 1, known) if known else 0
        if length == UNDECIDED:
            return UNDECIDED
        if is_attacker or length == known:
            return length + is_attacker
        frame.claims[chosen] = proven(length)
