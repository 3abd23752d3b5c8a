"""The kernels that are stored for the engine. `search.core.Core` gives their signatures."""

from bitboards.making import make_move
from bitboards.movegen import list_legal_moves
from bitboards.perft import count_leaves
from eval.accumulators import forget_snapshots
from eval.evaluate import evaluate
from eval.features import find_features
from search.root import (
    begin_search,
    begin_variation,
    open_window,
    play_at_root,
    search_window,
    set_root,
)
from search.table import age_table, permille_full

__all__ = [
    "age_table",
    "begin_search",
    "begin_variation",
    "count_leaves",
    "evaluate",
    "find_features",
    "forget_snapshots",
    "list_legal_moves",
    "make_move",
    "open_window",
    "permille_full",
    "play_at_root",
    "search_window",
    "set_root",
]
