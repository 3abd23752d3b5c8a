"""The history heuristic: a move that refuted similar positions is likely to refute this one.

There are butterfly history by squares, continuation history by earlier moves, pawn history by
the pawn structure, and capture history.
"""

from bitboards.basics import clamp, contains, make_piece, origin_of, placement, route_of, target_of
from bitboards.layout import NO_MOVE, NO_PIECE, NO_TYPE, Move, Position
from bitboards.position import is_noisy, moving_piece, victim_type
from compiler.intrinsics import prefetch_item
from compiler.jit import inline, kernel
from search.alphabeta.layout import (
    PAWN_SLOTS,
    REMEMBERED_FAILURES,
    ByPlacement,
    ByRoute,
    Node,
    Worker,
)
from search.layout import NO_SCORE, Depth
from search.tuning import Tuning

_LIMIT_BITS = 14
HISTORY_LIMIT = 1 << _LIMIT_BITS
NULL_MOVE = 64 * NO_PIECE  # the placement that stands for a null move, or for one before the root
NO_RECENT_MOVES = NULL_MOVE * 0x0001_0001_0001_0001


@inline
def arrival(position: Position, move: Move) -> int:
    """The placement that a move produces."""
    return placement(moving_piece(position, move), target_of(move))


@inline
def with_latest(recent_moves: int, placed: int) -> int:
    return recent_moves << 16 | placed


@inline
def earlier_move(node: Node, plies_ago: int) -> int:
    return (node.recent_moves >> 16 * (plies_ago - 1)) & 0xFFFF


@inline
def is_recapture(node: Node, move: Move) -> bool:
    """Whether a move takes the piece that has just moved."""
    last = earlier_move(node, 1)
    return last != NULL_MOVE and last % 64 == target_of(move)


@inline
def history_gravity(bonus: int, score: int) -> int:
    """A bonus shrinks as the score that it joins nears its limit, so old evidence gives way."""
    return bonus - ((score * abs(bonus)) >> _LIMIT_BITS)


@inline
def _quiet_scores(worker: Worker, node: Node, move: Move) -> ByRoute:
    """Fleeing an attack and walking into one are different moves, even on the same squares."""
    is_fleeing = contains(node.threatened, origin_of(move))
    danger = 2 * is_fleeing + contains(node.threatened, target_of(move))
    return worker.histories.quiet[node.position.side][danger]


@inline
def _continuations(worker: Worker, node: Node, plies_ago: int) -> ByPlacement:
    return worker.histories.continuation[earlier_move(node, plies_ago)]


@inline
def quiet_history(worker: Worker, node: Node, move: Move) -> int:
    """How well a quiet move has done: by itself, and after the moves 1, 2 and 4 plies ago."""
    placed = arrival(node.position, move)
    return (
        _quiet_scores(worker, node, move)[route_of(move)]
        + _continuations(worker, node, 1)[placed]
        + _continuations(worker, node, 2)[placed]
        + (_continuations(worker, node, 4)[placed] * worker.tuning.distant_continuation_weight >> 7)
    )


@inline
def _pawn_scores(worker: Worker, node: Node) -> ByPlacement:
    return worker.histories.pawn[node.position.pawn_key & (PAWN_SLOTS - 1)]


@inline
def prefetch_histories(worker: Worker, node: Node) -> None:
    """The mover's part of the rows that seldom stay in the cache. A line holds half the board."""
    for piece_type in range(NO_TYPE):
        for square in (0, 32):
            placed = placement(make_piece(node.position.side, piece_type), square)
            prefetch_item(_pawn_scores(worker, node), placed)
            prefetch_item(_continuations(worker, node, 1), placed)
            prefetch_item(_continuations(worker, node, 2), placed)


@inline
def ordering_history(worker: Worker, node: Node, move: Move) -> int:
    """All that earlier cutoffs add to a quiet move's promise."""
    tuning, by_pawns = worker.tuning, _pawn_scores(worker, node)[arrival(node.position, move)]
    history = quiet_history(worker, node, move) + (by_pawns * tuning.pawn_history_weight >> 7)
    return (
        (history * tuning.history_weight >> 10)
        + tuning.older_killer_bonus * (move == node.older_killer)
        + tuning.countermove_bonus * (move == worker.histories.countermove[earlier_move(node, 1)])
    )


@inline
def noisy_history(worker: Worker, node: Node, move: Move) -> int:
    return worker.histories.capture[arrival(node.position, move)][victim_type(node.position, move)]


@inline
def _credit_continuation(
    worker: Worker, node: Node, plies_ago: int, move: Move, bonus: int
) -> None:
    if earlier_move(node, plies_ago) != NULL_MOVE:
        scores, placed = _continuations(worker, node, plies_ago), arrival(node.position, move)
        scores[placed] += history_gravity(bonus, scores[placed])


@inline
def _credit_continuations(worker: Worker, node: Node, move: Move, bonus: int) -> None:
    if worker.tuning.continuation_history:
        _credit_continuation(worker, node, 1, move, bonus)
        _credit_continuation(worker, node, 2, move, bonus)
        _credit_continuation(worker, node, 4, move, bonus)


@inline
def _credit_route(worker: Worker, node: Node, move: Move, bonus: int) -> None:
    by_route = _quiet_scores(worker, node, move)
    by_route[route_of(move)] += history_gravity(bonus, by_route[route_of(move)])


@kernel
def credit(worker: Worker, node: Node, move: Move, bonus: int) -> None:
    """Raise a move's history, or lower it if `bonus` is negative."""
    if is_noisy(node.position, move):
        if worker.tuning.capture_history:
            by_victim = worker.histories.capture[arrival(node.position, move)]
            victim = victim_type(node.position, move)
            by_victim[victim] += history_gravity(bonus, by_victim[victim])
        return
    by_placement, placed = _pawn_scores(worker, node), arrival(node.position, move)
    by_placement[placed] += history_gravity(bonus, by_placement[placed])
    _credit_route(worker, node, move, bonus)
    _credit_continuations(worker, node, move, bonus)


@inline
def history_bonus(tuning: Tuning, depth: Depth) -> int:
    bonus = tuning.history_bonus * depth - tuning.history_bonus_offset
    return max(0, min(bonus, tuning.history_bonus_limit))


@inline
def remember_failure(node: Node, move: Move) -> None:
    if node.failure_count < REMEMBERED_FAILURES:
        node.failures[node.failure_count] = move
        node.failure_count += 1


@inline
def _remember_refutation(worker: Worker, node: Node, move: Move) -> None:
    if move != node.killer:
        node.older_killer, node.killer = node.killer, move
    worker.histories.countermove[earlier_move(node, 1)] = move


@kernel
def learn_from_success(worker: Worker, node: Node, move: Move, depth: Depth) -> None:
    """Reward a node's best move, and penalise those that were tried before it, the earliest most.

    A capture that succeeds says nothing against the quiet moves, so they are then left alone.
    """
    bonus, is_quiet = history_bonus(worker.tuning, depth), not is_noisy(node.position, move)
    credit(worker, node, move, bonus)
    if is_quiet:
        _remember_refutation(worker, node, move)
    penalty = bonus * worker.tuning.penalty_percent // 100
    for index in range(node.failure_count):
        if is_quiet or is_noisy(node.position, node.failures[index]):
            credit(worker, node, node.failures[index], -penalty)
            penalty -= penalty * worker.tuning.penalty_decay >> 7


@inline
def _is_quiet(node: Node) -> bool:
    """Of the move that the node is searching."""
    return node.move != NO_MOVE and not is_noisy(node.position, node.move)


@inline
def learn_from_failure(worker: Worker, node: Node, depth: Depth) -> None:
    """No move here was good enough. If that is a surprise, it speaks for the move that led here."""
    parent, tuning = worker.stack[node.ply - 1], worker.tuning
    percent = tuning.failure_percent * (node.is_cut_node or node.is_pv)
    percent += tuning.late_failure_percent * (parent.move_count > tuning.late_failure_moves)
    if percent and parent.move != NO_MOVE:
        credit(worker, parent, parent.move, history_bonus(tuning, depth) * percent // 100)


@inline
def learn_from_re_search(worker: Worker, node: Node, depth: Depth, has_held: bool) -> None:
    """A reduced move has been searched again at full depth, where it has held up or not."""
    if _is_quiet(node):
        bonus = history_bonus(worker.tuning, depth) * worker.tuning.re_search_percent // 100
        _credit_continuations(worker, node, node.move, bonus if has_held else -bonus)


@inline
def learn_from_evaluation(worker: Worker, node: Node) -> None:
    """Credit the quiet move that led here with what it did to the static evaluation."""
    parent, tuning = worker.stack[node.ply - 1], worker.tuning
    if min(parent.evaluation, node.evaluation) != NO_SCORE and _is_quiet(parent):
        bonus = -(node.evaluation + parent.evaluation) * tuning.swing_weight >> 3
        _credit_route(
            worker, parent, parent.move, clamp(bonus, -tuning.swing_limit, tuning.swing_limit)
        )
