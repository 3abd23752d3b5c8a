"""The recursive search, as negamax. Each decision that it takes is explained in another module.

Scores are fail-soft: one outside the window is still a bound on the true value.
"""

from bitboards.layout import NO_MOVE, Move
from compiler.jit import inline, kernel
from eval.layout import Score
from search.alphabeta.assessment import assess, is_improving, learn_correction
from search.alphabeta.layout import Node, Worker
from search.alphabeta.ordering import history
from search.alphabeta.ordering.picker import next_move, pick_all, pick_noisy
from search.alphabeta.ordering.threats import find_threats
from search.alphabeta.quiescence import quiesce
from search.alphabeta.selectivity import extensions, pruning, reductions
from search.alphabeta.table import prefetch_first_children, store, store_evaluation, stored_move
from search.alphabeta.tablebases import may_probe, tablebase_score
from search.alphabeta.tree import (
    child_of,
    descend,
    descend_by_null_move,
    enter,
    is_stopped,
    join_line,
    score_without_moves,
)
from search.layout import DRAW, EXACT, INFINITE, LOWER, NO_SCORE, UPPER, Depth
from search.scores import blend, bound_of, is_decisive


@kernel
def search(
    worker: Worker, node: Node, depth: Depth, alpha: Score, beta: Score, is_cut_node: bool
) -> Score:
    """The node's value for the side to move, if it lies between `alpha` and `beta`."""
    tuning = worker.tuning
    if depth <= 0:
        return quiesce(worker, node, alpha, beta)
    settled = enter(worker, node, depth, alpha, beta)
    if settled != NO_SCORE:
        return settled
    prefetch_first_children(worker.table, node)
    prepare(worker, node, is_cut_node)
    if may_probe(worker.prober, node, depth):
        known = tablebase_score(worker.prober, node)
        if known != NO_SCORE:
            return search_known_ending(worker, node, depth, alpha, beta, known)

    store_evaluation(worker.table, node)
    history.learn_from_evaluation(worker, node)
    depth += reductions.hindsight_adjustment(worker, node, depth)
    if pruning.may_prune_node(node, beta):
        guess = try_shortcuts(worker, node, depth, beta)
        if guess != NO_SCORE:
            return guess
    depth -= reductions.internal_iterative_reduction(tuning, node, depth)

    if extensions.may_be_singular(worker, node, depth):
        threshold = extensions.singular_beta(tuning, node, depth)
        second_best = singular_search(worker, node, depth, threshold)
        if extensions.is_multi_cut(tuning, second_best, threshold, beta):
            return second_best
        node.extension = extensions.singular_extension(tuning, node, second_best, threshold, beta)
    else:
        node.extension = extensions.shallow_extension(worker, node, depth, beta)

    best = search_moves(worker, node, depth, alpha, beta)
    return DRAW if is_stopped(worker) else conclude(worker, node, depth, alpha, beta, best)


@inline
def conclude(
    worker: Worker, node: Node, depth: Depth, alpha: Score, beta: Score, best: Score
) -> Score:
    """Remember a node's result, and learn from it. A shallow cutoff's surplus counts for less."""
    weight, bound = worker.tuning.fail_high_blend, bound_of(best, alpha, beta)
    if bound == LOWER:
        best = blend(best, beta, 128 * weight // (128 * depth + weight))
    elif bound == UPPER:
        history.learn_from_failure(worker, node, depth)
    store(worker.table, node, depth, bound, best, node.best_move)
    learn_correction(worker, node, depth, bound, best)
    return best


@inline
def prepare(worker: Worker, node: Node, is_cut_node: bool) -> None:
    """Work out what the pruning and reduction rules want to know about a node."""
    assess(worker, node)
    find_threats(node)
    node.improving = is_improving(worker, node)
    node.is_cut_node = is_cut_node
    node.extension = node.move_count = 0
    child = child_of(worker, node)
    child.killer = child.older_killer = NO_MOVE
    worker.stack[node.ply + 2].cutoffs = 0


@kernel
def search_moves(worker: Worker, node: Node, depth: Depth, alpha: Score, beta: Score) -> Score:
    """Search the moves in turn, until one reaches `beta`."""
    best = -INFINITE
    begin_moves(node)
    while not is_stopped(worker):
        move = next_move(worker, node)
        if move == NO_MOVE:
            break
        if move == node.excluded:
            continue
        node.move_count += 1
        if pruning.should_skip(worker, node, move, depth, alpha, best):
            continue
        score = search_move(worker, node, move, depth, alpha, beta, best)
        if is_stopped(worker):
            return DRAW
        best = max(best, score)
        if score <= alpha:
            history.remember_failure(node, move)
            continue
        alpha, node.best_move = score, move
        if node.is_pv:
            join_line(node.line, move, child_of(worker, node).line)
        if score >= beta:
            node.cutoffs += 1
            break
    if node.best_move != NO_MOVE:
        history.learn_from_success(worker, node, node.best_move, depth)
    if node.move_count == 0 and node.excluded == NO_MOVE:
        return score_without_moves(node)
    return best


@inline
def begin_moves(node: Node) -> None:
    node.best_move = NO_MOVE
    node.move_count = node.failure_count = 0
    pick_all(node)


@inline
def search_move(
    worker: Worker, node: Node, move: Move, depth: Depth, alpha: Score, beta: Score, best: Score
) -> Score:
    """Principal-variation search (PVS) of one move.

    The first move is expected to be the best. Each later one need only be shown to be no better,
    which a null window at reduced depth does cheaply. It gets a closer look only if that fails.
    """
    extension = node.extension if move == stored_move(node.entry) else 0
    child, remaining = descend(worker, node, move), depth - 1 + extension
    child.double_extensions += extension > 1
    if node.move_count > 1:
        child.reduction = reductions.late_move_reduction(worker, node, child, move, depth, alpha)
        reduced = remaining - child.reduction
        is_cut_node = reduced < remaining or not node.is_cut_node
        score = -search(worker, child, reduced, -alpha - 1, -alpha, is_cut_node)
        child.reduction = 0
        if score > alpha and reduced < remaining:
            remaining += reductions.re_search_adjustment(worker.tuning, score, best)
            if reduced < remaining:
                score = -search(worker, child, remaining, -alpha - 1, -alpha, not node.is_cut_node)
                history.learn_from_re_search(worker, node, remaining, score > alpha)
        if score <= alpha or not node.is_pv:
            return score
    return -search(worker, child, remaining, -beta, -alpha, not (node.is_pv or node.is_cut_node))


@kernel
def search_known_ending(
    worker: Worker, node: Node, depth: Depth, alpha: Score, beta: Score, known: Score
) -> Score:
    """A tablebase's win or loss is only a bound: where it matters, the search looks for a mate."""
    bound = EXACT if not is_decisive(known) else LOWER if known > DRAW else UPPER
    if bound == EXACT or bound == bound_of(known, alpha, beta):
        store(worker.table, node, depth + worker.tuning.tablebase_depth, bound, known, NO_MOVE)
        return known
    found = search_moves(worker, node, depth, alpha, beta)
    return max(found, known) if bound == LOWER else min(found, known)


@inline
def singular_search(worker: Worker, node: Node, depth: Depth, beta: Score) -> Score:
    """Whether any move but the table's reaches `beta`, at reduced depth. Nothing is stored."""
    is_pv, reduced = node.is_pv, (depth - 1) * worker.tuning.singular_depth_share >> 7
    node.excluded, node.is_pv = stored_move(node.entry), False
    second_best = search_moves(worker, node, reduced, beta - 1, beta)
    node.excluded, node.is_pv = NO_MOVE, is_pv
    return second_best


@inline
def try_shortcuts(worker: Worker, node: Node, depth: Depth, beta: Score) -> Score:
    """A cheap guess at which side of `beta` the node lies on, cheapest first; or `NO_SCORE`."""
    tuning = worker.tuning
    if pruning.is_reverse_futile(tuning, node, depth, beta):
        return blend(node.estimate, beta, tuning.reverse_futility_blend)
    if pruning.is_razorable(tuning, node, depth, beta):
        score = quiesce(worker, node, beta - 1, beta)
        if score < beta:
            return score
    if pruning.may_try_null_move(worker, node, depth, beta):
        score = search_null_move(worker, node, depth, beta)
        if score >= beta:
            return score
    raised_beta = beta + tuning.probcut_margin
    if pruning.may_probcut(tuning, node, depth, raised_beta):
        return search_probcut(worker, node, depth, raised_beta)
    return NO_SCORE


@inline
def search_null_move(worker: Worker, node: Node, depth: Depth, beta: Score) -> Score:
    """If even passing reaches `beta`, some real move will. In zugzwang, none does."""
    reduced = depth - reductions.null_move_reduction(worker.tuning, node, depth, beta)
    child = descend_by_null_move(worker, node)
    score = -search(worker, child, reduced, -beta, 1 - beta, False)
    if score >= beta and pruning.fears_zugzwang(worker.tuning, node, depth):
        return verify_null_move(worker, node, max(reduced, 1), beta)
    return min(score, beta) if is_decisive(score) else score  # a mate after a pass proves nothing


@inline
def verify_null_move(worker: Worker, node: Node, depth: Depth, beta: Score) -> Score:
    """Search real moves only, here and below, since the zugzwang may come a move or two later."""
    outer_ply, worker.first_null_move_ply = worker.first_null_move_ply, node.ply + depth
    score = search_moves(worker, node, depth, beta - 1, beta)
    worker.first_null_move_ply = outer_ply
    return score


@kernel
def search_probcut(worker: Worker, node: Node, depth: Depth, raised_beta: Score) -> Score:
    """ProbCut: a capture that beats beta widely at low depth would beat it at full depth too."""
    reduced = depth - worker.tuning.probcut_reduction
    pick_noisy(node, raised_beta - node.evaluation)
    while not is_stopped(worker):
        move = next_move(worker, node)
        if move == NO_MOVE:
            return NO_SCORE
        child = descend(worker, node, move)
        score = -quiesce(worker, child, -raised_beta, 1 - raised_beta)
        if score >= raised_beta:
            is_cut_node = not node.is_cut_node
            score = -search(worker, child, reduced, -raised_beta, 1 - raised_beta, is_cut_node)
        if score >= raised_beta and not is_stopped(worker):
            store(worker.table, node, reduced + 1, LOWER, score, move)
            return score if is_decisive(score) else score - worker.tuning.probcut_margin
    return DRAW
