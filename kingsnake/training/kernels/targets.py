"""What a position's evaluation should have been: an expected result, from 0 for a loss to 1.

A score stands for the sigmoid of its ratio to the `spread`.

A position's own search sees only a few plies. The searches that followed it in the game saw more,
and the result saw everything, but each step away adds the luck of the moves in between. The
TD target blends them, with weights that shrink by the factor `hindsight` each ply (TD(λ)).

A large surprise is mostly a blunder, which says little about the positions before it, whereas a
slow drift shows that they were misjudged. So `doubt` shrinks a surprise by more, the larger it is.

A target should hold nothing that the network cannot see. In games whose scores fade toward the
fifty-move rule, a buffer that `forgets_clock` undoes that, and leaves out the last moves before it.
"""

from bitboards.basics import clamp
from bitboards.layout import FIFTY_MOVES
from compiler.intrinsics import exp
from compiler.jit import inline
from eval.layout import MAX_EVALUATION, Score
from kingsnake.training.kernels.layout import CERTAIN, WIN, Learner, Sample, Samples
from search.scores import is_decisive


@inline
def sigmoid(x: float) -> float:
    return 1 / (1 + exp(-x))


@inline
def unfaded(score: Score, clock: int, fade_plies: int) -> Score:
    """`clock` stands for the one at the end of the search's line, which is not stored."""
    if fade_plies <= FIFTY_MOVES or is_decisive(score):
        return score
    restored = int(score * fade_plies / (fade_plies - min(clock, FIFTY_MOVES)))
    return clamp(restored, -MAX_EVALUATION, MAX_EVALUATION)


@inline
def find_td_targets(samples: Samples, length: int, searched_plies: int, result: int) -> None:
    """Turn the game's scores in `samples.td_targets` into targets. `result` is the last mover's.

    After `searched_plies`, the scores are the tablebases', which need no hindsight.
    """
    sequel = result / WIN
    for ply in range(length - 1, -1, -1):
        own = sigmoid(samples.td_targets[ply] / samples.spread)
        surprise = sequel - own if ply < searched_plies else 0.0
        td_target = own + samples.hindsight * surprise / (1 + samples.doubt * abs(surprise))
        samples.td_targets[ply] = int(td_target * CERTAIN + 0.5)
        sequel = 1 - td_target


@inline
def target(learner: Learner, sample: Sample) -> float:
    td_target = sample.td_target / CERTAIN
    return td_target + learner.result_share * (sample.result / WIN - td_target)
