"""The records of both evaluations."""

from typing import Annotated

from bitboards.layout import MAX_PLY, Bitboard
from compiler.records import Array, Int8, Int16, Int32, Link, Record
from eval.linear.terms import FEATURE_COUNT

Score = int  # centipawns, for the side to move

MAX_EVALUATION = 20_000  # anything beyond is a proven result
MAX_FEATURES = 8 * 64  # no piece has more than eight

INPUTS = 12 * 64  # one for each piece on each square
LANES = 64  # a network's width is a multiple of this
MAX_WIDTH = 1024
MAX_KING_BUCKETS = 16
OUTPUT_BUCKETS = 8
GROUPS = LANES // 2  # the head's inputs, and also its neurons
TACTICS = 64  # counts that the head may read as well
HEAD_INPUTS = GROUPS + TACTICS
GROUP_SHIFT, HEAD_SHIFT = 11, 9  # the bits that are dropped before and after its weights
HIDDEN_SCALE = 255  # the integer that stands for 1.0 in the first layer
OUTPUT_SCALE = 64  # and in the output weights
MAX_HIDDEN_WEIGHT = 504  # a bias and one for each of 64 pieces still fit sixteen bits
MAX_OUTPUT_WEIGHT = 127  # times HIDDEN_SCALE, it still fits sixteen bits
CENTIPAWNS_PER_UNIT = 400
NO_PLACEMENT = -1

KingBuckets = Annotated[Array[Int8], 64]  # by the king's square, on its own side's board
Tactics = Annotated[Array[Int16], TACTICS]  # see `eval.nnue.tactics`


class Features(Record):
    """A position's features: how much more of each White has than Black."""

    count: int
    phase: int
    indices: Annotated[Array[Int16], MAX_FEATURES]
    amounts: Annotated[Array[Int16], MAX_FEATURES]


class LinearWeights(Record):
    """What each feature is worth, at either end of the game."""

    middlegame: Annotated[Array[Int32], FEATURE_COUNT]
    endgame: Annotated[Array[Int32], FEATURE_COUNT]


class Head(Record):
    """A small second layer. `eval.nnue.evaluate` explains it."""

    # In square blocks, each by pair of inputs, neuron and input.
    weights: Annotated[Array[Array[Int16]], HEAD_INPUTS // GROUPS, GROUPS * GROUPS]
    biases: Annotated[Array[Int16], OUTPUT_BUCKETS * GROUPS]
    outputs: Annotated[Array[Int16], OUTPUT_BUCKETS * GROUPS]


class Network(Record):
    """A quantised network. Only the first `width` neurons of each array are in use."""

    width: int
    head_inputs: int  # 0 without a head, `GROUPS` without tactics, or else `HEAD_INPUTS`
    king_buckets: KingBuckets
    head: Head
    hidden_biases: Annotated[Array[Int16], MAX_WIDTH]
    output_weights: Annotated[Array[Array[Int16]], OUTPUT_BUCKETS, 2 * MAX_WIDTH]
    output_biases: Annotated[Array[Int32], OUTPUT_BUCKETS]
    hidden_weights: Annotated[Array[Int16], MAX_KING_BUCKETS * INPUTS * MAX_WIDTH]  # rows, packed


class Accumulator(Record):
    """The hidden layer before activation, as one side sees the board."""

    sums: Annotated[Array[Int16], MAX_WIDTH]
    king_view: int  # the king's bucket and the board's orientation
    is_current: bool


class Step(Record):
    """The network's state at one ply, and what the move that led there changed."""

    accumulators: Annotated[Array[Accumulator], 2]
    removed: Annotated[Array[Int16], 2]
    added: Annotated[Array[Int16], 2]


class CacheEntry(Record):
    """The latest accumulator that was built for one view, and the pieces that it was built from."""

    accumulator: Accumulator
    pieces: Annotated[Array[Bitboard], 12]


class Evaluator(Record):
    """One thread's evaluation state. The weights are shared."""

    uses_network: bool
    weights: Link[LinearWeights]
    network: Link[Network]
    features: Features
    tactics: Tactics
    steps: Annotated[Array[Step], MAX_PLY + 1]
    cache: Annotated[Array[Array[CacheEntry]], 2, 2 * MAX_KING_BUCKETS]
