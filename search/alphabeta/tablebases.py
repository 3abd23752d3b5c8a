"""The tablebases as the tree sees them: when to probe, and what an outcome is worth."""

from bitboards.position import occupancy
from compiler.intrinsics import copy_into, count_bits
from compiler.jit import inline, kernel
from eval.layout import Score
from search.alphabeta.layout import Node
from search.layout import DRAW, NO_SCORE, TABLEBASE_WIN, Depth
from search.syzygy.layout import DRAWN, UNKNOWN, WIN, Prober
from search.syzygy.probing import probe_outcome


@inline
def may_probe(prober: Prober, node: Node, depth: Depth) -> bool:
    """An outcome holds only while the clock stands at zero, and never with castling rights."""
    position = node.position
    spare_pieces = prober.max_pieces - count_bits(occupancy(position))
    is_worth_it = spare_pieces > 0 or (spare_pieces == 0 and depth >= prober.least_depth)
    return is_worth_it and position.halfmove_clock == 0 and position.castling_rooks == 0


@kernel
def tablebase_score(prober: Prober, node: Node) -> Score:
    """A win that is reached sooner scores higher. `NO_SCORE` if no table has the position."""
    copy_into(prober.positions[0], node.position)
    outcome = probe_outcome(prober, 0)
    if outcome == UNKNOWN:
        return NO_SCORE
    prober.hits += 1
    if outcome == DRAWN or (abs(outcome) < WIN and prober.obeys_fifty_moves):
        return DRAW + outcome
    return TABLEBASE_WIN - node.ply if outcome > DRAWN else node.ply - TABLEBASE_WIN
