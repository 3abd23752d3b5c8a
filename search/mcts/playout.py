"""One playout: select a path, expand its end, evaluate that, and back the value up.

The network's verdict on a quiet position takes the place of playing the game out.
"""

from bitboards.draws import is_draw
from bitboards.layout import MAX_MOVES, MAX_PLY
from compiler.jit import inline, kernel
from eval.layout import Score
from eval.policy.evaluate import rate_moves
from search.alphabeta.layout import Node, Worker
from search.alphabeta.quiescence import quiesce
from search.alphabeta.tablebases import may_probe, tablebase_score
from search.alphabeta.tree import descend, is_stopped
from search.layout import DRAW, INFINITE, MAX_DEPTH, NO_SCORE
from search.mcts.layout import NO_NODE, SURE, UNPROVEN, Index, Tree, TreeNode, Value
from search.mcts.memory import move_root
from search.mcts.selection import prior_of, select, widen
from search.scores import is_decisive, mated_in
from search.tuning import Tuning

_DEEPEST = MAX_PLY // 2  # which leaves room for the quiescence search
_MOST_VISITS = 1 << 30


@inline
def value_of_score(tuning: Tuning, score: Score) -> Value:
    """This curve never flattens out, so that a won game still has better and worse moves."""
    return int(SURE * score / (abs(score) + tuning.mcts_half_score))


@inline
def _step(tree: Tree, worker: Worker, ply: int, index: Index) -> None:
    """Most playouts begin like the last one, whose positions and accumulators are still there."""
    if ply < tree.known_plies and tree.path[ply + 1] == index:
        worker.nodes += 1
    else:
        descend(worker, worker.stack[ply], tree.nodes[index].move)
        tree.path[ply + 1], tree.known_plies = index, ply + 1


@inline
def _score_by_rule(worker: Worker, node: Node) -> Score:
    """Draws are worked out at each visit: whether a repetition counts depends on the root."""
    if is_draw(worker.key_history, node.position, node.ply, node.picker.list):
        return DRAW
    if may_probe(worker.prober, node, MAX_DEPTH):
        return tablebase_score(worker.prober, node)
    return NO_SCORE


@inline
def _choose(tree: Tree, worker: Worker, parent: TreeNode, node: Node) -> Index:
    tuning = worker.tuning
    chosen = select(tree, tuning, parent)
    if chosen == NO_NODE and not parent.is_complete:
        widen(tree, tuning, parent, node.position, tuning.mcts_widening)
        chosen = select(tree, tuning, parent)
    return chosen


@inline
def _evaluate(worker: Worker, leaf: TreeNode, node: Node) -> Score:
    """A longer mate that the quiescence search finds is left for the tree to prove."""
    score = quiesce(worker, node, -INFINITE, INFINITE)
    if score == mated_in(node.ply):
        leaf.proof = -mated_in(0)
    is_stalemate = leaf.is_complete and leaf.child == NO_NODE and not node.position.checkers
    return DRAW if is_stalemate else score


@inline
def _prove(tree: Tree, parent: TreeNode) -> None:
    """Minimax, over what is proven: a move wins if all replies lose, and loses if one wins."""
    best_proof, index = -INFINITE, parent.child
    while index != NO_NODE:
        best_proof, index = max(best_proof, tree.nodes[index].proof), tree.nodes[index].sibling
    if best_proof > UNPROVEN:
        parent.proof = 1 - best_proof
    elif best_proof < UNPROVEN and parent.is_complete:
        parent.proof = -1 - best_proof


@inline
def _back_up(tree: Tree, plies: int, value: Value) -> None:
    """`value` is for the side that made the path's last move."""
    for ply in range(plies, -1, -1):
        node = tree.nodes[tree.path[ply]]
        node.total, node.visits, value = node.total + value, node.visits + 1, -value
        if node.visits == _MOST_VISITS:
            node.total, node.visits = node.total // 2, node.visits // 2
        if 0 < ply < plies and tree.nodes[tree.path[ply + 1]].proof != UNPROVEN:
            _prove(tree, node)


@inline
def _play_out(tree: Tree, worker: Worker, first: Index) -> None:
    ply, index, score = 0, first, NO_SCORE
    while score == NO_SCORE:
        _step(tree, worker, ply, index)
        ply += 1
        current, node = tree.nodes[index], worker.stack[ply]
        score = _score_by_rule(worker, node)
        if score == NO_SCORE:
            goes_on = current.visits > 0 and ply < _DEEPEST
            index = _choose(tree, worker, current, node) if goes_on else NO_NODE
            if index == NO_NODE:  # quiescence overwrites the positions beyond
                score, tree.known_plies = _evaluate(worker, current, node), ply
        elif is_decisive(score):
            current.proof = -score - ply if score > DRAW else -score + ply
    if is_stopped(worker) and tree.nodes[tree.path[ply]].proof == UNPROVEN:
        return
    worker.selective_depth = max(worker.selective_depth, ply)
    tree.playouts += 1
    _back_up(tree, ply, -value_of_score(worker.tuning, score))


@kernel
def prepare_root(tree: Tree, worker: Worker) -> None:
    """Give the root all its moves, with priors that are flatter: a mistake here is final."""
    move_root(tree, worker.stack[0].position)
    root, position, choice = tree.nodes[tree.root], worker.stack[0].position, tree.choice
    tree.path[0], tree.known_plies, tree.playouts = tree.root, 0, 0
    worker.selective_depth, worker.root_move = 0, worker.root_moves.moves[0]
    while not root.is_complete:  # a full tree makes room a little at a time
        widen(tree, worker.tuning, root, position, MAX_MOVES)
    rate_moves(tree.policy, choice, position, worker.tuning.mcts_root_temperature / 100)
    index = root.child
    while index != NO_NODE:
        child = tree.nodes[index]
        for listed in range(choice.list.count):
            if choice.list.moves[listed] == child.move:
                child.prior = prior_of(worker.tuning, choice.chances[listed])
        index = child.sibling


@inline
def _choose_at_root(tree: Tree, worker: Worker) -> Index:
    """Every move gets one look, so that no mate in one is missed."""
    root = tree.nodes[tree.root]
    index = root.child
    while index != NO_NODE:
        if tree.nodes[index].visits == 0 and not tree.nodes[index].is_barred:
            return index
        index = tree.nodes[index].sibling
    return select(tree, worker.tuning, root)


@kernel
def grow(tree: Tree, worker: Worker, nodes: int) -> None:
    """Search the worker's root moves for about `nodes` more nodes, or until they are solved."""
    index, end = tree.nodes[tree.root].child, worker.nodes + nodes
    while index != NO_NODE:
        child = tree.nodes[index]
        child.is_barred, index = True, child.sibling
        for allowed in range(worker.root_moves.count):
            child.is_barred &= worker.root_moves.moves[allowed] != child.move
    tree.known_plies = 0
    while not is_stopped(worker):
        first = _choose_at_root(tree, worker)
        if first == NO_NODE or tree.nodes[first].proof != UNPROVEN:
            return
        if worker.nodes >= end and tree.nodes[first].visits > 0:
            return
        worker.root_move = tree.nodes[first].move
        _play_out(tree, worker, first)
