"""The terms of the linear evaluation: which features there are, and where each one's weight is."""

from dataclasses import dataclass
from itertools import accumulate


@dataclass(frozen=True)
class Term:
    """A run of related features. `group` is the row of the `eval` table that it counts toward."""

    name: str
    size: int
    group: str


TERMS = (
    Term("material", 5, "Material"),  # by piece type
    Term("placement", 6 * 32, "Placement"),  # by piece type, rank, and file counted from the edge
    Term("rook_file", 2, "Placement"),  # a rook on an open file, and on a half-open one
    Term("centre_control", 2, "Centre control"),  # attacks on d4, e4, d5, e5: pawns', pieces'
    Term("mobility", 4 * 28, "Mobility"),  # by piece type, and squares that no enemy pawn guards
    Term("doubled_pawn", 1, "Pawn structure"),
    Term("isolated_pawn", 1, "Pawn structure"),
    Term("defended_pawn", 8, "Pawn structure"),  # by rank
    Term("abreast_pawn", 8, "Pawn structure"),  # by rank
    Term("passed_pawn", 8, "Passed pawns"),  # by rank
    Term("blocked_passed_pawn", 8, "Passed pawns"),  # by rank
    Term("passed_pawn_escort", 8, "Passed pawns"),  # by rank: how much nearer its own king is
    Term("bishop_pair", 1, "Bishop pair"),
    Term("pawn_shield", 4, "King safety"),  # by the number of pawns in front of the king
    Term("king_attack", 4, "King safety"),  # by piece type: attacks next to the enemy king
    Term("threat", 2, "Threats"),  # pawns attacking pieces; minor pieces attacking major ones
    Term("tempo", 1, "Tempo"),
)

*_STARTS, FEATURE_COUNT = accumulate((term.size for term in TERMS), initial=0)
START = {term.name: start for term, start in zip(TERMS, _STARTS, strict=True)}
FULL_PHASE = 24  # the opening's pieces: 1 for a minor piece, 2 for a rook, 4 for a queen
