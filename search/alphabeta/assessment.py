"""What a node looks like before any move is searched, and learning where that misleads.

The evaluation errs in the same direction in positions that share a pawn structure, a set-up of
pieces or their last moves. Correction history remembers how far the search has disagreed there.
"""

from bitboards.basics import clamp, opponent
from bitboards.layout import NO_MOVE
from bitboards.position import is_noisy
from compiler.intrinsics import prefetch, scale_below
from compiler.jit import inline
from eval.endings import cannot_win
from eval.evaluate import evaluate
from eval.layout import MAX_EVALUATION, Score
from search.alphabeta.hope import material_left, with_hope
from search.alphabeta.layout import CORRECTION_KINDS, CORRECTION_SLOTS, BySide, Node, Worker
from search.alphabeta.mopping_up import is_mopping_up, mop_up
from search.alphabeta.ordering.history import earlier_move, history_gravity, with_latest
from search.alphabeta.table import NO_ENTRY, stored_bound, stored_evaluation, stored_score
from search.layout import DRAW, NO_SCORE, Depth
from search.scores import is_decisive, proves_side_of

# Positions are alike by `WHITE`'s non-pawns, by `BLACK`'s, or by one of these.
_PAWNS, _LAST_TWO_MOVES, _LAST_AND_FOURTH_MOVES = range(2, CORRECTION_KINDS)
_WEIGHT_BITS = 12
_USUAL_MATERIAL = 10  # that of a late middlegame
_SCRAMBLER = 0x2545F4914F6CDD1D


@inline
def _corrections(worker: Worker, node: Node, kind: int) -> BySide:
    if kind < _PAWNS:
        key = node.position.piece_keys[kind]
    elif kind == _PAWNS:
        key = node.position.pawn_key
    else:
        earlier = earlier_move(node, 2 if kind == _LAST_TWO_MOVES else 4)
        key = with_latest(earlier, earlier_move(node, 1)) * _SCRAMBLER
    return worker.histories.correction[kind][scale_below(key, CORRECTION_SLOTS)]


@inline
def prefetch_corrections(worker: Worker, node: Node) -> None:
    for kind in range(CORRECTION_KINDS):
        prefetch(_corrections(worker, node, kind))


@inline
def correction(worker: Worker, node: Node) -> Score:
    tuning, error = worker.tuning, 0
    for kind in range(CORRECTION_KINDS):
        weight = tuning.correction_weight if kind <= _PAWNS else tuning.move_correction_weight
        error += weight * _corrections(worker, node, kind)[node.position.side]
    return error >> _WEIGHT_BITS


@inline
def corrected(worker: Worker, node: Node, evaluation: Score) -> Score:
    """An advantage also fades as the fifty-move rule nears, so the search seeks progress."""
    tuning, position, error = worker.tuning, node.position, correction(worker, node)
    if is_mopping_up(position) and tuning.mopping_up:
        node.correction = 0
        return mop_up(tuning, position)
    node.correction = abs(error)
    surplus = material_left(position) - _USUAL_MATERIAL
    evaluation += evaluation * surplus * tuning.material_scale >> 10
    if tuning.fifty_move_fade:
        evaluation -= int(evaluation * position.halfmove_clock / tuning.fade_plies)
    evaluation += error
    if worker.hope:
        evaluation = with_hope(worker, node, evaluation)
    leader = position.side if evaluation > DRAW else opponent(position.side)
    if cannot_win(position, leader) and tuning.drawn_endings:
        evaluation = DRAW
    return clamp(evaluation, -MAX_EVALUATION, MAX_EVALUATION)


@inline
def assess(worker: Worker, node: Node) -> None:
    """Set the node's evaluations. A position in check is too unsettled to have any."""
    if node.position.checkers:
        node.raw_evaluation = node.evaluation = node.estimate = NO_SCORE
        node.correction = 0
        return
    entry = node.entry
    if entry != NO_ENTRY and stored_evaluation(entry) != NO_SCORE:
        node.raw_evaluation = stored_evaluation(entry)
    else:
        node.raw_evaluation = evaluate(worker.evaluator, node.position, node.ply)
    node.evaluation = node.estimate = corrected(worker, node, node.raw_evaluation)
    score = stored_score(entry, node.ply)
    is_better_informed = proves_side_of(stored_bound(entry), score, node.evaluation)
    is_better_informed &= node.position.halfmove_clock < worker.tuning.table_clock_limit
    if is_better_informed and not is_decisive(score) and worker.tuning.table_cutoffs:
        node.estimate = score


@inline
def is_improving(worker: Worker, node: Node) -> bool:
    """Whether the side to move stands better than at its last turn out of check."""
    for plies_ago in (2, 4):
        if node.ply >= plies_ago and worker.stack[node.ply - plies_ago].evaluation != NO_SCORE:
            return node.evaluation > worker.stack[node.ply - plies_ago].evaluation
    return node.evaluation != NO_SCORE


@inline
def learn_correction(worker: Worker, node: Node, depth: Depth, bound: int, score: Score) -> None:
    """Learn from a result that contradicts the evaluation, unless tactics explain the gap."""
    position, tuning = node.position, worker.tuning
    is_tactical = node.best_move != NO_MOVE and is_noisy(position, node.best_move)
    if not tuning.correction_history or position.checkers or is_tactical:
        return
    if is_mopping_up(position) and tuning.mopping_up:
        return  # that takes no correction, so the gap would never close
    if proves_side_of(bound, score, node.evaluation):
        limit = tuning.correction_step_limit
        bonus = clamp(tuning.correction_step * depth * (score - node.evaluation), -limit, limit)
        for kind in range(CORRECTION_KINDS):
            errors = _corrections(worker, node, kind)
            errors[position.side] += history_gravity(bonus, errors[position.side])
