"""Quiescence search: playing out the captures, so that only settled positions are evaluated."""

from bitboards.layout import NO_MOVE, Move
from bitboards.moves.generation import list_legal_moves
from compiler.jit import inline, kernel
from eval.evaluate import evaluate
from eval.exchange import material_gain
from eval.layout import Score
from search.alphabeta.assessment import assess
from search.alphabeta.layout import Node, Worker
from search.alphabeta.ordering.history import is_recapture
from search.alphabeta.ordering.picker import (
    ANY_EXCHANGE,
    gives_check,
    next_move,
    pick_all,
    pick_noisy,
)
from search.alphabeta.ordering.threats import find_threats
from search.alphabeta.table import store, store_evaluation
from search.alphabeta.tree import descend, enter, is_stopped, join_line, score_without_moves
from search.layout import DRAW, LOWER, NO_SCORE, UPPER
from search.scores import blend, is_loss, mated_in
from search.tuning import Tuning


@inline
def best_case(tuning: Tuning, node: Node, move: Move) -> Score:
    """For delta pruning, the most that a capture may achieve: its victim free, and a margin."""
    gain = material_gain(node.position, move) * tuning.quiescence_gain_percent // 100
    return node.evaluation + gain + tuning.quiescence_futility_margin


@inline
def is_forcing(node: Node, move: Move) -> bool:
    """Checks and recaptures are worth a look even when they seem to gain too little."""
    return is_recapture(node, move) or gives_check(node, move)


@kernel
def _leaf_score(worker: Worker, node: Node) -> Score:
    """What a search without quiescence makes of its horizon."""
    if list_legal_moves(node.picker.list, node.position) == 0:
        return score_without_moves(node)
    return evaluate(worker.evaluator, node.position, node.ply)


@inline
def _search_captures(worker: Worker, node: Node, alpha: Score, beta: Score, best: Score) -> Score:
    tuning, searched = worker.tuning, 0
    may_prune = tuning.quiescence_pruning and node.position.checkers == 0
    while True:
        move = next_move(worker, node)
        if move == NO_MOVE:
            return best
        hope = best_case(tuning, node, move)
        is_doubtful = hope <= alpha or searched >= tuning.quiescence_moves
        if may_prune and is_doubtful and not is_forcing(node, move):
            best = max(best, hope) if hope <= alpha else best
            continue
        searched += 1
        child = descend(worker, node, move)
        score = -quiesce(worker, child, -beta, -alpha)
        if is_stopped(worker):
            return DRAW
        best = max(best, score)
        if score > alpha:
            alpha, node.best_move = score, move
            if node.is_pv:
                join_line(node.line, move, child.line)
            if score >= beta:
                return best
        if not is_loss(best):  # one escape from check shows that this is no mate
            node.picker.wants_quiets = node.picker.wants_losing = False


@kernel
def quiesce(worker: Worker, node: Node, alpha: Score, beta: Score) -> Score:
    """A side may "stand pat" on its evaluation instead of capturing, unless it is in check."""
    settled = enter(worker, node, 0, alpha, beta)
    if settled != NO_SCORE:
        return settled
    if not worker.tuning.quiescence:
        return _leaf_score(worker, node)

    assess(worker, node)
    node.best_move = NO_MOVE
    if node.position.checkers:
        best = mated_in(node.ply)
        find_threats(node)
        pick_all(node)
    elif node.estimate >= beta:
        store_evaluation(worker.table, node)
        return blend(node.estimate, beta, worker.tuning.quiescence_blend)
    else:
        best = node.estimate
        pick_noisy(node, 0 if worker.tuning.quiescence_pruning else ANY_EXCHANGE)
    best = _search_captures(worker, node, max(alpha, best), beta, best)
    best = blend(best, beta, worker.tuning.quiescence_blend)
    if not is_stopped(worker):
        store(worker.table, node, 0, LOWER if best >= beta else UPPER, best, node.best_move)
    return best
