"""The policy's shape, and its records.

It is one table of rows. Those of the pieces on the board add up to a hidden layer. A move has two
rows for each of its traits: one shifts that layer before its activation, and one weighs it after.
"""

from itertools import accumulate
from typing import Annotated

from bitboards.layout import MAX_MOVES, Bitboard, MoveList
from compiler.records import Array, Int16, Record
from eval.layout import INPUTS, LANES

WIDTH = 2 * LANES  # of a row

# Where each group of rows begins. `eval.policy.features` says what they stand for.
BIAS, PIECES, ORIGINS, TARGETS, TACTICS, THREATS, SCOPES, PURPOSES, HIDDEN_ROWS = accumulate(
    (1, 4 * INPUTS, 6 * 64, 2 * 6 * 64, 6 * 7 * 3 * 2, 6 * 7 * 2 * 4, 6 * 12 * 4, 64), initial=0
)
TRAITS = 6  # of a move: one from each group, from `ORIGINS` on
TO_OUTPUT = HIDDEN_ROWS - ORIGINS  # from a trait's first row to its second
ROWS = HIDDEN_ROWS + TO_OUTPUT


class Policy(Record):
    """Its hidden and its output rows are quantised as the network's."""

    weights: Annotated[Array[Int16], ROWS * WIDTH]


class Choice(Record):
    """A position's legal moves, as the policy sees and rates them."""

    attacked: Annotated[Array[Bitboard], 2]  # by each colour
    input_count: int
    inputs: Annotated[Array[Int16], 1 + 64]
    list: MoveList
    traits: Annotated[Array[Array[Int16]], MAX_MOVES, TRAITS]
    chances: Annotated[Array[float], MAX_MOVES]
