"""What a position's evaluation should have been: an expected result, from 0 for a loss to 1.

A score stands for the sigmoid of its ratio to the `spread`.

A position's own search sees only a few plies. The searches that followed it in the game saw more,
and the result saw everything, but each step away adds the luck of the moves in between. The
outlook blends them, with weights that shrink by the factor `hindsight` each ply (TD(λ)).

A target should hold nothing that the network cannot see. In games whose scores fade toward the
fifty-move rule, a buffer that `forgets_clock` undoes that, and leaves out the last moves before it.
"""

from bitboards.basics import clamp
from bitboards.jit import inline
from bitboards.layout import FIFTY_MOVES
from eval.layout import MAX_EVALUATION, Score
from search.scores import is_decisive
from training.kernels.layout import CERTAIN, WIN, Learner, Sample, Samples

_HALVINGS = 6
_SATURATED = 16.0


@inline
def sigmoid(x: float) -> float:
    """Stored code has no C library, so e^x is a short series for e^(x/64), squared six times."""
    small = max(-_SATURATED, min(-x, _SATURATED)) / (1 << _HALVINGS)
    power = 1 + small * (1 + small * (1 / 2 + small * (1 / 6 + small / 24)))
    for _ in range(_HALVINGS):
        power *= power
    return 1 / (1 + power)


@inline
def unfaded(score: Score, clock: int, fade_plies: int) -> Score:
    """`clock` stands for the one at the end of the search's line, which is not stored."""
    if fade_plies <= FIFTY_MOVES or is_decisive(score):
        return score
    restored = int(score * fade_plies / (fade_plies - min(clock, FIFTY_MOVES)))
    return clamp(restored, -MAX_EVALUATION, MAX_EVALUATION)


@inline
def find_outlooks(samples: Samples, length: int, searched_plies: int, result: int) -> None:
    """Turn a game's scores in `samples.outlooks` into outlooks. `result` is the last mover's.

    After `searched_plies`, the scores are the tablebases', which need no hindsight.
    """
    sequel = result / WIN
    for ply in range(length - 1, -1, -1):
        own = sigmoid(samples.outlooks[ply] / samples.spread)
        outlook = own + samples.hindsight * (sequel - own) if ply < searched_plies else own
        samples.outlooks[ply] = int(outlook * CERTAIN + 0.5)
        sequel = 1 - outlook


@inline
def target(learner: Learner, sample: Sample) -> float:
    outlook = sample.outlook / CERTAIN
    return outlook + learner.result_share * (sample.result / WIN - outlook)
