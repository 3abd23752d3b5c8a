"""A tree's memory. Nothing here takes time in proportion to the tree, so a search can always stop.

A discarded subtree is taken apart only as its nodes are needed. When there are none, the leaves
with the fewest visits go; their parent keeps what they have found, and may grow them again.
"""

from bitboards.layout import NO_MOVE, Move, Position
from bitboards.moves.making import make_move
from compiler.intrinsics import clear, copy_into
from compiler.jit import inline, kernel
from search.mcts.layout import NO_NODE, UNPROVEN, Index, Tree

_SWEEP_STEPS = 256


@inline
def discard(tree: Tree, first: Index) -> None:
    """Free a list of siblings, and all below them."""
    if first != NO_NODE:
        last = first
        while tree.nodes[last].sibling != NO_NODE:
            last = tree.nodes[last].sibling
        tree.nodes[last].sibling, tree.discarded = tree.discarded, first


@inline
def _is_on_path(tree: Tree, index: Index) -> bool:
    found = False
    for ply in range(tree.known_plies + 1):
        found |= tree.path[ply] == index
    return found


@kernel
def _cut_back(tree: Tree) -> None:
    """Find a little-visited node, and discard its children. A proof is kept for its line."""
    for _ in range(_SWEEP_STEPS):
        tree.sweep = tree.sweep + 1 if tree.sweep + 1 < tree.capacity else 1
        node = tree.nodes[tree.sweep]
        is_minor = node.child != NO_NODE and node.visits <= tree.sweep_limit
        if is_minor and node.proof == UNPROVEN and not _is_on_path(tree, tree.sweep):
            discard(tree, node.child)
            node.child, node.is_complete = NO_NODE, False
            tree.sweep_limit -= tree.sweep & 63 == 0
            return
    tree.sweep_limit += 1 + tree.sweep_limit // 8


@kernel
def new_node(tree: Tree, move: Move, prior: int) -> Index:
    """`NO_NODE` if there is no room just now."""
    if tree.discarded == NO_NODE and tree.used == tree.capacity:
        _cut_back(tree)
    index = tree.discarded
    if index != NO_NODE:
        tree.discarded = tree.nodes[index].sibling
        discard(tree, tree.nodes[index].child)
    elif tree.used < tree.capacity:
        index, tree.used = tree.used, tree.used + 1
    else:
        return NO_NODE
    clear(tree.nodes[index])
    tree.nodes[index].move, tree.nodes[index].prior = move, prior
    return index


@kernel
def _find(tree: Tree, index: Index, ply: int, wanted: Position) -> Index:
    """The node of a position that lies at most two plies from the root, or `NO_NODE`."""
    position = tree.positions[ply]
    has_same_past = (
        position.halfmove_clock == wanted.halfmove_clock
        and position.reversible_plies == wanted.reversible_plies
    )
    if position.key == wanted.key and has_same_past:
        return index
    child, found = tree.nodes[index].child if ply < 2 else NO_NODE, NO_NODE
    while child != NO_NODE and found == NO_NODE:
        make_move(tree.positions[ply + 1], position, tree.nodes[child].move)
        found, child = _find(tree, child, ply + 1, wanted), tree.nodes[child].sibling
    return found


@inline
def move_root(tree: Tree, position: Position) -> None:
    """Keep what the tree holds of a position that the game has gone on to, and discard the rest."""
    kept = NO_NODE if tree.root == NO_NODE else _find(tree, tree.root, 0, position)
    copy_into(tree.positions[0], position)
    if kept == NO_NODE:
        tree.used, tree.discarded, tree.sweep, tree.sweep_limit = 1, NO_NODE, 0, 2
        tree.root = new_node(tree, NO_MOVE, 0)
    elif kept != tree.root:
        root, heir, others = tree.nodes[tree.root], tree.nodes[kept], tree.nodes[tree.root].child
        root.child, root.is_complete, root.total = heir.child, heir.is_complete, heir.total
        root.visits, heir.child = heir.visits, NO_NODE
        discard(tree, others)
