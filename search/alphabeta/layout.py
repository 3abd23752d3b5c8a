"""The records of alpha-beta."""

from typing import Annotated

from bitboards.layout import MAX_PLY, MOVE_BITS, Bitboard, KeyHistory, Move, MoveList, Position
from compiler.records import Array, Int16, Int32, Link, Record, Volatile
from eval.layout import Evaluator, Score
from search.layout import Depth
from search.syzygy.layout import Prober
from search.tuning import Tuning

Entry = int  # what the table knows about one position, packed into 64 bits

BUCKET_ENTRIES = 5
AGES = 64
PLACEMENTS = 13 * 64  # twelve pieces on any square, and a spare row that stands for no move
CORRECTION_KINDS, CORRECTION_SLOTS = 5, 1 << 14
PAWN_SLOTS = 1 << 9
REMEMBERED_FAILURES = 40

ByRoute = Annotated[Array[Int16], 64 * 64]
ByPlacement = Annotated[Array[Int16], PLACEMENTS]
BySide = Annotated[Array[Int16], 2]
ByType = Annotated[Array[Bitboard], 6]


class Bucket(Record):
    """One cache line of the transposition table."""

    entries: Annotated[Array[Entry], BUCKET_ENTRIES]
    checks: Annotated[Array[Int32], BUCKET_ENTRIES]  # the low half of each entry's key


class Table(Record):
    """The transposition table, which all threads share."""

    buckets: Array[Bucket]
    bucket_count: int
    age: int
    salt: int  # searches that value positions differently do not find each other's entries
    tuning: Link[Tuning]


class Histories(Record):
    """What has worked so far, for ordering moves and for correcting the evaluation."""

    # side, whether the origin and the target are attacked, origin and target
    quiet: Annotated[Array[Array[ByRoute]], 2, 4]
    # the placement that results, the victim's type
    capture: Annotated[Array[Array[Int16]], PLACEMENTS, 8]
    # an earlier move's placement, this move's
    continuation: Annotated[Array[ByPlacement], PLACEMENTS]
    # the last move's placement; holds the quiet move that last refuted it
    countermove: ByPlacement
    # a slot for the pawns' key, the placement that results
    pawn: Annotated[Array[ByPlacement], PAWN_SLOTS]
    # the kind of likeness, a slot for its key, side
    correction: Annotated[Array[Array[BySide]], CORRECTION_KINDS, CORRECTION_SLOTS]


class Threats(Record):
    """Those that stand, and by the type of a piece, what its quiet move to a square would bring."""

    prey: Bitboard  # the opponent's pieces and pawns that the mover could win
    endangered: Bitboard  # the reverse
    weak: Bitboard  # worth attacking, if they are the opponent's, or else guarding
    hazards: ByType  # where the piece could be won
    checks: ByType  # from where it attacks the king
    attacks: ByType  # a dearer piece
    pressure: ByType  # something weak


class MovePicker(Record):
    """Hands out one node's moves, most promising first."""

    stage: int
    cursor: int
    score: int  # of the killer, or of the move that was last taken from the list
    deferred: int  # losing captures, kept at the front of the list
    table_move: Move
    killer: Move
    wants_quiets: bool
    wants_losing: bool
    exchange_threshold: int
    list: MoveList


class MoveSequence(Record):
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
    correction: Int16  # its size: a sign of how hard the position is to judge
    reduction: Int16  # the plies that the move to here has lost by coming late
    move: Int16  # the one being searched; `NO_MOVE` for a pass
    best_move: Int16
    killer: Int16  # the quiet move that last refuted a sibling position
    older_killer: Int16
    excluded: Int16
    extension: Int16  # of the table's move
    move_count: Int16
    double_extensions: Int16
    cutoffs: Int32  # at this ply, since the grandparent began
    is_pv: bool
    was_pv: bool
    is_cut_node: bool
    improving: bool
    failure_count: Int16
    failures: Annotated[Array[Int16], REMEMBERED_FAILURES]
    threats: Threats
    picker: MovePicker
    line: MoveSequence


class Variation(Record):
    """A line from the root, what is known of its score, and the window it is next searched in."""

    score: Score
    average: Score  # of the iterations' scores, the latest counting most
    bound: int
    depth: Depth
    selective_depth: int
    alpha: Score
    beta: Score
    margin: Score
    fail_highs: int
    line: MoveSequence


class Worker(Record):
    """All that one thread needs to search."""

    nodes: int
    node_limit: Volatile[int]  # Python stops a search by lowering this
    table: Link[Table]
    root_depth: Depth
    root_move: Move  # the one being searched
    selective_depth: int
    first_null_move_ply: int  # while a null move is being verified
    hope: Score  # in practical play, what a full board adds for the root's mover
    tuning: Tuning
    key_history: KeyHistory
    root_moves: MoveList  # the moves that the root may choose from
    effort: Annotated[Array[int], 64 * 64]  # nodes spent on each root move, by origin and target
    bias: Annotated[Array[Int16], 1 << MOVE_BITS]  # added to a root move's score; see `Handicap`
    stack: Annotated[Array[Node], MAX_PLY + 2]
    histories: Histories
    evaluator: Evaluator
    prober: Prober
