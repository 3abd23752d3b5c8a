"""Pruning: when a node, or a move, is not worth searching. Each rule is a bet, not a proof."""

from bitboards.exchange import exchange_gains
from bitboards.jit import inline
from bitboards.layout import Move
from bitboards.position import has_pieces, is_noisy
from eval.layout import Score
from search.history import PASS, earlier_move, quiet_history
from search.layout import NO_BOUND, Depth, Node, Worker
from search.picker import GOOD_NOISY, QUIETS, gives_check
from search.reductions import usual_reduction
from search.scores import is_decisive, is_loss
from search.table import stored_bound, stored_depth, stored_score
from search.tuning import PLY, Tuning


@inline
def may_prune_node(node: Node, beta: Score) -> bool:
    """Bets are off on the principal variation, in check, and when the question is about mate."""
    return not node.is_pv and node.position.checkers == 0 and not is_decisive(beta)


@inline
def is_reverse_futile(tuning: Tuning, node: Node, depth: Depth, beta: Score) -> bool:
    """So far above beta, with so little depth left, that no reply is likely to bring it back."""
    margin = tuning.reverse_futility_margin * (depth - node.improving)
    margin += tuning.reverse_futility_growth * depth * depth
    is_shallow = tuning.reverse_futility and depth <= tuning.reverse_futility_depth
    return is_shallow and node.estimate - margin >= beta


@inline
def is_razorable(tuning: Tuning, node: Node, depth: Depth, beta: Score) -> bool:
    """So far below the window that only a capture is likely to help."""
    is_shallow = tuning.razoring and depth <= tuning.razoring_depth
    is_shallow &= earlier_move(node, 1) != PASS  # the point of a pass is to find quiet threats too
    return is_shallow and node.estimate + tuning.razoring_margin * depth * depth < beta


@inline
def may_pass(tuning: Tuning, node: Node, depth: Depth, beta: Score) -> bool:
    """Whether to try a null move. With only pawns left, having to move is too often the problem."""
    return (
        tuning.null_move
        and depth >= tuning.null_move_depth
        and node.estimate >= beta
        and earlier_move(node, 1) != PASS
        and has_pieces(node.position, node.position.side)
    )


@inline
def may_probcut(tuning: Tuning, node: Node, depth: Depth, raised_beta: Score) -> bool:
    """Whether to look for a crushing capture, which the table may already have ruled out."""
    is_ruled_out = (
        stored_bound(node.entry) != NO_BOUND
        and stored_depth(node.entry) > depth - tuning.probcut_reduction
        and stored_score(node.entry, node.ply) < raised_beta
    )
    return tuning.probcut and depth >= tuning.probcut_depth and not is_ruled_out


@inline
def is_too_late(tuning: Tuning, node: Node, depth: Depth) -> bool:
    """So many better-looking moves have failed that the remaining quiet ones will too."""
    allowance = (tuning.late_move_base + depth * depth) >> (not node.improving)
    return tuning.late_move_pruning and node.move_count > allowance


@inline
def is_futile(tuning: Tuning, node: Node, reduced_depth: Depth, alpha: Score) -> bool:
    """So far below alpha that a quiet move will not make up the difference."""
    margin = tuning.futility_base + tuning.futility_margin * reduced_depth
    is_shallow = tuning.futility and reduced_depth <= tuning.futility_depth
    return is_shallow and node.position.checkers == 0 and node.evaluation + margin <= alpha


@inline
def has_bad_record(tuning: Tuning, history: int, depth: Depth) -> bool:
    """The move has failed nearly everywhere else."""
    is_shallow = tuning.history_pruning and depth <= tuning.history_pruning_depth
    return is_shallow and history < -tuning.history_pruning_margin * depth


@inline
def loses_too_much(tuning: Tuning, node: Node, move: Move, allowance: int) -> bool:
    """The move gives away more material than the remaining depth is likely to justify."""
    return tuning.exchange_pruning and not exchange_gains(node.position, move, -allowance)


@inline
def should_skip(
    worker: Worker, node: Node, move: Move, depth: Depth, alpha: Score, best: Score
) -> bool:
    """Whether to prune a move. Some rules also tell the picker to drop all later quiet moves.

    Nothing is pruned until one move has escaped mate, or a mate could be announced falsely.
    Checks get the most leeway: sacrifices that force a reply are how games are won.
    """
    tuning = worker.tuning
    if is_loss(best) or not has_pieces(node.position, node.position.side):
        return False
    if is_too_late(tuning, node, depth):
        node.picker.wants_quiets = False
    is_doubtful = node.picker.stage > GOOD_NOISY
    if is_doubtful and gives_check(node, move):
        return loses_too_much(tuning, node, move, tuning.check_exchange_margin * depth)
    if is_noisy(node.position, move):
        allowance = tuning.noisy_exchange_margin * depth
        return is_doubtful and loses_too_much(tuning, node, move, allowance)

    history = quiet_history(worker, node, move)
    reduction = usual_reduction(tuning, depth, node.move_count)
    reduction -= tuning.relief_for_history * history // 1024
    reduced_depth = max(depth - reduction // PLY, 0)
    if is_futile(tuning, node, reduced_depth, alpha):
        node.picker.wants_quiets &= node.picker.stage != QUIETS  # checks may be yet to come
        return True
    allowance = tuning.quiet_exchange_margin * reduced_depth * reduced_depth
    return (
        not node.picker.wants_quiets
        or has_bad_record(tuning, history, depth)
        or loses_too_much(tuning, node, move, allowance)
    )
