"""Counts the lines from a position, in portions small enough that it can be stopped."""

from collections.abc import Iterator

from bitboards.layout import Move, Perft, Position
from compiler.records import allocate, first
from search.core import Core
from search.limits import Control

_PLIES_AT_ONCE = 4


def count_by_move(
    core: Core, root: Position, depth: int, control: Control
) -> Iterator[tuple[Move, int]]:
    perft = allocate(Perft)
    perft.positions[0] = root

    def counts(ply: int) -> Iterator[tuple[Move, int]]:
        moves, remaining = perft.moves[ply], depth - ply - 1
        moves.only_counts = False
        for move in first(moves.moves, core.list_legal_moves(moves, perft.positions[ply])):
            core.make_move(perft.positions[ply + 1], perft.positions[ply], move)
            if remaining <= _PLIES_AT_ONCE:
                leaves = core.count_leaves(perft, ply + 1, remaining)
            else:
                leaves = sum(count for _, count in counts(ply + 1))
            if control.is_stopped:
                return
            yield move, leaves

    return counts(0)
