"""The memory of MCTS. Each thread grows a tree of its own, and at the end they vote."""

from collections.abc import Mapping, Sequence

from bitboards.layout import Move
from compiler.records import allocate, allocate_array, size_of, view_as, zero
from search.alphabeta.pool import ThreadPool
from search.mcts.growing import TreeSearcher
from search.mcts.layout import NO_NODE, Tree, TreeNode
from search.searcher import Searcher

_TABLE_SHARE = 1 / 16  # of the memory, for the quiescence search
_LEAST_TREE, _LARGEST_TREE = 2048, (1 << 31) - 1  # nodes; any root's moves fit the least
_VARIETY = 1, 1.25, 0.8, 1.5, 0.65  # of the exploration, so that the threads' trees differ


class TreePool(ThreadPool):
    """The `Algorithm` of MCTS. Its leaves are alpha-beta's, so it has the same workers."""

    trees: Sequence[Tree] = ()

    def resize_table(self, megabytes: float) -> None:
        count = int(megabytes * (1 - _TABLE_SHARE) * 2**20) // size_of(TreeNode)
        nodes = allocate_array(TreeNode, count)
        super().resize_table(megabytes * _TABLE_SHARE)
        self._nodes, self.megabytes = nodes, int(megabytes)
        self._divide_memory()  # which frees the old trees
        zero(nodes)  # the system hands over the pages now

    def resize(self, threads: int) -> None:
        super().resize(threads)
        self._divide_memory()

    def clear(self) -> None:
        super().clear()
        for tree in self.trees:
            tree.root = NO_NODE

    def searcher(self, thread: int, ranks: Mapping[Move, int], line_count: int) -> Searcher:
        if self.handicap:
            return super().searcher(thread, ranks, line_count)
        tree = self.trees[thread]
        tree.policy = self.policy
        tree.exploration = self.tuning.mcts_exploration / 100 * _VARIETY[thread % len(_VARIETY)]
        return TreeSearcher(self.core, self.workers[thread], tree, ranks, line_count)

    def permille_full(self) -> int:
        return 1000 * self.trees[0].used // self.trees[0].capacity

    def _divide_memory(self) -> None:
        size = min(len(self._nodes) // self.threads, _LARGEST_TREE)
        self.trees = [allocate(Tree) for _ in range(self.threads)]
        for thread, tree in enumerate(self.trees):
            tree.nodes, tree.capacity = view_as(TreeNode, self._nodes, thread * size), size
            if size < _LEAST_TREE:
                tree.nodes, tree.capacity = allocate_array(TreeNode, _LEAST_TREE), _LEAST_TREE
