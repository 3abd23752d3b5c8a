"""The root of the tree: the game so far, and one iteration of deepening with its windows."""

from bitboards.basics import route_of
from bitboards.draws import extend_key_history, is_draw, start_key_history
from bitboards.layout import BLACK, MAX_PLY, NO_MOVE, WHITE, Move, Position
from bitboards.moves.generation import list_legal_moves
from bitboards.moves.making import make_move, set_up
from compiler.intrinsics import clear, copy_into
from compiler.jit import inline, kernel
from eval.endings import cannot_win
from eval.layout import Score
from eval.nnue.accumulators import start_from
from search.alphabeta.layout import MoveSequence, Variation, Worker
from search.alphabeta.negamax import begin_moves, prepare, search, search_move
from search.alphabeta.ordering.history import NO_RECENT_MOVES, learn_from_success, remember_failure
from search.alphabeta.ordering.picker import next_move
from search.alphabeta.ordering.threats import find_threats
from search.alphabeta.table import NO_ENTRY, probe, store
from search.alphabeta.tree import child_of, descend, is_stopped, join_line
from search.layout import EXACT, INFINITE, LOWER, NO_BOUND, UPPER, Depth
from search.scores import bound_of, is_decisive, shifted


@kernel
def set_root(worker: Worker, outline: Position) -> None:
    """Start a game from the position that `outline` describes."""
    set_up(worker.stack[0].position, outline)
    start_key_history(worker.key_history, worker.stack[0].position.key)
    for ply in range(MAX_PLY):  # quiescence would find those of an earlier game
        worker.stack[ply].killer = worker.stack[ply].older_killer = NO_MOVE


@kernel
def play_at_root(worker: Worker, move: Move) -> None:
    """Continue the game with a legal move."""
    root, after = worker.stack[0].position, worker.stack[1].position
    make_move(after, root, move)
    copy_into(root, after)
    extend_key_history(worker.key_history, root.key)


@kernel
def begin_search(worker: Worker) -> int:
    """Prepare to search the root, allowing every legal move. Return how many there are."""
    root = worker.stack[0]
    worker.nodes = worker.prober.hits = 0
    root.recent_moves = NO_RECENT_MOVES
    root.killer = root.older_killer = NO_MOVE
    root.is_pv = root.was_pv = True
    find_threats(root)
    root.entry = probe(worker.table, root.position.key)
    start_from(worker.evaluator, root.position)
    count = list_legal_moves(worker.root_moves, root.position)
    for index in range(count):
        move = worker.root_moves.moves[index]
        worker.effort[route_of(move)] = worker.bias[move] = 0
    return count


@inline
def _next_root_move(worker: Worker) -> Move:
    while True:
        move = next_move(worker, worker.stack[0])
        if move == NO_MOVE:
            return NO_MOVE
        for index in range(worker.root_moves.count):
            if worker.root_moves.moves[index] == move:
                return move


@kernel
def begin_variation(worker: Worker, variation: Variation) -> None:
    """Give a variation the likeliest root move, so that there is one to play at any moment."""
    clear(variation)
    begin_moves(worker.stack[0])
    variation.line.moves[0] = _next_root_move(worker)
    variation.line.length = 1


@kernel
def _search_root(worker: Worker, variation: Variation, depth: Depth) -> Score:
    """Nothing is pruned, each new best move enters `variation`, and only a cutoff earns history."""
    root, alpha, best = worker.stack[0], variation.alpha, -INFINITE
    prepare(worker, root, False)
    child_of(worker, root).cutoffs = 0
    begin_moves(root)
    root.picker.table_move = variation.line.moves[0]
    while True:
        move, nodes_before = _next_root_move(worker), worker.nodes
        if move == NO_MOVE:
            return best
        worker.root_move = move
        root.move_count += 1
        bias = worker.bias[move]
        low, high = shifted(alpha, -bias), shifted(variation.beta, -bias)
        score = search_move(worker, root, move, depth, low, high, shifted(best, -bias))
        score = shifted(score, bias)
        worker.effort[route_of(move)] += worker.nodes - nodes_before
        if is_stopped(worker):
            return best
        best = max(best, score)
        if score <= alpha:
            remember_failure(root, move)
            continue
        alpha, root.best_move = score, move
        join_line(variation.line, move, child_of(worker, root).line)
        _record(worker, variation, score, LOWER)  # a move that is still to come may be better
        if score >= variation.beta:
            learn_from_success(worker, root, move, depth)
            return best


@inline
def _record(worker: Worker, variation: Variation, score: Score, bound: int) -> None:
    variation.score, variation.bound = score, bound
    variation.depth, variation.selective_depth = worker.root_depth, worker.selective_depth


@kernel
def open_window(worker: Worker, variation: Variation, depth: Depth) -> None:
    """Start an iteration. An aspiration window bets that the score stays near the last few."""
    tuning = worker.tuning
    worker.root_depth, worker.selective_depth = depth, 0
    variation.alpha, variation.beta = -INFINITE, INFINITE
    variation.margin, variation.fail_highs = tuning.aspiration_window, 0
    has_guide = variation.bound != NO_BOUND and not is_decisive(variation.score)
    has_average = has_guide and not is_decisive(variation.average) and depth > 2
    lag = (variation.average - variation.score) * tuning.aspiration_memory >> 7
    variation.average = variation.score + lag * has_average
    if tuning.aspiration and depth >= tuning.aspiration_depth and has_guide:
        variation.alpha = min(variation.average - variation.margin, variation.score - 1)
        variation.beta = max(variation.average + variation.margin, variation.score + 1)


@inline
def widen_window(worker: Worker, variation: Variation) -> None:
    """Move the side of the window that the score has crossed, further each time."""
    tuning = worker.tuning
    variation.margin += variation.margin * tuning.aspiration_growth_percent // 100
    opens_fully = variation.margin > tuning.aspiration_limit or is_decisive(variation.score)
    if variation.bound == UPPER:
        variation.beta = max((variation.alpha + variation.beta) // 2, variation.alpha + 2)
        variation.alpha = -INFINITE if opens_fully else variation.score - variation.margin
        variation.fail_highs = 0
    else:
        variation.beta = INFINITE if opens_fully else variation.score + variation.margin
        variation.fail_highs = 0 if opens_fully else variation.fail_highs + 1


@kernel
def search_window(worker: Worker, variation: Variation) -> bool:
    """Search the root once. Return whether the iteration is over, exactly scored or stopped.

    Good news needs less checking than bad, so each fail high in a row takes a ply off the next try.
    """
    reduction = min(variation.fail_highs, worker.tuning.aspiration_reduction_limit)
    depth = max(worker.root_depth - reduction, 1)
    score = _search_root(worker, variation, depth)
    if is_stopped(worker):
        return True
    _record(worker, variation, score, bound_of(score, variation.alpha, variation.beta))
    if variation.bound == EXACT:
        root = worker.stack[0]
        if list_legal_moves(root.picker.list, root.position) == worker.root_moves.count:
            unbiased = shifted(score, -worker.bias[root.best_move])
            store(worker.table, root, depth, EXACT, unbiased, root.best_move)
        return True
    widen_window(worker, variation)
    return False


@kernel
def likeliest_reply(worker: Worker, move: Move) -> Move:
    """The first move that the search would try after a root move, or `NO_MOVE`."""
    child = descend(worker, worker.stack[0], move)
    child.entry = probe(worker.table, child.position.key)
    find_threats(child)
    begin_moves(child)
    return next_move(worker, child)


@kernel
def search_after(
    worker: Worker, move: Move, reply: Move, depth: Depth, alpha: Score, beta: Score
) -> Score:
    """The value, to the root's mover, of a move and its reply."""
    child = descend(worker, worker.stack[0], move)
    child.entry = NO_ENTRY
    prepare(worker, child, False)
    return search(worker, descend(worker, child, reply), depth, alpha, beta, False)


@kernel
def ends_in_draw(worker: Worker, line: MoveSequence) -> bool:
    """Whether a line ends by a rule that draws, or where neither side can win."""
    for ply in range(line.length):
        descend(worker, worker.stack[ply], line.moves[ply])
    worker.nodes -= line.length  # this is no search
    position, scratch = worker.stack[line.length].position, worker.stack[line.length].picker.list
    if list_legal_moves(scratch, position) == 0:
        return position.checkers == 0
    is_dead = cannot_win(position, WHITE) and cannot_win(position, BLACK)
    return is_dead or is_draw(worker.key_history, position, line.length, scratch)
