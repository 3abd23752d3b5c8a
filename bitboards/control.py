"""Which squares both sides attack: with what, how often, and along which lines."""

from typing import NamedTuple

from bitboards.basics import opponent
from bitboards.layout import ALL_SQUARES, BISHOP, KING, KNIGHT, PAWN, QUEEN, ROOK, Position
from bitboards.position import occupancy
from bitboards.vectors import (
    Boards,
    askew,
    by_lane,
    by_side,
    crosswise,
    in_any_lane,
    in_two_lanes,
    leap,
    slide,
    step_down,
    step_up,
)
from compiler.jit import inline


class Control(NamedTuple):
    """The first two are by line. The others are the same in all four lanes of a side.

    For `twice`, sliders that are doubled on a line count as two. Like pieces that attack a square
    from opposite directions share a lane, and count as one.
    """

    lesser_lines: Boards  # the attacks of rooks and bishops
    queen_lines: Boards
    pawns: Boards
    knights: Boards
    bishops: Boards
    rooks: Boards
    queens: Boards
    king: Boards
    once: Boards  # at least
    twice: Boards


@inline
def armies(position: Position) -> Boards:
    return by_side(position.by_colour[position.side], position.by_colour[opponent(position.side)])


@inline
def white_lanes(position: Position) -> Boards:
    """All squares in White's lanes, and none in Black's."""
    return by_side(position.side - 1, -position.side)


@inline
def lesser_sliders(position: Position) -> Boards:
    """Both sides' rooks and bishops, each in the lanes of its lines."""
    rooks, bishops = position.by_type[ROOK], position.by_type[BISHOP]
    return by_lane(rooks, rooks, bishops, bishops)


@inline
def attacking_posts(lines: Boards, leaps: Boards) -> Boards:
    """From where rooks, queens, bishops and knights attack a target with these lines and leaps."""
    pairs = lines | crosswise(lines)
    return by_lane(pairs, pairs | askew(pairs), pairs, in_any_lane(leaps))


@inline
def below_rook(control: Control) -> Boards:
    """The attacks of all that is cheaper."""
    return control.pawns | control.knights | control.bishops


@inline
def below_queen(control: Control) -> Boards:
    return below_rook(control) | control.rooks


@inline
def find_control(position: Position) -> Control:
    own, by_type, empty = armies(position), position.by_type, ~occupancy(position)
    lessers, queens = own & lesser_sliders(position), own & by_type[QUEEN]
    lesser_lines, queen_lines = slide(lessers, empty), slide(queens, empty)
    leaps = leap(own & by_type[KNIGHT])
    steps = step_up(own & by_type[KING]) | step_down(own & by_type[KING])
    pawns, white = own & by_type[PAWN], white_lanes(position)
    captures = step_up(pawns) & white | step_down(pawns) & ~white
    captures &= by_lane(0, 0, ALL_SQUARES, ALL_SQUARES)

    once = lesser_lines | queen_lines
    twice = lesser_lines & queen_lines | slide((lessers | queens) & once, empty)
    for attacks in (leaps, steps, captures):
        twice |= once & attacks
        once |= attacks
    by_lesser = lesser_lines | crosswise(lesser_lines)
    return Control(
        lesser_lines,
        queen_lines,
        pawns=in_any_lane(captures),
        knights=in_any_lane(leaps),
        bishops=by_lane(askew(by_lesser), askew(by_lesser), by_lesser, by_lesser),
        rooks=by_lane(by_lesser, by_lesser, askew(by_lesser), askew(by_lesser)),
        queens=in_any_lane(queen_lines),
        king=in_any_lane(steps),
        once=in_any_lane(once),
        twice=in_any_lane(twice) | in_two_lanes(once),
    )
