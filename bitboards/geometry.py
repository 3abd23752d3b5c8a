"""Plain Python that works out the attack tables while the kernels are being compiled."""

from collections.abc import Iterable, Iterator

from bitboards.layout import FILE_A, WHITE, Bitboard, Colour, Square, as_signed

type Step = tuple[int, int]  # files, ranks

LINE_STEPS = ((1, 0), (0, 1), (1, 1), (-1, 1))
RANK, FILE, DIAGONAL, ANTIDIAGONAL = range(4)
KING_STEPS = [(f, r) for f in (-1, 0, 1) for r in (-1, 0, 1) if f or r]
KNIGHT_STEPS = [(f, r) for f in range(-2, 3) for r in range(-2, 3) if abs(f * r) == 2]
PAWN_STEPS = ([(-1, 1), (1, 1)], [(-1, -1), (1, -1)])
INDEX_BITS = 6  # a line has at most six squares that can block


def bitboard_of(squares: Iterable[Square]) -> Bitboard:
    return as_signed(sum(1 << square for square in set(squares)))


def ray(square: Square, step: Step) -> list[Square]:
    """The squares from `square`, which is left out, to the edge of the board."""
    points = ((square % 8 + n * step[0], square // 8 + n * step[1]) for n in range(1, 8))
    return [8 * rank + file for file, rank in points if 0 <= file < 8 and 0 <= rank < 8]


def leaps(square: Square, steps: Iterable[Step]) -> Bitboard:
    return bitboard_of(target for step in steps for target in ray(square, step)[:1])


def in_front(colour: Colour, square: Square, depth: int) -> Bitboard:
    """Up to `depth` ranks ahead of a square, on its file and on the two beside it."""
    direction = 1 if colour == WHITE else -1
    return bitboard_of(
        other
        for other in range(64)
        if abs(other % 8 - square % 8) <= 1 and 0 < (other // 8 - square // 8) * direction <= depth
    )


def _both_rays(square: Square, line: int) -> list[list[Square]]:
    files, ranks = LINE_STEPS[line]
    return [ray(square, (files, ranks)), ray(square, (-files, -ranks))]


def _blocking_squares(square: Square, line: int) -> list[Square]:
    """A piece on the last square of a ray hides nothing, so that square is left out."""
    return sorted(blocker for path in _both_rays(square, line) for blocker in path[:-1])


def blocker_mask(square: Square, line: int) -> Bitboard:
    return bitboard_of(_blocking_squares(square, line))


def magic(square: Square, line: int) -> int:
    """A multiplier that gathers a line's blockers into the top six bits, without carries.

    Ranks and diagonals have one square a file, so the b-file stacks them all on the last rank.
    A file has one square a rank, and the diagonal c2-h7 does the same for it.
    """
    if line == FILE:
        return bitboard_of(range(10, 56, 9)) >> (square % 8)
    return FILE_A << 1


def _reach(square: Square, line: int, blockers: list[Square]) -> Iterator[Square]:
    for path in _both_rays(square, line):
        for target in path:
            yield target
            if target in blockers:
                break


def line_attack_table(square: Square, line: int, uses_pext: bool) -> list[Bitboard]:
    """What a slider on `square` attacks along `line`, for each arrangement of blockers."""
    table = [0] * (1 << INDEX_BITS)
    candidates = _blocking_squares(square, line)
    for packed in range(1 << len(candidates)):
        blockers = [blocker for place, blocker in enumerate(candidates) if packed >> place & 1]
        product = bitboard_of(blockers) * magic(square, line) % (1 << 64)
        index = packed if uses_pext else product >> (64 - INDEX_BITS)
        table[index] = bitboard_of(_reach(square, line, blockers))
    return table


def empty_board_reach(square: Square, lines: Iterable[int]) -> Bitboard:
    return bitboard_of(target for line in lines for target in _reach(square, line, []))


def rays_through(square: Square) -> list[Bitboard]:
    """For each other square, the whole ray from `square` that passes through it, if any."""
    paths = {target: path for step in KING_STEPS for path in [ray(square, step)] for target in path}
    return [bitboard_of(paths.get(other, [])) for other in range(64)]


def squares_between(square: Square) -> list[Bitboard]:
    """For each other square on a line with `square`, the squares strictly between the two."""
    paths = [ray(square, step) for step in KING_STEPS]
    gaps = {target: path[:place] for path in paths for place, target in enumerate(path)}
    return [bitboard_of(gaps.get(other, [])) for other in range(64)]
