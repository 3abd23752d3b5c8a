"""Move ordering. Alpha-beta is fast only if the best move comes early.

Moves come in stages, and a stage is generated only if those before it brought no cutoff: the
table's move, captures that do not lose material, the killer, quiet moves, losing captures.
Captures go by most valuable victim (MVV) and history; quiet moves by their promise, which adds up
their history and the threats that they make or meet.
"""

from bitboards.basics import clamp, contains, is_promotion, promoted_type, target_of, type_of
from bitboards.layout import MOVE_BITS, MOVE_MASK, NO_MOVE, QUEEN, Move
from bitboards.moves.generation import add_noisy_moves, add_quiet_moves
from bitboards.moves.legality import is_legal
from bitboards.position import checking_squares, is_noisy, moving_piece
from compiler.jit import inline, kernel
from eval.exchange import material_gain, see_reaches
from search.alphabeta.layout import Node, Worker
from search.alphabeta.ordering.history import noisy_history, ordering_history, prefetch_histories
from search.alphabeta.ordering.selection import index_of_best
from search.alphabeta.ordering.threats import find_posts, threat_bonus
from search.alphabeta.table import prefetch_child, stored_move

TABLE_MOVE, LIST_NOISY, GOOD_NOISY, LIST_QUIETS, QUIETS, LOSING_NOISY = range(6)
ANY_EXCHANGE = -10_000
_LARGEST_SCORE = (1 << 31 - MOVE_BITS) - 1


@inline
def pick_all(node: Node) -> None:
    """Prepare to pick every move. The node's threats must be known."""
    picker = node.picker
    picker.stage = TABLE_MOVE
    picker.table_move = stored_move(node.entry)
    picker.killer = node.killer
    picker.wants_quiets = picker.wants_losing = True
    picker.exchange_threshold = 0


@inline
def pick_noisy(node: Node, exchange_threshold: int) -> None:
    """Prepare to pick the noisy moves that win at least `exchange_threshold`, or are stored."""
    picker, table_move = node.picker, stored_move(node.entry)
    picker.stage = TABLE_MOVE
    picker.table_move = table_move if is_noisy(node.position, table_move) else NO_MOVE
    picker.wants_quiets = picker.wants_losing = False
    picker.exchange_threshold = exchange_threshold


@inline
def _scored(move: Move, score: int) -> int:
    """The score has the bits above the move. It saturates, so that no sum of terms can wrap."""
    return clamp(score, -_LARGEST_SCORE, _LARGEST_SCORE) << MOVE_BITS | move


@inline
def _bring_best_forward(worker: Worker, node: Node) -> None:
    """Most nodes need only a few moves, so selecting beats sorting."""
    moves, cursor = node.picker.list.moves, node.picker.cursor
    if cursor < node.picker.list.count:
        index = index_of_best(node.picker.list, cursor)
        best = moves[index]
        moves[index], moves[cursor] = moves[cursor], best
        prefetch_child(worker.table, node, best & MOVE_MASK)


@inline
def _take_best(worker: Worker, node: Node) -> Move:
    """The next best is chosen now, so that its table entry arrives while this one is searched."""
    picker = node.picker
    best = picker.list.moves[picker.cursor]
    picker.cursor, picker.score = picker.cursor + 1, best >> MOVE_BITS
    _bring_best_forward(worker, node)
    return best & MOVE_MASK


@inline
def _list_noisy(worker: Worker, node: Node) -> None:
    picker, moves = node.picker, node.picker.list.moves
    picker.list.count = picker.cursor = picker.deferred = 0
    add_noisy_moves(picker.list, node.position)
    for index in range(picker.list.count):
        move = moves[index]
        gain = worker.tuning.victim_weight * material_gain(node.position, move)
        moves[index] = _scored(move, gain + noisy_history(worker, node, move))
    _bring_best_forward(worker, node)


@inline
def gives_check(node: Node, move: Move) -> bool:
    """Whether the move that has just been listed or picked attacks the king itself."""
    mover = type_of(moving_piece(node.position, move))
    if node.picker.stage == QUIETS:
        return contains(node.threats.checks[mover], target_of(move))
    mover = promoted_type(move) if is_promotion(move) else mover
    return contains(checking_squares(node.position, mover), target_of(move))


@inline
def _promise(worker: Worker, node: Node, move: Move) -> int:
    threats = threat_bonus(worker.tuning, node.threats, node.position, move)
    return ordering_history(worker, node, move) + threats


@kernel
def _list_quiets(worker: Worker, node: Node) -> None:
    picker, moves = node.picker, node.picker.list.moves
    add_quiet_moves(picker.list, node.position, node.threatened)
    for index in range(picker.cursor, picker.list.count):
        moves[index] = _scored(moves[index], _promise(worker, node, moves[index]))
    _bring_best_forward(worker, node)


@inline
def _next_good_noisy(worker: Worker, node: Node) -> Move:
    """Where losing captures merely come later, a promising one may lose a little."""
    picker = node.picker
    leniency = worker.tuning.exchange_leniency * picker.wants_losing
    while picker.cursor < picker.list.count:
        move = _take_best(worker, node)
        if move == picker.table_move:
            continue
        threshold = picker.exchange_threshold - (picker.score * leniency >> 10)
        is_underpromotion = is_promotion(move) and promoted_type(move) != QUEEN
        if not is_underpromotion and see_reaches(node.position, move, threshold):
            return move
        picker.list.moves[picker.deferred] = move
        picker.deferred += 1
    return NO_MOVE


@inline
def _next_quiet(worker: Worker, node: Node) -> Move:
    picker = node.picker
    while picker.wants_quiets and picker.cursor < picker.list.count:
        move = _take_best(worker, node)
        if move != picker.table_move and move != picker.killer:
            return move
    return NO_MOVE


@inline
def _is_killer_usable(node: Node) -> bool:
    killer = node.picker.killer
    if killer == NO_MOVE or killer == node.picker.table_move:
        return False
    return not is_noisy(node.position, killer) and is_legal(node.position, killer)


@kernel
def next_move(worker: Worker, node: Node) -> Move:
    """The most promising legal move that has not been handed out yet, or `NO_MOVE`."""
    picker = node.picker
    if picker.stage == TABLE_MOVE:
        picker.stage = LIST_NOISY
        if picker.table_move != NO_MOVE and is_legal(node.position, picker.table_move):
            return picker.table_move
    if picker.stage == LIST_NOISY:
        picker.stage = GOOD_NOISY
        _list_noisy(worker, node)
    if picker.stage == GOOD_NOISY:
        move = _next_good_noisy(worker, node)
        if move != NO_MOVE or not picker.wants_losing:
            return move
        picker.stage = LIST_QUIETS
        prefetch_child(worker.table, node, picker.killer)
        prefetch_histories(worker, node)
        find_posts(node.threats, node.position)
        if picker.wants_quiets and _is_killer_usable(node):
            picker.score = worker.tuning.killer_bonus + _promise(worker, node, picker.killer)
            return picker.killer
    if picker.stage == LIST_QUIETS:
        picker.stage = QUIETS
        if picker.wants_quiets:
            _list_quiets(worker, node)
    if picker.stage == QUIETS:
        move = _next_quiet(worker, node)
        if move != NO_MOVE:
            return move
        picker.stage, picker.cursor = LOSING_NOISY, 0
    if picker.cursor == picker.deferred or not picker.wants_losing:
        return NO_MOVE
    picker.cursor += 1
    return picker.list.moves[picker.cursor - 1]
