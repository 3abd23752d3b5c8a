"""The policy's shape, and its records.

It is one table of rows. Those of the pieces on the board add up to a hidden layer. A move has two
rows for each of its traits: one shifts that layer before its activation, and one weighs it after.
"""

from typing import Annotated

from bitboards.layout import MAX_MOVES, Bitboard, MoveList
from compiler.records import Array, Int16, Record
from eval.layout import INPUTS, LANES

WIDTH = 2 * LANES  # of a row

# Where each group of rows begins: after the one before, and its size. `eval.policy.features` says
# what they stand for.
BIAS = 0
PIECES = BIAS + 1
ORIGINS = PIECES + 4 * INPUTS
TARGETS = ORIGINS + 6 * 64
TACTICS = TARGETS + 2 * 6 * 64
THREATS = TACTICS + 6 * 7 * 3 * 2
SCOPES = THREATS + 6 * 7 * 2 * 4
PURPOSES = SCOPES + 6 * 12 * 4
RESCUES = PURPOSES + 64
PRESSURES = RESCUES + 6 * 6 * 6 * 2
BEARINGS = PRESSURES + 6 * 3 * 3 * 8
CHANGES = BEARINGS + 6 * 15 * 8
HIDDEN_ROWS = CHANGES + 6 * 6 * 32

TRAITS = 10  # of a move: one from each group, from `ORIGINS` on
TO_OUTPUT = HIDDEN_ROWS - ORIGINS  # from a trait's first row to its second
ROWS = HIDDEN_ROWS + TO_OUTPUT


class Policy(Record):
    """Its hidden and its output rows are quantised as the network's."""

    weights: Annotated[Array[Int16], ROWS * WIDTH]


class Choice(Record):
    """A position's legal moves, as the policy sees and rates them."""

    attacked: Annotated[Array[Bitboard], 2]  # by each colour
    harm: int  # before any move, as `eval.policy.safety` counts it
    input_count: int
    inputs: Annotated[Array[Int16], 1 + 64]
    list: MoveList
    traits: Annotated[Array[Array[Int16]], MAX_MOVES, TRAITS]
    chances: Annotated[Array[float], MAX_MOVES]
