"""Pruning: when a node, or a move, is not worth searching. Each rule is a bet, not a proof."""

from bitboards.attacks import piece_attacks
from bitboards.basics import has_several, squares, type_of
from bitboards.layout import Bitboard, Move, Position
from bitboards.position import is_noisy, non_pawn_material, occupancy
from compiler.intrinsics import count_bits
from compiler.jit import inline, kernel
from eval.exchange import see_reaches
from eval.layout import Score
from search.alphabeta.layout import Node, Worker
from search.alphabeta.ordering.history import NULL_MOVE, earlier_move, noisy_history
from search.alphabeta.ordering.picker import GOOD_NOISY, QUIETS, gives_check
from search.alphabeta.ordering.threats import has_prey, is_in_danger
from search.alphabeta.selectivity.odds import is_long_shot
from search.alphabeta.selectivity.reductions import usual_reduction
from search.alphabeta.table import stored_bound, stored_depth, stored_score
from search.layout import NO_BOUND, Depth
from search.scores import is_decisive, is_loss
from search.tuning import PLY, Tuning

_FEW_PIECES = 2


@inline
def may_prune_node(node: Node, beta: Score) -> bool:
    """Bets are off on the principal variation, in check, and when the question is about mate."""
    return not node.is_pv and node.position.checkers == 0 and not is_decisive(beta)


@inline
def is_reverse_futile(tuning: Tuning, node: Node, depth: Depth, beta: Score) -> bool:
    """Reverse futility pruning (RFP): so far above beta that a reply is unlikely to undo it."""
    margin = (tuning.reverse_futility_margin + tuning.reverse_futility_growth * depth) * depth
    margin -= tuning.reverse_futility_improving * node.improving
    margin += tuning.reverse_futility_correction * node.correction >> 7
    margin += tuning.reverse_futility_danger * is_in_danger(node) * depth
    margin -= tuning.reverse_futility_prey * has_prey(node)
    is_shallow = tuning.reverse_futility and depth <= tuning.reverse_futility_depth
    return is_shallow and node.estimate - max(margin, 0) >= beta


@inline
def is_razorable(tuning: Tuning, node: Node, depth: Depth, beta: Score) -> bool:
    """Razoring: so far below the window that only a capture is likely to help."""
    is_shallow = tuning.razoring and depth <= tuning.razoring_depth
    return is_shallow and node.estimate + tuning.razoring_margin * depth * depth < beta


@kernel
def has_spare_move(position: Position, threatened: Bitboard) -> bool:
    """Whether a piece can step to a safe square. Among several, one nearly always can."""
    free = non_pawn_material(position) & ~position.pinned
    if count_bits(free) > _FEW_PIECES:
        return True
    occupied, reach = occupancy(position), 0
    for square in squares(free):
        reach |= piece_attacks(type_of(position.board[square]), square, occupied)
    return reach & ~occupied & ~threatened != 0


@inline
def may_try_null_move(worker: Worker, node: Node, depth: Depth, beta: Score) -> bool:
    """Null-move pruning (NMP). Without a spare move, having to move is too often the problem."""
    tuning = worker.tuning
    margin = tuning.null_move_margin - tuning.null_move_margin_per_depth * depth
    margin += tuning.null_move_danger * is_in_danger(node)
    return (
        tuning.null_move
        and node.is_cut_node
        and depth >= tuning.null_move_depth
        and node.estimate >= beta
        and node.evaluation >= beta + margin
        and node.ply >= worker.first_null_move_ply
        and earlier_move(node, 1) != NULL_MOVE
        and has_spare_move(node.position, node.threatened)
    )


@inline
def fears_zugzwang(tuning: Tuning, node: Node, depth: Depth) -> bool:
    """Whether a null move needs verifying: much hangs on it, or one piece is easily tied down."""
    is_deep = depth >= tuning.null_move_verification_depth
    return is_deep or not has_several(non_pawn_material(node.position))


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
def is_futile_sacrifice(tuning: Tuning, node: Node, depth: Depth, alpha: Score) -> bool:
    """Futility for losing captures: when far behind already, giving up more will not help."""
    is_shallow = tuning.futility and depth <= tuning.futility_depth
    is_behind = node.evaluation + tuning.losing_capture_margin * depth <= alpha
    return is_shallow and node.position.checkers == 0 and is_behind


@inline
def fails_see(tuning: Tuning, node: Node, move: Move, allowance: int) -> bool:
    """SEE pruning: the move gives away more than the remaining depth is likely to justify."""
    return tuning.exchange_pruning and not see_reaches(node.position, move, -allowance)


@inline
def should_skip(
    worker: Worker, node: Node, move: Move, depth: Depth, alpha: Score, best: Score
) -> bool:
    """Whether to prune a move. A long shot, other than the killer, ends the quiet moves.

    No move is pruned until one has escaped mate, or a mate could be announced falsely. Nor is any
    of a side with only pawns, where one tempo decides. A check may give away the most.
    """
    tuning, picker = worker.tuning, node.picker
    if is_loss(best) or not non_pawn_material(node.position):
        return False
    if picker.stage <= GOOD_NOISY:
        return False
    is_quiet, is_check = not is_noisy(node.position, move), gives_check(node, move)
    if is_quiet and is_long_shot(tuning, node, depth, alpha, is_check):
        picker.wants_quiets = picker.stage != QUIETS
        return True
    if is_check:
        return fails_see(tuning, node, move, tuning.check_exchange_margin * depth)
    if is_quiet:
        reduced_depth = max(depth - usual_reduction(tuning, depth, node.move_count) // PLY, 0)
        return fails_see(tuning, node, move, tuning.quiet_exchange_margin * reduced_depth**2)
    allowance = tuning.noisy_exchange_margin * depth
    allowance += tuning.exchange_history_margin * noisy_history(worker, node, move) >> 10
    is_futile = is_futile_sacrifice(tuning, node, depth, alpha)
    return is_futile or fails_see(tuning, node, move, max(allowance, 0))
