"""Counts what each side threatens, for the network's head.

The hidden layer adds up pieces on squares, so it hardly sees a hanging piece, a fork or a pin: each
depends on many squares at once. Plain counts of them tell the head what is missing. Mobility and
pawn structure are left out, since the hidden layer has learned those.

Each side is the attacker in its own lanes. A piece is loose if nothing guards it. Stored networks
rely on the meaning and the place of every count.
"""

from bitboards.control import (
    Control,
    armies,
    attacking_posts,
    below_queen,
    below_rook,
    find_control,
    lesser_sliders,
    white_lanes,
)
from bitboards.layout import BISHOP, KING, KNIGHT, PAWN, QUEEN, ROOK, Position
from bitboards.position import occupancy
from bitboards.vectors import (
    BOARDS,
    Boards,
    askew,
    by_lane,
    crosswise,
    in_any_lane,
    in_two_lanes,
    leap,
    leap_down,
    leap_up,
    opposite,
    slide,
    store_counts,
)
from compiler.jit import inline
from eval.layout import HEAD_SHIFT, Tactics

_EVENT = 1 << HEAD_SHIFT  # one, as an input of the head
_SQUARE = _EVENT // 4  # of an area; they are many, so their weights must be finer
_WHITES_HALF = (1 << 32) - 1


@inline
def _enemy_pieces(position: Position) -> Boards:
    """All but pawns and the king."""
    return opposite(armies(position)) & ~(position.by_type[PAWN] | position.by_type[KING])


@inline
def _won(control: Control) -> Boards:
    """Squares that the enemy does not guard, or guards with one piece against two attackers."""
    return ~opposite(control.once) | control.twice & ~opposite(control.twice | control.pawns)


@inline
def _victims(position: Position) -> Boards:
    """The enemy's pawns, minor pieces, rooks and queens."""
    by_type = position.by_type
    minors = by_type[KNIGHT] | by_type[BISHOP]
    return opposite(armies(position)) & by_lane(
        by_type[PAWN], minors, by_type[ROOK], by_type[QUEEN]
    )


@inline
def _threatened(position: Position, control: Control) -> Boards:
    """The victims that a cheaper piece attacks, or that are not guarded well enough."""
    by_cheaper = by_lane(0, control.pawns, below_rook(control), below_queen(control))
    return _victims(position) & (by_cheaper | control.once & _won(control))


@inline
def _escapes(position: Position, control: Control, threatened: Boards) -> Boards:
    """Where the threatened pieces could go. With none, a piece is trapped."""
    pieces, by_type = in_any_lane(threatened), position.by_type
    sliders = pieces & (lesser_sliders(position) | by_type[QUEEN])
    moves = slide(sliders, ~occupancy(position)) | leap(pieces & by_type[KNIGHT])
    is_held = opposite(control.twice) & ~(control.knights | control.bishops)
    refuges = ~control.pawns & (~control.once | is_held)
    return in_any_lane(moves) & refuges & ~opposite(armies(position))


@inline
def _free_passers(position: Position, control: Control) -> Boards:
    """Pawns in the enemy's half that nothing stops on their way."""
    own, white = armies(position), white_lanes(position)
    obstacles = opposite(own) | opposite(control.once) & ~control.once
    below = opposite(control.pawns) | obstacles >> 8
    above = opposite(control.pawns) | obstacles << 8
    for distance in (8, 16):
        below |= below >> distance
        above |= above << distance
    is_free = white & ~below & ~_WHITES_HALF | ~white & ~above & _WHITES_HALF
    return own & position.by_type[PAWN] & is_free


@inline
def _next_moves(position: Position, control: Control) -> Boards:
    """The targets of rooks, queens, bishops and knights. What follows keeps these lanes."""
    attacks = by_lane(control.rooks, control.queens, control.bishops, control.knights)
    return attacks & ~armies(position)


@inline
def _safe_for_checks(control: Control) -> Boards:
    """A king or a queen cannot afford to take a piece that is backed up."""
    only_royals_guard = opposite((control.king | control.queens) & ~control.twice)
    return ~opposite(control.once) | control.twice & only_royals_guard


@inline
def _knights_prey(position: Position, loose: Boards) -> Boards:
    majors = position.by_type[ROOK] | position.by_type[QUEEN]
    return loose & ~position.by_type[KNIGHT] | opposite(armies(position)) & majors


@inline
def _threatening(control: Control, to_loose: Boards, prey: Boards) -> Boards:
    """From where sliders would attack a loose piece or a dearer queen, and knights their prey."""
    to_queen = opposite(control.queen_lines | crosswise(control.queen_lines))
    return attacking_posts(to_loose, leap(prey)) | by_lane(to_queen, 0, to_queen, 0)


@inline
def _blows(
    position: Position, control: Control, checks: Boards, threatening: Boards, prey: Boards
) -> Boards:
    """A queen's contact checks, sliders' forks with check, knights' forks, and those with check."""
    forks, up, down = checks & threatening, leap_up(prey), leap_down(prey)
    forking = in_any_lane(up & down) | in_two_lanes(up | down)
    return by_lane(
        crosswise(checks) & opposite(control.king),
        forks | crosswise(forks) | askew(crosswise(forks)),
        control.knights & ~armies(position) & _won(control) & forking,
        forks,
    )


@inline
def _pins(position: Position, control: Control, to_king: Boards, to_loose: Boards) -> Boards:
    """A shield is seen along one line both by a slider and by its target.

    These are the pieces pinned to the king, and to a loose piece; anything that is pinned and
    attacked twice; and the attacker's own pieces that could discover an attack on king or queen.
    """
    own, lines = armies(position), control.lesser_lines | control.queen_lines
    before_king, before_loose = to_king & lines, to_loose & lines
    before_royal = before_king | opposite(control.queen_lines) & control.lesser_lines
    return by_lane(
        in_any_lane(before_king) & _enemy_pieces(position),
        in_any_lane(before_loose) & _enemy_pieces(position),
        in_any_lane(before_royal | before_loose) & opposite(own) & control.twice,
        in_any_lane(before_royal) & own & ~position.by_type[PAWN],
    )


@inline
def find_tactics(tactics: Tactics, position: Position) -> None:
    control, own, by_type = find_control(position), armies(position), position.by_type
    enemy, empty, threatened = opposite(own), ~occupancy(position), _threatened(position, control)
    king, minors = enemy & by_type[KING], enemy & (by_type[KNIGHT] | by_type[BISHOP])
    loose = _enemy_pieces(position) & ~opposite(control.once)
    to_king, to_loose = slide(king, empty), slide(loose, empty)
    prey = _knights_prey(position, loose)
    checking = attacking_posts(to_king, leap(king))
    threatening = _threatening(control, to_loose, prey)
    checks = _next_moves(position, control) & checking & _safe_for_checks(control)
    events = (
        threatened,
        _victims(position) & control.once & ~opposite(control.pawns),
        checks,
        _next_moves(position, control) & threatening & _won(control),
        _blows(position, control, checks, threatening, prey),
        _pins(position, control, to_king, to_loose),
        by_lane(
            minors & control.pawns,
            minors & (control.knights | control.bishops),
            _free_passers(position, control),
            own & by_type[QUEEN],
        ),
    )
    areas = by_lane(
        opposite(control.king) & control.once,
        checking & ~enemy,  # in the queens' lane: how open the king stands
        _escapes(position, control, threatened),
        control.twice & ~opposite(control.twice),
    )
    for index in range(len(events)):
        store_counts(tactics, BOARDS * index, events[index], _EVENT)
    store_counts(tactics, BOARDS * len(events), areas, _SQUARE)
