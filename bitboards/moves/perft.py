"""Perft: counting the leaves of the move tree, to check move generation and to time it."""

from bitboards.layout import Perft
from bitboards.moves.generation import list_legal_moves
from bitboards.moves.making import make_move
from compiler.jit import kernel


@kernel
def count_leaves(perft: Perft, ply: int, depth: int) -> int:
    """The lines of `depth` moves from `perft.positions[ply]`. The last moves are only counted."""
    if depth == 0:
        return 1
    position, moves = perft.positions[ply], perft.moves[ply]
    moves.only_counts = depth == 1
    count = list_legal_moves(moves, position)
    if depth == 1:
        return count
    leaves = 0
    for index in range(count):
        make_move(perft.positions[ply + 1], position, moves.moves[index])
        leaves += count_leaves(perft, ply + 1, depth - 1)
    return leaves
