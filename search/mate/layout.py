"""The records of the mate solver."""

from typing import Annotated

from bitboards.layout import MAX_MOVES, MAX_PLY, KeyHistory, Move, MoveList, Position
from compiler.records import Array, Record, Volatile

# What is known of "the attacker mates within so many moves", packed into 64 bits.
Claim = int

LONGEST_MATE = MAX_PLY // 2 - 2  # in moves
NO_MATE, UNDECIDED = -1, -2  # in place of a mate's length
SLOTS = 4


class ClaimBucket(Record):
    """One cache line of the solver's table. A position has a slot for each number of moves."""

    keys: Annotated[Array[int], SLOTS]
    claims: Annotated[Array[Claim], SLOTS]


class Frame(Record):
    """The solver's state at one ply. The attacker moves at even plies."""

    position: Position
    killer: Move  # the move that last settled a position at this ply in its mover's favour
    best: int  # the index of the move that looks easiest to win by
    win_cost: int
    runner_up_cost: int
    loss_cost: int
    list: MoveList
    keys: Annotated[Array[int], MAX_MOVES]  # of the position after each move
    claims: Annotated[Array[Claim], MAX_MOVES]  # likewise


class Solver(Record):
    """All that one thread needs to look for a mate."""

    nodes: int
    node_limit: Volatile[int]  # Python stops a search by lowering this
    buckets: Array[ClaimBucket]
    bucket_count: int
    game: KeyHistory
    root_moves: MoveList
    counter: MoveList  # which only counts
    line: MoveList
    frames: Annotated[Array[Frame], MAX_PLY]
