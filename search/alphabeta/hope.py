"""Practical play at the leaves: against a weaker player, the game still to come is worth something.

That player errs most where there are many pieces, so hope steers away from exchanges and draws.
"""

from bitboards.basics import clamp
from bitboards.layout import PAWN, QUEEN, Position
from bitboards.position import occupancy
from compiler.intrinsics import count_bits
from compiler.jit import inline
from eval.layout import Score
from search.alphabeta.layout import Node, Worker

WON = 300
_FULL_MATERIAL = 18


@inline
def material_left(position: Position) -> int:
    """The pieces of both sides, without kings and pawns. A queen counts as three."""
    pieces = count_bits(occupancy(position) ^ position.by_type[PAWN]) - 2
    return pieces + 2 * count_bits(position.by_type[QUEEN])


@inline
def with_hope(worker: Worker, node: Node, evaluation: Score) -> Score:
    """Hope is for the root's mover, and fades toward `WON`: it never lifts a score that far."""
    sign = 1 - 2 * (node.ply & 1)
    need = clamp(WON - sign * evaluation, 0, WON)
    material = min(material_left(node.position), _FULL_MATERIAL)
    return evaluation + sign * (worker.hope * material * need // (_FULL_MATERIAL * WON))
