"""Which child a playout visits next, by the rule called PUCT, and which children a node has."""

from bitboards.layout import Move, Position
from compiler.intrinsics import log, sqrt
from compiler.jit import inline, kernel
from eval.policy.evaluate import rate_moves
from search.mcts.layout import NO_NODE, SURE, UNPROVEN, Index, Tree, TreeNode
from search.mcts.memory import new_node
from search.tuning import Tuning

_TAKEN = -1.0


@inline
def _is_searchable(node: TreeNode) -> bool:
    return node.proof >= UNPROVEN and not node.is_barred


@kernel
def select(tree: Tree, tuning: Tuning, parent: TreeNode) -> Index:
    """The child with the highest value plus a bonus, which grows with its prior and its neglect.

    An unvisited move is taken to be a little worse than its parent. Where the result seems settled
    the values lie close together, and the bonus shrinks too. `NO_NODE` asks for more children.
    """
    visits = float(max(parent.visits, 1))
    expected = -parent.total / visits
    doubt = 1 - abs(expected) / SURE * tuning.mcts_settling / 128
    growth = 1 + log(1 + visits / tuning.mcts_exploration_visits)
    bonus = tree.exploration * doubt * growth * sqrt(visits)
    chosen, highest, index = NO_NODE, -2.0 * SURE, parent.child
    while index != NO_NODE:
        child = tree.nodes[index]
        if _is_searchable(child):
            if child.proof != UNPROVEN:
                return index
            if child.visits == 0:  # those after it are unvisited too, and less likely
                promise = expected - doubt * tuning.mcts_caution + bonus * child.prior
                return index if promise > highest else chosen
            promise = child.total / child.visits + bonus * child.prior / (1 + child.visits)
            if promise > highest:
                chosen, highest = index, promise
        index = child.sibling
    return chosen if parent.is_complete else NO_NODE


@inline
def prior_of(tuning: Tuning, chance: float) -> int:
    """No move is so unlikely that it is never looked at: sacrifices seldom look natural."""
    return int(chance * SURE) + tuning.mcts_least_prior


@inline
def _take(tree: Tree, move: Move) -> None:
    for index in range(tree.choice.list.count):
        if tree.choice.list.moves[index] == move:
            tree.choice.chances[index] = _TAKEN


@inline
def _likeliest(tree: Tree) -> int:
    likeliest = 0
    for index in range(tree.choice.list.count):
        if tree.choice.chances[index] > tree.choice.chances[likeliest]:
            likeliest = index
    return likeliest


@kernel
def widen(tree: Tree, tuning: Tuning, parent: TreeNode, position: Position, count: int) -> None:
    """Expansion: add the `count` likeliest moves that have no node yet. Most never need one."""
    choice, last, index = tree.choice, NO_NODE, parent.child
    missing = rate_moves(tree.policy, choice, position, tuning.mcts_temperature / 100)
    while index != NO_NODE:
        _take(tree, tree.nodes[index].move)
        last, index, missing = index, tree.nodes[index].sibling, missing - 1
    for _ in range(min(count, missing)):
        likeliest = _likeliest(tree)
        added = new_node(
            tree, choice.list.moves[likeliest], prior_of(tuning, choice.chances[likeliest])
        )
        if added == NO_NODE:
            break
        if last == NO_NODE:
            parent.child = added
        else:
            tree.nodes[last].sibling = added
        last, missing, choice.chances[likeliest] = added, missing - 1, _TAKEN
    parent.is_complete = missing == 0
