"""The kernels that are stored for the engine. `search.core.Core` gives their signatures."""

from bitboards.lines import is_playable
from bitboards.making import make_move, set_up
from bitboards.movegen import list_legal_moves
from bitboards.perft import count_leaves
from eval.accumulators import forget_snapshots
from eval.evaluate import evaluate
from eval.features import find_features
from search.root import (
    begin_search,
    begin_variation,
    evaluate_line,
    likeliest_reply,
    open_window,
    play_at_root,
    search_window,
    set_root,
)
from search.table import age_table, permille_full
from search.tablebases.decoding import measure_symbols
from search.tablebases.probing import distance_of_move, outcome_of_move

__all__ = [
    "age_table",
    "begin_search",
    "begin_variation",
    "count_leaves",
    "distance_of_move",
    "evaluate",
    "evaluate_line",
    "find_features",
    "forget_snapshots",
    "is_playable",
    "likeliest_reply",
    "list_legal_moves",
    "make_move",
    "measure_symbols",
    "open_window",
    "outcome_of_move",
    "permille_full",
    "play_at_root",
    "search_window",
    "set_root",
    "set_up",
]
