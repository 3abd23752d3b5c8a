"""The vocabulary of the tablebases, and the records that describe their files."""

from typing import Annotated

from bitboards.layout import MoveList, Position
from compiler.records import Array, Int8, Int16, Link, Record, UInt8

Outcome = int  # for the side to move, if the fifty-move clock stands at zero
Distance = int  # plies to a capture, a pawn move or mate; negative for the loser, and 0 in a draw

# A cursed win takes too long for the fifty-move rule, which makes it the other's blessed loss.
LOSS, BLESSED_LOSS, DRAWN, CURSED_WIN, WIN = range(-2, 3)
UNKNOWN = 1 << 20  # a table is missing or damaged

OUTCOMES, DISTANCES = range(2)  # the two kinds of file, `.rtbw` and `.rtbz`
MAX_PIECES = 7
LONGEST_CODE = 32
PROBE_PLIES = 12  # three to reach a stored distance, a pawn move, and every capture
COUNT_BITS = 4
SIDE_BITS = 5 * COUNT_BITS  # a side's material is a count for each type from pawn to queen

# A part's flags. All but the last concern distances.
BLACK_MOVES, IS_MAPPED, WINS_IN_PLIES, LOSSES_IN_PLIES, HAS_WIDE_MAP = 1, 2, 4, 8, 16
IS_CONSTANT = 128

Bytes = Array[UInt8]


class Part(Record):
    """The values for one side to move and, with pawns, for one file of the leading pawn."""

    # How a position is numbered. The pieces come in groups, each of which gives one digit.
    pieces: Annotated[Array[Int8], MAX_PIECES]
    group_count: int
    group_sizes: Annotated[Array[Int8], MAX_PIECES]
    place_values: Annotated[Array[int], MAX_PIECES]
    positions: int

    # How the values are compressed. The last five are offsets into the file.
    flags: int
    constant: int
    block_bits: int
    block_count: int
    length_count: int
    span_bits: int
    shortest_code: int
    lowest_codes: Annotated[Array[int], LONGEST_CODE + 1]  # by length, padded to the longest
    symbol_count: int
    symbol_sizes: Array[Int16]  # how many values each symbol stands for
    lowest_symbols: int
    pairs: int
    landmarks: int
    block_lengths: int
    blocks: int

    # Where a stored distance is looked up, for a win, a loss, a cursed win and a blessed loss.
    maps: Annotated[Array[int], 4]
    map_sizes: Annotated[Array[int], 4]


class TableFile(Record):
    """One file, mapped into memory."""

    content: Bytes
    key: int  # its kind, White's material and Black's
    has_pawns: bool
    parts: Annotated[Array[Array[Part]], 4, 2]  # by the leading pawn's file, and by side


class Tablebases(Record):
    """All files, in the order of their keys. Threads share them."""

    count: int
    files: Array[TableFile]


class Prober(Record):
    """One thread's settings and scratch space."""

    tablebases: Link[Tablebases]
    max_pieces: int  # zero while the search is not to probe
    least_depth: int  # for a probe with that many pieces
    obeys_fifty_moves: bool
    hits: int
    positions: Annotated[Array[Position], PROBE_PLIES + 1]
    moves: Annotated[Array[MoveList], PROBE_PLIES + 1]
