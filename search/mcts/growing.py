"""One thread's Monte Carlo search, and the lines that its tree holds."""

from collections.abc import Callable, Iterator, Mapping

from bitboards.layout import Move
from eval.layout import MAX_EVALUATION, Score
from search.alphabeta.layout import MoveSequence, Worker
from search.core import Core
from search.layout import DRAW, EXACT, NO_BOUND, UNLIMITED_NODES
from search.mcts.layout import NO_NODE, SURE, UNPROVEN, Tree, TreeNode
from search.results import Finding
from search.searcher import allow_moves

_FIRST_NODES, _GROWTH = 40, 1.4  # of an iteration


class TreeSearcher:
    """The `Searcher` of MCTS. It reports an iteration's number as its depth."""

    def __init__(
        self, core: Core, worker: Worker, tree: Tree, ranks: Mapping[Move, int], lines: int
    ) -> None:
        self._core, self._worker, self._tree, self._ranks = core, worker, tree, ranks
        self._line_count, self._number = min(lines, len(ranks)), 0
        worker.node_limit = UNLIMITED_NODES
        self._evaluation = core.evaluate(worker.evaluator, worker.stack[0].position, 0)
        core.prepare_root(tree, worker)
        self._moves = {child.move: child for child in self._children(tree.nodes[tree.root])}
        self.findings = self._findings()

    @property
    def nodes(self) -> int:
        return self._worker.nodes

    @property
    def tablebase_hits(self) -> int:
        return self._worker.prober.hits

    def iterate(self, number: int, on_bound: Callable[[Finding], None]) -> bool:
        """With several lines, each gets a turn in which the better ones are left out."""
        worker, self._number, taken = self._worker, number, list[Move]()
        nodes = min(round(_FIRST_NODES * _GROWTH**number), UNLIMITED_NODES // 2)
        for _ in range(self._line_count):
            allowed = allow_moves(worker.root_moves, self._ranks, taken)
            self._core.grow(self._tree, worker, nodes)
            taken.append(max(allowed, key=lambda move: self._merit(self._moves[move])))
        self.findings = self._findings()
        return worker.nodes < worker.node_limit

    def limit_nodes(self, count: int) -> None:
        self._worker.node_limit = min(self._worker.node_limit, count)

    def current_move(self) -> tuple[int, Move, int]:
        move = self._worker.root_move
        return self._number, move, [*self._moves].index(move) + 1

    def effort(self, move: Move) -> float:
        return self._moves[move].visits / max(sum(n.visits for n in self._moves.values()), 1)

    def likeliest_reply(self, move: Move) -> Move:
        return self._core.likeliest_reply(self._worker, move)

    def _children(self, parent: TreeNode) -> Iterator[TreeNode]:
        index = parent.child
        while index != NO_NODE:
            yield (child := self._tree.nodes[index])
            index = child.sibling

    def _merit(self, node: TreeNode) -> tuple[int, float]:
        """A value that rests on few visits is marked down for it."""
        if not node.visits:
            return UNPROVEN, node.prior - 2 * SURE
        value = node.total / node.visits / SURE
        doubt = (1 - abs(value)) * self._worker.tuning.mcts_doubt / 100
        return node.proof, value - doubt / node.visits**0.5

    def _score(self, node: TreeNode) -> Score:
        if node.proof != UNPROVEN:
            return node.proof - 1 if node.proof > DRAW else node.proof + 1
        value = node.total / node.visits / SURE
        score = self._worker.tuning.mcts_half_score * value / (1 - abs(value) or 1 / SURE)
        return max(-MAX_EVALUATION, min(round(score), MAX_EVALUATION))

    def _findings(self) -> list[Finding]:
        moves = sorted(self._ranks, key=lambda m: (self._ranks[m], self._merit(self._moves[m])))
        found = [self._finding(self._moves[move]) for move in moves[::-1][: self._line_count]]
        return sorted(found, key=lambda line: (-self._ranks[line.moves[0]], -line.score))

    def _finding(self, start: TreeNode) -> Finding:
        if not start.visits:
            return Finding((start.move,), self._evaluation, NO_BOUND, 0, 0)
        line, node = MoveSequence(), start
        while node.visits:
            line.moves[line.length], line.length = node.move, line.length + 1
            node = max(self._children(node), key=self._merit, default=TreeNode())
        score, moves = self._score(start), tuple(line.moves[n] for n in range(line.length))
        is_drawn = score == DRAW and self._core.ends_in_draw(self._worker, line)
        return Finding(moves, score, EXACT, self._number, self._worker.selective_depth, is_drawn)
