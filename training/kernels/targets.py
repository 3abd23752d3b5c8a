"""What a position's evaluation should have been: an expected result, from 0 for a loss to 1.

A score stands for the sigmoid of its ratio to the `spread`.

A position's own search sees only a few plies. The searches that followed it in the game saw more,
and the result saw everything, but each step away adds the luck of the moves in between. The
outlook blends them, with weights that shrink by the factor `hindsight` each ply ("TD-lambda").
"""

from bitboards.jit import inline
from training.kernels.layout import CERTAIN, WIN, Games, Learner, Sample, Samples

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
def find_outlooks(samples: Samples, games: Games, first: int, length: int, result: int) -> None:
    """Fill `samples.outlooks` for a game's turns, given the result for the side that moved last."""
    sequel = result / WIN
    for ply in range(length - 1, -1, -1):
        searched = sigmoid(games.turns[first + ply].score / samples.spread)
        outlook = searched + samples.hindsight * (sequel - searched)
        samples.outlooks[ply] = int(outlook * CERTAIN + 0.5)
        sequel = 1 - outlook


@inline
def target(learner: Learner, sample: Sample) -> float:
    outlook = sample.outlook / CERTAIN
    return outlook + learner.result_share * (sample.result / WIN - outlook)
