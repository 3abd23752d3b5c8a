"""The threats in a position, and those that a quiet move makes or meets: what history cannot know.

The squares are found once for all of a node's moves, so they ignore the lines that a move opens.
"""

from bitboards.attacks import pawn_attacks
from bitboards.basics import contains, opponent, origin_of, own_rank, target_of, type_of
from bitboards.control import armies, attacking_posts, below_queen, below_rook, find_control
from bitboards.layout import BISHOP, KING, KNIGHT, NO_TYPE, PAWN, QUEEN, ROOK, Move, Position
from bitboards.position import (
    checking_squares,
    moving_piece,
    occupancy,
    straight_sliders,
    threatened_squares,
)
from bitboards.vectors import OPPONENTS, Boards, by_lane, by_side, lane, leap, opposite, slide
from compiler.jit import inline, kernel
from search.alphabeta.layout import ByType, Node, Threats
from search.tuning import Tuning


@kernel
def find_threats(node: Node) -> None:
    """Set `threatened`, and all of `threats` but the posts."""
    position, threats, by_type = node.position, node.threats, node.position.by_type
    control, enemy = find_control(position), opposite(armies(position)) & ~by_type[KING]
    unguarded = ~opposite(control.once)
    outranked = control.pawns & (by_type[KNIGHT] | by_type[BISHOP])
    outranked |= below_rook(control) & by_type[ROOK] | below_queen(control) & by_type[QUEEN]
    winnable = enemy & (control.once & unguarded | outranked)
    threats.prey, threats.endangered = lane(winnable, 0), lane(winnable, OPPONENTS)
    threats.weak = lane(enemy & (unguarded | control.once & ~opposite(control.pawns)), 0)
    threats.weak |= lane(winnable & unguarded, OPPONENTS)

    # A piece that moves counts among the guards of its new square, so it needs another.
    hazards, underguarded = threats.hazards, control.once & ~opposite(control.twice)
    hazards[KING] = 0  # its moves to such squares are illegal
    hazards[PAWN] = lane(control.once & unguarded, OPPONENTS)
    hazards[KNIGHT] = hazards[BISHOP] = lane(underguarded | control.pawns, OPPONENTS)
    hazards[ROOK] = lane(underguarded | below_rook(control), OPPONENTS)
    hazards[QUEEN] = lane(underguarded | below_queen(control), OPPONENTS)
    node.threatened = lane(control.once, OPPONENTS)
    if position.checkers:  # which reach through the king
        node.threatened = threatened_squares(position)


@inline
def is_in_danger(node: Node) -> bool:
    """Whether the mover stands to lose more than a pawn."""
    return node.threats.endangered & ~node.position.by_type[PAWN] != 0


@inline
def has_prey(node: Node) -> bool:
    """Whether the opponent does."""
    return node.threats.prey & ~node.position.by_type[PAWN] != 0


@inline
def _set_posts(by_type: ByType, posts: Boards, first: int) -> None:
    """Take four lanes of `attacking_posts`, from `first` on."""
    by_type[ROOK], by_type[QUEEN] = lane(posts, first), lane(posts, first + 1)
    by_type[BISHOP], by_type[KNIGHT] = lane(posts, first + 2), lane(posts, first + 3)


@inline
def find_posts(threats: Threats, position: Position) -> None:
    """From where each type of piece would make new threats. A pawn also does near promotion."""
    attacks, pressure, them = threats.attacks, threats.pressure, opponent(position.side)
    pieces = position.by_colour[them] & ~position.by_type[PAWN]
    for_rooks = by_side(pieces & position.by_type[QUEEN], threats.weak)
    for_minors = by_side(pieces & straight_sliders(position), threats.weak)
    lines = slide(by_lane(for_rooks, for_rooks, for_minors, for_minors), ~occupancy(position))
    posts = attacking_posts(lines, leap(for_minors))
    _set_posts(attacks, posts, 0)
    _set_posts(pressure, posts, OPPONENTS)
    attacks[PAWN] = pawn_attacks(them, pieces & ~position.by_type[KING])
    pressure[PAWN] = pawn_attacks(them, threats.weak) | own_rank(them, 1) | own_rank(them, 2)
    attacks[QUEEN] = attacks[KING] = pressure[KING] = 0
    for piece_type in range(NO_TYPE):
        threats.checks[piece_type] = checking_squares(position, piece_type)
        attacks[piece_type] &= ~threats.hazards[piece_type]
        pressure[piece_type] &= ~threats.hazards[piece_type]


@inline
def threat_bonus(tuning: Tuning, threats: Threats, position: Position, move: Move) -> int:
    mover, origin, target = type_of(moving_piece(position, move)), origin_of(move), target_of(move)
    penalty = tuning.hazard_penalty + tuning.hazard_growth * mover
    return (
        tuning.check_bonus * contains(threats.checks[mover], target)
        + tuning.attack_bonus * contains(threats.attacks[mover], target)
        + tuning.pressure_bonus * contains(threats.pressure[mover], target)
        + tuning.escape_bonus * contains(threats.endangered, origin)
        - penalty * contains(threats.hazards[mover], target)
    )
