"""Walking the tree: stepping to a child, and the results that need no search."""

from bitboards.basics import lowest_square, pack_move
from bitboards.draws import is_draw
from bitboards.layout import FIFTY_MOVES, MAX_PLY, NO_MOVE, NORMAL, Move
from bitboards.moves.legality import is_legal
from bitboards.moves.making import likely_key_after, make_move, make_null_move
from compiler.intrinsics import count_bits
from compiler.jit import inline, kernel
from eval.evaluate import evaluate
from eval.layout import Score
from eval.nnue.accumulators import note_move
from search.alphabeta import table
from search.alphabeta.assessment import prefetch_corrections
from search.alphabeta.layout import MoveSequence, Node, Worker
from search.alphabeta.ordering.history import NULL_MOVE, arrival, with_latest
from search.layout import DRAW, MATE, MATING, NO_SCORE, TABLEBASE_WIN, Depth
from search.scores import is_decisive, mate_in, mated_in, proves_side_of
from search.tuning import Tuning


@inline
def is_stopped(worker: Worker) -> bool:
    """Once this is true, every score that comes back is meaningless and must not be kept."""
    return worker.nodes >= worker.node_limit


@inline
def child_of(worker: Worker, node: Node) -> Node:
    return worker.stack[node.ply + 1]


@inline
def _connect(worker: Worker, node: Node, move: Move, placed: int) -> Node:
    child = child_of(worker, node)
    node.move, child.ply = move, node.ply + 1
    child.recent_moves = with_latest(node.recent_moves, placed)
    child.double_extensions, child.reduction = node.double_extensions, 0
    worker.key_history.keys[worker.key_history.root + child.ply] = child.position.key
    prefetch_corrections(worker, child)
    note_move(worker.evaluator, child.ply, node.position, child.position, move)
    return child


@inline
def descend(worker: Worker, node: Node, move: Move) -> Node:
    """Make a move, which is what counts as a node, and return the child."""
    make_move(child_of(worker, node).position, node.position, move)
    worker.nodes += 1
    return _connect(worker, node, move, arrival(node.position, move))


@inline
def descend_by_null_move(worker: Worker, node: Node) -> Node:
    make_null_move(child_of(worker, node).position, node.position)
    return _connect(worker, node, NO_MOVE, NULL_MOVE)


@inline
def join_line(line: MoveSequence, move: Move, rest: MoveSequence) -> None:
    """Set `line` to `move` followed by `rest`."""
    line.moves[0] = move
    for index in range(rest.length):
        line.moves[index + 1] = rest.moves[index]
    line.length = rest.length + 1


@inline
def score_without_moves(node: Node) -> Score:
    return mated_in(node.ply) if node.position.checkers else DRAW


@inline
def mate_distance_bound(node: Node, alpha: Score, beta: Score) -> Score:
    """Mate-distance pruning: a bound if no mate from here can enter the window, or `NO_SCORE`."""
    if mated_in(node.ply) >= beta:
        return mated_in(node.ply)
    return mate_in(node.ply + 1) if mate_in(node.ply + 1) <= alpha else NO_SCORE


@kernel
def can_repeat(worker: Worker, node: Node) -> bool:
    """Upcoming repetition: whether one move would return to a position of the line in hand."""
    position = node.position
    ours = position.by_colour[position.side]
    for plies_ago in range(3, min(position.reversible_plies + 1, node.ply), 2):
        earlier = worker.stack[node.ply - plies_ago].position
        changed = ours ^ earlier.by_colour[position.side]
        if count_bits(changed) == 2:
            move = pack_move(lowest_square(changed & ours), lowest_square(changed & ~ours), NORMAL)
            if likely_key_after(position, move) == earlier.key and is_legal(position, move):
                return True
    return False


@inline
def table_bound(tuning: Tuning, node: Node, depth: Depth, beta: Score) -> Score:
    """The stored score, if it answers a null-window search of this depth; else `NO_SCORE`.

    Keys leave out the fifty-move clock, so a score is not trusted where the clock could undo it.
    """
    score, clock = table.stored_score(node.entry, node.ply), node.position.halfmove_clock
    if table.stored_depth(node.entry) < depth or not proves_side_of(
        table.stored_bound(node.entry), score, beta
    ):
        return NO_SCORE
    plies_needed = (MATE if abs(score) >= MATING else TABLEBASE_WIN) - abs(score) - node.ply
    is_too_slow = is_decisive(score) and clock + plies_needed > FIFTY_MOVES
    return NO_SCORE if is_too_slow or clock >= tuning.table_clock_limit else score


@inline
def enter(worker: Worker, node: Node, depth: Depth, alpha: Score, beta: Score) -> Score:
    """Begin a node. Return its score if the rules or the table settle it, and else `NO_SCORE`.

    The table never settles a principal-variation node, so every reported line is whole.
    """
    position, tuning = node.position, worker.tuning
    node.line.length = 0
    node.is_pv = beta - alpha > 1
    worker.selective_depth = max(worker.selective_depth, node.ply)
    if is_stopped(worker) or is_draw(worker.key_history, position, node.ply, node.picker.list):
        return DRAW
    if node.ply >= MAX_PLY:
        return evaluate(worker.evaluator, position, node.ply)
    bound = mate_distance_bound(node, alpha, beta)
    if tuning.mate_distance_pruning and bound != NO_SCORE:
        return bound
    is_draw_enough = tuning.upcoming_repetition and beta <= DRAW and not node.is_pv
    if is_draw_enough and position.reversible_plies >= 3 and can_repeat(worker, node):
        return DRAW
    node.entry = table.probe(worker.table, position.key)
    node.was_pv = node.is_pv or table.stored_pv(node.entry)
    may_cut = tuning.table_cutoffs and not node.is_pv
    return table_bound(tuning, node, depth, beta) if may_cut else NO_SCORE
