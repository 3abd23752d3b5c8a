"""Which positions of a game are worth learning from.

The evaluation should know whatever the quiescence search would not find for it.
"""

from bitboards.layout import FIFTY_MOVES, Position
from bitboards.position import is_noisy
from compiler.jit import inline
from eval.exchange import see_reaches
from kingsnake.training.kernels.layout import StoredMove
from search.scores import is_decisive

_CLOCK_IN_SIGHT = FIFTY_MOVES - 20


@inline
def is_quiet(position: Position, turn: StoredMove) -> bool:
    """There is no check, capture, promotion or mate. Shards count only such positions."""
    return not (position.checkers or is_noisy(position, turn.move) or is_decisive(turn.score))


@inline
def is_beyond_quiescence(position: Position, turn: StoredMove) -> bool:
    """It is quiet, or has a combination: a sacrifice, or a mate that needs no sound capture.

    Without those, a network would only ever see the attacks that fail.
    """
    is_sound_capture = is_noisy(position, turn.move) and see_reaches(position, turn.move, 0)
    return not (position.checkers or is_sound_capture)


@inline
def ignores_clock(position: Position) -> bool:
    """Near the fifty-move rule a score depends on the clock, which the evaluation cannot see."""
    return position.halfmove_clock < _CLOCK_IN_SIGHT
