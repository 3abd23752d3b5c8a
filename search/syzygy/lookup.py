"""Finds what the files store for a position. `probing` knows when that can be believed."""

from bitboards.basics import file_of, opponent
from bitboards.layout import BLACK, KING, WHITE, Colour, Position
from bitboards.position import occupancy, pieces_of
from compiler.intrinsics import count_bits
from compiler.jit import inline, kernel
from search.syzygy.decoding import read_short, value_at
from search.syzygy.indexing import AS_IT_STANDS, FROM_THE_OTHER_SIDE, index_of, leading_pawn
from search.syzygy.layout import (
    BLACK_MOVES,
    COUNT_BITS,
    DISTANCES,
    DRAWN,
    HAS_WIDE_MAP,
    IS_MAPPED,
    LOSS,
    LOSSES_IN_PLIES,
    OUTCOMES,
    SIDE_BITS,
    UNKNOWN,
    WIN,
    WINS_IN_PLIES,
    Bytes,
    Outcome,
    Part,
    Tablebases,
)

NOT_FOR_THIS_SIDE = -1  # a file of distances covers only one side to move


@inline
def _material(position: Position, colour: Colour) -> int:
    counts = 0
    for piece_type in range(KING):
        counts |= count_bits(pieces_of(position, colour, piece_type)) << COUNT_BITS * piece_type
    return counts


@kernel
def _find_file(tablebases: Tablebases, kind: int, white: int, black: int) -> int:
    key, low, high = (kind << SIDE_BITS | white) << SIDE_BITS | black, 0, tablebases.count
    while low < high:
        middle = (low + high) >> 1
        if tablebases.files[middle].key == key:
            return middle
        low, high = (middle + 1, high) if tablebases.files[middle].key < key else (low, middle)
    return UNKNOWN


@inline
def _in_plies(content: Bytes, part: Part, outcome: Outcome, value: int) -> int:
    """Where it cannot affect the result, a file counts in whole moves."""
    if part.flags & IS_MAPPED:
        which = (outcome < DRAWN) + 2 * (abs(outcome) < WIN)
        if value >= part.map_sizes[which]:
            return UNKNOWN
        at, is_wide = part.maps[which], part.flags & HAS_WIDE_MAP
        value = read_short(content, at + 2 * value) if is_wide else content[at + value]
    precise = WINS_IN_PLIES if outcome == WIN else LOSSES_IN_PLIES if outcome == LOSS else 0
    return 1 + (value if part.flags & precise else 2 * value)


@kernel
def _stored(tablebases: Tablebases, position: Position, kind: int, outcome: Outcome) -> int:
    """A file serves both colours. With equal material its White is whoever is to move."""
    us, ours = position.side, _material(position, position.side)
    theirs = _material(position, opponent(us))
    found, side = _find_file(tablebases, kind, ours, theirs), WHITE
    if found == UNKNOWN:
        found, side = _find_file(tablebases, kind, theirs, ours), BLACK
    if found == UNKNOWN:
        return UNKNOWN
    file, column = tablebases.files[found], 0
    orientation = AS_IT_STANDS if side == us else FROM_THE_OTHER_SIDE
    if file.has_pawns:
        column = file_of(leading_pawn(position, file.parts[0][0], orientation))
    part = file.parts[min(column, 7 - column)][side if kind == OUTCOMES else 0]
    serves_both_sides = kind == OUTCOMES or (ours == theirs and not file.has_pawns)
    if not serves_both_sides and part.flags & BLACK_MOVES != side:
        return NOT_FOR_THIS_SIDE
    value = value_at(file.content, part, index_of(position, part, orientation))
    if kind == OUTCOMES or value == UNKNOWN:
        return value
    return _in_plies(file.content, part, outcome, value)


@inline
def stored_outcome(tablebases: Tablebases, position: Position) -> Outcome:
    if count_bits(occupancy(position)) == 2:
        return DRAWN
    outcome = LOSS + _stored(tablebases, position, OUTCOMES, DRAWN)
    return outcome if outcome <= WIN else UNKNOWN


@inline
def stored_plies(tablebases: Tablebases, position: Position, outcome: Outcome) -> int:
    """Until the clock is next zeroed; fifty moves fewer, if the outcome is cursed or blessed."""
    return _stored(tablebases, position, DISTANCES, outcome)
