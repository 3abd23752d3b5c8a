"""Singular extensions: searching deeper where everything hangs on one move.

The table's move is singular if a shallow search of all the others falls well short of its score.
"""

from bitboards.layout import NO_MOVE
from bitboards.position import is_noisy
from compiler.jit import inline
from eval.layout import Score
from search.alphabeta.layout import Node, Worker
from search.alphabeta.table import stored_bound, stored_depth, stored_move, stored_score
from search.layout import LOWER, NO_SCORE, Depth
from search.scores import is_decisive
from search.tuning import Tuning


@inline
def may_be_singular(worker: Worker, node: Node, depth: Depth) -> bool:
    """Whether a deep enough search has vouched for the table's move.

    Nothing is extended beyond twice the root's depth, so that the tree cannot explode.
    """
    tuning, entry = worker.tuning, node.entry
    return (
        tuning.singular_extensions
        and depth >= tuning.singular_depth
        and node.ply < 2 * worker.root_depth
        and stored_move(entry) != NO_MOVE
        and stored_bound(entry) & LOWER != 0
        and stored_depth(entry) >= depth - tuning.singular_depth_slack
        and not is_decisive(stored_score(entry, node.ply))
    )


@inline
def singular_beta(tuning: Tuning, node: Node, depth: Depth) -> Score:
    """The score that some other move must reach, for the table's move not to be singular."""
    return stored_score(node.entry, node.ply) - tuning.singular_margin * depth // 16


@inline
def is_multi_cut(tuning: Tuning, second_best: Score, threshold: Score, beta: Score) -> bool:
    """Multi-cut: a second move also seems to beat beta, and it is unlikely that both are wrong."""
    return (
        tuning.multi_cut
        and second_best >= threshold
        and second_best >= beta
        and not is_decisive(second_best)
    )


@inline
def singular_extension(
    tuning: Tuning, node: Node, second_best: Score, threshold: Score, beta: Score
) -> Depth:
    """The plies to add to the table's move, given the best score among the others."""
    if second_best < threshold:
        lead = threshold - second_best
        has_allowance = node.double_extensions < tuning.double_extension_limit
        if node.is_pv or not (tuning.double_extensions and has_allowance):
            return 1
        is_quiet = not is_noisy(node.position, stored_move(node.entry))
        is_triple = is_quiet and lead > tuning.triple_extension_margin
        return 1 + (lead > tuning.double_extension_margin) + is_triple
    is_one_of_several = stored_score(node.entry, node.ply) >= beta or node.is_cut_node
    is_reduced = tuning.negative_extensions and is_one_of_several
    return node.is_pv - tuning.negative_extension if is_reduced else 0


@inline
def shallow_extension(worker: Worker, node: Node, depth: Depth, beta: Score) -> Depth:
    """Too shallow for that test, a move that has refuted a poor-looking position seems singular."""
    tuning = worker.tuning
    return (
        tuning.singular_extensions
        and depth < tuning.singular_depth
        and node.is_cut_node
        and node.ply < 2 * worker.root_depth
        and stored_bound(node.entry) == LOWER
        and NO_SCORE < node.evaluation < beta - tuning.shallow_singular_margin
    )
