"""What a node looks like before any move is searched, and learning where that misleads.

The evaluation errs in the same direction in positions that share a pawn structure, or a set-up
of pieces. Correction history remembers by how much the search has disagreed with it there.
"""

from bitboards.basics import clamp
from bitboards.layout import BLACK, NO_MOVE, WHITE, Position
from bitboards.position import is_noisy
from compiler.intrinsics import scale_below
from compiler.jit import inline
from eval.evaluate import evaluate
from eval.layout import MAX_EVALUATION, Score
from search.alphabeta.layout import CORRECTION_SLOTS, BySide, Node, Worker
from search.alphabeta.mopping_up import is_mopping_up, mop_up
from search.alphabeta.ordering.history import history_gravity
from search.alphabeta.table import NO_ENTRY, stored_bound, stored_evaluation, stored_score
from search.layout import NO_SCORE, Depth
from search.scores import is_decisive, proves_side_of

_PAWNS = 2  # corrections come in three kinds: by `WHITE`'s non-pawns, by `BLACK`'s, and by these
_WEIGHT_BITS = 12


@inline
def _corrections(worker: Worker, position: Position, kind: int) -> BySide:
    key = position.pawn_key if kind == _PAWNS else position.piece_keys[kind]
    return worker.histories.correction[kind][key & (CORRECTION_SLOTS - 1)]


@inline
def _noise(worker: Worker, position: Position) -> Score:
    """An error that is the same whenever the position comes up, and more often small than large."""
    rng, size = position.key * (2 * worker.noise_seed + 1), worker.noise + 1
    return scale_below(rng, size) - scale_below(rng << 24, size)


@inline
def corrected(worker: Worker, position: Position, evaluation: Score) -> Score:
    """An advantage also fades as the fifty-move rule nears, so the search seeks progress."""
    tuning = worker.tuning
    if is_mopping_up(position) and tuning.mopping_up:
        return mop_up(tuning, position)
    if tuning.fifty_move_fade:
        evaluation -= int(evaluation * position.halfmove_clock / tuning.fade_plies)
    error = (
        _corrections(worker, position, WHITE)[position.side]
        + _corrections(worker, position, BLACK)[position.side]
        + _corrections(worker, position, _PAWNS)[position.side]
    )
    evaluation += (error * tuning.correction_weight) >> _WEIGHT_BITS
    if worker.noise:
        evaluation += _noise(worker, position)
    return clamp(evaluation, -MAX_EVALUATION, MAX_EVALUATION)


@inline
def assess(worker: Worker, node: Node) -> None:
    """Set the node's evaluations. A position in check is too unsettled to have any."""
    if node.position.checkers:
        node.raw_evaluation = node.evaluation = node.estimate = NO_SCORE
        return
    entry = node.entry
    if entry != NO_ENTRY and stored_evaluation(entry) != NO_SCORE:
        node.raw_evaluation = stored_evaluation(entry)
    else:
        node.raw_evaluation = evaluate(worker.evaluator, node.position, node.ply)
    node.evaluation = node.estimate = corrected(worker, node.position, node.raw_evaluation)
    score = stored_score(entry, node.ply)
    is_better_informed = proves_side_of(stored_bound(entry), score, node.evaluation)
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
    if proves_side_of(bound, score, node.evaluation):
        limit = tuning.correction_step_limit
        bonus = clamp(tuning.correction_step * depth * (score - node.evaluation), -limit, limit)
        for kind in range(3):
            errors = _corrections(worker, position, kind)
            errors[position.side] += history_gravity(bonus, errors[position.side])
