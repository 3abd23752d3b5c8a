"""The records of self-play and of training. The `Stored` ones are also the shards' format."""

from typing import Annotated

from bitboards.layout import Bitboard, MoveList, Position
from compiler.records import Array, Int8, Int16, Int32, Record, UInt8
from eval.layout import GROUPS, LANES, MAX_WIDTH, Features, KingBuckets, Tactics
from eval.policy.layout import Choice
from search.alphabeta.layout import Variation

MAX_PIECES = 32
MAX_GAME_PLIES = 600
LOSS, DRAWN, WIN = range(3)  # in half points
CERTAIN = (1 << 15) - 1  # the TD target of a sure win
HELD_OUT_ONE_IN = 50
UNPLAYABLE = -1
BLOCK = 256  # samples that go through the network together
# How a game starts. Each has its share of the games, but those in the tables follow an `ENDING`.
ENDING, UNEQUAL, ODDS, INITIAL, RANDOM_OPENING, IN_TABLES = range(6)
MOMENTUM_DECAY, VARIANCE_DECAY = 0.9, 0.999


class RandomNumbers(Record):
    """A source of random numbers."""

    state: int


class PackedPieces(Record):
    """The occupied squares, and four bits for the piece on each, lowest square first."""

    occupied: Bitboard
    nibbles: Annotated[Array[int], MAX_PIECES // 16]


class StoredGame(Record):
    """Where a game began, and how it ended."""

    pieces: PackedPieces
    castling_files: Annotated[Array[UInt8], 2]  # by colour, a bit for each rook with the right
    side: Int8
    en_passant: Int8
    halfmove_clock: Int8
    result: Int8  # for White
    length: Int16


class StoredMove(Record):
    """A move, and the search's score for the side that made it."""

    move: Int16
    score: Int16


class Games(Record):
    """Games, and all their turns end to end."""

    count: int
    turn_count: int
    games: Array[StoredGame]
    turns: Array[StoredMove]
    table_pieces: int  # with this many pieces or fewer, a score is the tablebases' label
    fade_plies: int  # if scores fade toward the fifty-move rule, the clock that would zero them


class SelfPlay(Record):
    """The settings of self-play, and its scratch space."""

    soft_nodes: int
    chess960_percent: int
    played_out_percent: int
    start_percents: Annotated[Array[int], RANDOM_OPENING]
    start: int  # of the next game
    table_games_due: int
    rng: RandomNumbers
    outline: Position
    variation: Variation


class Sample(Record):
    """A position to learn from. Its score, TD target and result are for the side to move."""

    pieces: PackedPieces
    score: Int16
    td_target: Int16
    result: Int8
    side: Int8
    kings: Annotated[Array[Int8], 2]


class ChoiceSample(Record):
    """A position and its move, for the policy. It takes a `Sample`'s place, and has its size."""

    pieces: PackedPieces
    castling_files: Annotated[Array[UInt8], 2]
    side: Int8
    en_passant: Int8
    move: Int16


class Samples(Record):
    """A buffer of samples, and the scratch space for filling it."""

    count: int
    capacity: int
    spread: float  # these four are explained in `targets`
    hindsight: float
    doubt: float
    forgets_clock: bool
    keeps_combinations: bool  # see `filters`
    is_for_policy: bool
    items: Array[Sample]
    choices: Array[ChoiceSample]  # the same memory
    scratch: MoveList
    positions: Annotated[Array[Position], 2]
    td_targets: Annotated[Array[Int16], 1 << 15]  # by ply, for any length that can be stored


class Layers(Record):
    """A network's parameters as floats, or their gradients. Other models use only the first."""

    hidden_weights: Array[float]  # by slice of `LANES` neurons, king bucket, input and neuron
    hidden_biases: Array[float]
    output_weights: Array[float]
    output_biases: Array[float]
    head_weights: Array[float]
    head_biases: Array[float]
    head_outputs: Array[float]


class Switches(Record):
    """The inputs that each sample of a block switches on or off, as one colour sees the board."""

    starts_afresh: Annotated[Array[bool], BLOCK]  # from the empty board, not the sample before
    first: Annotated[Array[Int16], BLOCK + 1]  # where each sample's entries begin
    count: int
    rows: Annotated[Array[Int16], BLOCK * MAX_PIECES]
    signs: Annotated[Array[float], BLOCK * MAX_PIECES]


class Pass(Record):
    """One sample's way through the network, and back."""

    side: Int32
    bucket: Int32
    # The weighed activations, summed over all slices. On the way back, the loss's slopes by them.
    lanes: Annotated[Array[float], LANES]
    head: Annotated[Array[float], GROUPS]  # its neurons, clipped but not yet squared


class Learner(Record):
    """One thread's part in training. `values` are shared; the gradients are its own."""

    width: int
    head_inputs: int
    king_buckets: KingBuckets
    result_share: float  # of the target; the rest is the TD target
    values: Layers
    gradients: Layers
    inputs: int
    block: Annotated[Array[Pass], BLOCK]
    switches: Annotated[Array[Switches], 2]  # by colour
    activations: Annotated[Array[float], BLOCK * 2 * MAX_WIDTH]  # by slice, sample and colour
    outline: Position
    position: Position
    features: Features
    tactics: Tactics
    choice: Choice
    hits: int


class Optimiser(Record):
    """AdamW over one flat array of parameters."""

    size: int
    thread_count: int
    king_buckets: int
    values: Array[float]
    gradients: Array[float]  # `size` of them for each thread
    momenta: Array[float]
    variances: Array[float]
    gradient_scale: float
    step_size: float
    shrinkage: float  # what weight decay leaves of a parameter at each step
    smoothing: float  # the share of its way to each neighbour that `smooth` moves a weight
    limit: float
