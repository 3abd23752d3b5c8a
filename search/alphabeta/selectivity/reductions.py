"""Reductions: searching less deeply where a surprise is unlikely."""

import math

from bitboards.basics import clamp
from bitboards.layout import MAX_MOVES, NO_MOVE, Move
from bitboards.position import is_noisy
from compiler.jit import inline
from compiler.records import Array, Int16, constant
from eval.layout import Score
from search.alphabeta.layout import Node, Worker
from search.alphabeta.ordering.history import noisy_history, quiet_history
from search.alphabeta.table import stored_move
from search.layout import NO_SCORE, Depth
from search.tuning import PLY, Tuning

_LARGEST_LEAD = 96
LOG_BITS = 7
_LOGARITHMS: Array[int] = constant(
    Int16, [round(math.log(max(n, 1)) * (1 << LOG_BITS)) for n in range(MAX_MOVES + 1)]
)


@inline
def logarithm(number: int) -> int:
    """The natural one, with `LOG_BITS` of fraction, for numbers up to `MAX_MOVES`."""
    return _LOGARITHMS[number]


@inline
def usual_reduction(tuning: Tuning, depth: Depth, move_count: int) -> int:
    """The later a move comes and the more depth there is to spare, the more can be taken off."""
    growth = tuning.reduction_growth * logarithm(depth) * logarithm(move_count)
    return tuning.reduction_base + (growth >> 2 * LOG_BITS)


@inline
def _lead_over(node: Node, alpha: Score) -> Score:
    """The evaluation's, up to about a pawn either way. In check there is none."""
    if node.evaluation == NO_SCORE:
        return 0
    return clamp(node.evaluation - alpha, -_LARGEST_LEAD, _LARGEST_LEAD)


@inline
def late_move_reduction(
    worker: Worker, node: Node, child: Node, move: Move, depth: Depth, alpha: Score
) -> Depth:
    """Late move reductions (LMR): the plies to take off a move after the first. One is left."""
    tuning, table_move = worker.tuning, node.picker.table_move
    if not tuning.late_move_reductions or depth < tuning.reduction_depth:
        return 0
    reduction = usual_reduction(tuning, depth, node.move_count)
    reduction += tuning.reduction_off_pv * (not node.was_pv) - tuning.relief_on_pv * node.is_pv
    reduction += tuning.reduction_at_cut_node * node.is_cut_node
    reduction += tuning.reduction_when_worsening * (not node.improving)
    reduction += tuning.reduction_after_cutoffs * (child.cutoffs >= tuning.many_cutoffs)
    reduction -= tuning.relief_at_root * (node.ply == 0)
    if is_noisy(node.position, move):
        history = noisy_history(worker, node, move)
        reduction -= tuning.relief_for_noise
    else:
        history = quiet_history(worker, node, move)
        is_table_move_noisy = table_move != NO_MOVE and is_noisy(node.position, table_move)
        reduction += tuning.reduction_under_noisy_table_move * is_table_move_noisy
        reduction -= tuning.relief_for_killer * (move == node.killer)
        reduction -= tuning.relief_for_promise * node.picker.score >> 10
    reduction -= tuning.relief_for_history * history // 1024
    reduction -= tuning.relief_for_check * (child.position.checkers != 0)
    reduction -= tuning.relief_for_correction * node.correction
    reduction -= tuning.relief_for_lead * _lead_over(node, alpha)
    return clamp(reduction // PLY, 0, depth - 2)


@inline
def re_search_adjustment(tuning: Tuning, score: Score, best: Score) -> Depth:
    """A reduced move that did very well earns an extra ply; one that scraped through loses one."""
    return (score > best + tuning.deeper_margin) - (score < best + tuning.shallower_margin)


@inline
def hindsight_adjustment(worker: Worker, node: Node, depth: Depth) -> Depth:
    """Revise a reduction, now that the evaluation shows what the move has gained or lost."""
    tuning, before = worker.tuning, worker.stack[node.ply - 1].evaluation
    if not tuning.hindsight or node.reduction == 0 or min(before, node.evaluation) == NO_SCORE:
        return 0
    gain = -node.evaluation - before
    if gain > 0 and node.reduction >= tuning.hindsight_deepening:
        return 1
    return -1 if gain < -tuning.hindsight_margin and depth > 1 else 0


@inline
def internal_iterative_reduction(tuning: Tuning, node: Node, depth: Depth) -> Depth:
    """IIR: a node that needs a best move and has none stored is searched shallower, to find one."""
    needs_move = (node.is_pv or node.is_cut_node) and stored_move(node.entry) == NO_MOVE
    return tuning.internal_reduction and needs_move and depth >= tuning.internal_reduction_depth


@inline
def null_move_reduction(tuning: Tuning, node: Node, depth: Depth, beta: Score) -> Depth:
    surplus = min(node.estimate - beta, tuning.null_move_surplus_limit)
    reduction = tuning.null_move_reduction + tuning.null_move_reduction_per_depth * depth
    return (reduction + tuning.null_move_reduction_per_surplus * surplus) // PLY
