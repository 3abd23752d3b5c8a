"""Draws by rule: repetition, fifty moves and insufficient material.

Stalemate shows itself when the moves are generated.
"""

from bitboards.basics import has_several, is_on_one_colour
from bitboards.layout import BISHOP, FIFTY_MOVES, KNIGHT, PAWN, Key, KeyHistory, MoveList, Position
from bitboards.moves.generation import list_legal_moves
from bitboards.position import straight_sliders
from compiler.jit import inline, kernel


@kernel
def start_key_history(key_history: KeyHistory, key: Key) -> None:
    key_history.root = 0
    key_history.keys[0] = key


@kernel
def extend_key_history(key_history: KeyHistory, key: Key) -> None:
    """Make `key` the root. Whatever is over fifty moves old can never matter, and is dropped."""
    if key_history.root == FIFTY_MOVES:
        for index in range(FIFTY_MOVES):
            key_history.keys[index] = key_history.keys[index + 1]
    else:
        key_history.root += 1
    key_history.keys[key_history.root] = key


@inline
def is_repetition(key_history: KeyHistory, position: Position, ply: int) -> bool:
    """A third occurrence, or a second if the first lies beyond the root.

    Whoever can force one repetition inside the search can force another.
    """
    here = key_history.root + ply
    distance, limit = 4, min(position.reversible_plies, here)
    was_seen = False
    while distance <= limit:
        if key_history.keys[here - distance] == position.key:
            if was_seen or distance < ply:
                return True
            was_seen = True
        distance += 2
    return False


@inline
def lacks_mating_material(position: Position) -> bool:
    """No sequence of moves can mate: one knight at most, or bishops all on one colour."""
    if position.by_type[PAWN] | straight_sliders(position):
        return False
    knights, bishops = position.by_type[KNIGHT], position.by_type[BISHOP]
    if knights:
        return not has_several(knights | bishops)
    return is_on_one_colour(bishops)


@inline
def is_draw(key_history: KeyHistory, position: Position, ply: int, scratch: MoveList) -> bool:
    """Whether the position `ply` moves beyond the history's root is drawn by rule."""
    if position.halfmove_clock >= FIFTY_MOVES:
        return position.checkers == 0 or list_legal_moves(scratch, position) > 0  # mate wins
    return lacks_mating_material(position) or is_repetition(key_history, position, ply)
