"""How the Syzygy format numbers squares, pairs of kings and sets of like pieces."""

from itertools import accumulate
from math import comb

from search.syzygy.layout import MAX_PIECES

_SQUARES = range(64)
_DIAGONAL = range(0, 64, 9)
_BELOW_DIAGONAL = [square for square in _SQUARES if square // 8 < square % 8]

# Symmetry brings the first piece of a pawnless table into a1-d1-d4.
_TRIANGLE = [square for square in _BELOW_DIAGONAL if square % 8 < 4] + [*_DIAGONAL[:4]]

# The leading pawn is the one that comes last here: nearest the edge, and then least advanced.
_PAWN_SQUARES = [
    8 * rank + file
    for file in (3, 2, 1, 0)
    for rank in range(6, 0, -1)
    for file in (7 - file, file)
]


def _numbers(squares: list[int]) -> list[int]:
    return [squares.index(square) if square in squares else 0 for square in _SQUARES]


def _king_pairs() -> list[tuple[int, int]]:
    pairs = [
        (first, second)
        for first in _TRIANGLE
        for second in _SQUARES
        if max(abs(first // 8 - second // 8), abs(first % 8 - second % 8)) > 1
        and (first not in _DIAGONAL or second // 8 <= second % 8)
    ]
    return sorted(pairs, key=lambda pair: pair[0] in _DIAGONAL and pair[1] in _DIAGONAL)


TRIANGLE_NUMBERS = _numbers(_TRIANGLE)
BELOW_DIAGONAL_NUMBERS = _numbers(_BELOW_DIAGONAL)
PAWN_NUMBERS = _numbers(_PAWN_SQUARES)

_KING_PAIRS = {pair: number for number, pair in enumerate(_king_pairs())}
KING_PAIR_COUNT = len(_KING_PAIRS)
KING_PAIR_NUMBERS = [[_KING_PAIRS.get((one, other), 0) for other in _SQUARES] for one in _TRIANGLE]

# Three unlike pieces are numbered in 4 runs: with none, one, two and all of them, taken in order,
# on the diagonal.
*TRIO_STARTS, TRIO_COUNT = accumulate((6 * 63 * 62, 4 * 28 * 62, 4 * 7 * 28, 4 * 7 * 6), initial=0)

CHOICES = [[comb(squares, pieces) for squares in range(65)] for pieces in range(MAX_PIECES + 1)]


def _pawn_starts(followers: int, file: int) -> list[int]:
    placings = (comb(PAWN_NUMBERS[8 * rank + file], followers) for rank in range(1, 7))
    return [0, *accumulate(placings, initial=0)]


# By the leading pawn's followers, file and rank: how many placings have it on a lower rank.
PAWN_STARTS = [[_pawn_starts(others, file) for file in range(4)] for others in range(MAX_PIECES)]
