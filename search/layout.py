"""The vocabulary of the search, and its records."""

from typing import Annotated

from bitboards.layout import MAX_PLY, Bitboard, Move, MoveList, Position, Trail
from bitboards.records import Array, Int16, Int32, Link, Record, Volatile
from eval.layout import Evaluator, Score
from search.tablebases.layout import Prober
from search.tuning import Tuning

Depth = int
Entry = int  # what the table knows about one position, packed into 64 bits

DRAW = 0
MATE = 32_000  # less one for each ply from the root
MATING = 31_250  # from here on a score is a mate
TABLEBASE_WIN = 30_750  # also less one for each ply
DECISIVE = 30_000  # from here on a score is a proven result
INFINITE = MATE + 1
NO_SCORE = -INFINITE - 1
MAX_DEPTH = 200
UNLIMITED_NODES = (1 << 63) - 1

# What a score says about the true value. `EXACT` is both bounds at once.
NO_BOUND, UPPER, LOWER, EXACT = range(4)

BUCKET_ENTRIES = 5
AGES = 64
PLACEMENTS = 13 * 64  # twelve pieces on any square, and a spare row that stands for no move
CORRECTION_SLOTS = 1 << 14
REMEMBERED_FAILURES = 40

ByRoute = Annotated[Array[Int16], 64 * 64]
ByPlacement = Annotated[Array[Int16], PLACEMENTS]
BySide = Annotated[Array[Int16], 2]


class Bucket(Record):
    """One cache line of the transposition table."""

    entries: Annotated[Array[Entry], BUCKET_ENTRIES]
    checks: Annotated[Array[Int32], BUCKET_ENTRIES]  # the low half of each entry's key


class Table(Record):
    """The transposition table, which all threads share."""

    buckets: Array[Bucket]
    bucket_count: int
    age: int


class Histories(Record):
    """What has worked so far, for ordering moves and for correcting the evaluation."""

    # side, whether the origin and the target are attacked, origin and target
    quiet: Annotated[Array[Array[ByRoute]], 2, 4]
    # the placement that results, the victim's type
    capture: Annotated[Array[Array[Int16]], PLACEMENTS, 8]
    # an earlier move's placement, this move's
    continuation: Annotated[Array[ByPlacement], PLACEMENTS]
    # the pawns' key, White's pieces' or Black's pieces'; a slot for that key; side
    correction: Annotated[Array[Array[BySide]], 3, CORRECTION_SLOTS]


class Picker(Record):
    """Hands out one node's moves, most promising first."""

    stage: int
    cursor: int
    deferred: int  # losing captures, kept at the front of the list
    table_move: Move
    killer: Move
    wants_quiets: bool
    wants_losing: bool
    exchange_threshold: int
    checking_squares: Annotated[Array[Bitboard], 6]  # by piece type, once quiet moves are listed
    list: MoveList


class Line(Record):
    """A sequence of moves."""

    length: int
    moves: Annotated[Array[Int16], MAX_PLY]


class Node(Record):
    """The search's state at one ply."""

    position: Position
    ply: int
    recent_moves: int  # the placements of the last four moves, sixteen bits each, latest lowest
    threatened: Bitboard
    entry: Entry
    raw_evaluation: Int32
    evaluation: Int32  # after correction; `NO_SCORE` in check
    estimate: Int32  # the evaluation, or the table's score where that is better informed
    move: Int16  # the one being searched; `NO_MOVE` for a pass
    best_move: Int16
    killer: Int16  # the quiet move that last refuted a sibling position
    excluded: Int16
    move_count: Int16
    double_extensions: Int16
    cutoffs: Int32  # among this node and its earlier siblings
    is_pv: bool
    was_pv: bool
    expects_cutoff: bool
    improving: bool
    failure_count: Int16
    failures: Annotated[Array[Int16], REMEMBERED_FAILURES]
    picker: Picker
    line: Line


class Variation(Record):
    """A line from the root, what is known of its score, and the window it is next searched in."""

    score: Score
    bound: int
    depth: Depth
    selective_depth: int
    alpha: Score
    beta: Score
    margin: Score
    fail_highs: int
    line: Line


class Worker(Record):
    """All that one thread needs to search."""

    nodes: int
    node_limit: Volatile[int]  # Python stops a search by setting this to zero
    table: Link[Table]
    root_depth: Depth
    root_move: Move  # the one being searched
    selective_depth: int
    misjudgement: int  # see `Handicap`
    misjudgement_seed: int
    tuning: Tuning
    trail: Trail
    root_moves: MoveList  # the moves that the root may choose from
    effort: Annotated[Array[int], 64 * 64]  # nodes spent on each root move, by origin and target
    stack: Annotated[Array[Node], MAX_PLY + 1]
    histories: Histories
    evaluator: Evaluator
    prober: Prober
