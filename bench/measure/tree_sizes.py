"""What pruning buys: the nodes that it takes to search the start position to each depth."""

from dataclasses import dataclass

import chess

from engine.api import Engine, Limit
from search.tuning import PLAIN_ALPHA_BETA

_DEEPEST_MINIMAX = 6
_DEEPEST_ALPHA_BETA = 8


@dataclass(frozen=True)
class TreeSize:
    """Both searches deepen iteratively, and their counts include the shallower iterations."""

    depth: int
    minimax: int | None
    alpha_beta: int | None
    full_search: int


def _nodes(engine: Engine, depth: int) -> int:
    engine.new_game()
    return engine.search(chess.Board(), Limit(depth=depth)).nodes


def tree_sizes(deepest: int) -> list[TreeSize]:
    """Minimax makes every move of the tree, so perft counts its nodes."""
    plain, full = Engine(PLAIN_ALPHA_BETA), Engine()
    sizes, every_move = [], 0
    for depth in range(1, deepest + 1):
        if depth <= _DEEPEST_MINIMAX:
            every_move += sum(full.perft(chess.Board(), depth).values())
        minimax = every_move if depth <= _DEEPEST_MINIMAX else None
        alpha_beta = _nodes(plain, depth) if depth <= _DEEPEST_ALPHA_BETA else None
        sizes.append(TreeSize(depth, minimax, alpha_beta, _nodes(full, depth)))
    return sizes
