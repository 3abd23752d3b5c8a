"""How likely a quiet move is to beat alpha: one estimate, where it is usual to have three rules.

Late move, futility and history pruning each ask one question, and prune on its answer alone. Here
the answers are added up as log-odds, so a threat can make up for a deficit, or a lead for lateness.
"""

from compiler.jit import inline
from eval.layout import Score
from search.alphabeta.layout import Node
from search.alphabeta.selectivity.reductions import LOG_BITS, logarithm
from search.layout import NO_SCORE, Depth
from search.tuning import Tuning

_SLIGHT_GAP, _WIDEST_GAP = 48, 700
_GRAIN = 4  # centipawns to an entry of the logarithms


@inline
def _standing(tuning: Tuning, node: Node, alpha: Score, is_check: bool) -> int:
    """Beyond a slight gap between the evaluation and alpha, each centipawn says less.

    A deficit counts half against a check, which may be the point of a sacrifice.
    """
    if node.evaluation == NO_SCORE:
        return tuning.odds_in_check
    gap = min(abs(node.evaluation - alpha), _WIDEST_GAP)
    size = logarithm((_SLIGHT_GAP + gap) // _GRAIN) - logarithm(_SLIGHT_GAP // _GRAIN)
    if node.evaluation > alpha:
        return tuning.odds_of_lead * size >> LOG_BITS
    return -(tuning.odds_of_deficit * size >> LOG_BITS + is_check)


@inline
def is_long_shot(tuning: Tuning, node: Node, depth: Depth, alpha: Score, is_check: bool) -> bool:
    """Of the quiet move that has just been picked. The more depth, the longer the odds accepted."""
    odds = (
        node.picker.score
        + _standing(tuning, node, alpha, is_check)
        - (tuning.odds_of_lateness * logarithm(node.move_count) >> LOG_BITS)
        + tuning.odds_when_improving * node.improving
        + tuning.odds_at_cut_node * node.is_cut_node
        + tuning.odds_on_pv * node.was_pv
    )
    return tuning.quiet_pruning and odds + tuning.odds_base + tuning.odds_per_ply * depth < 0
