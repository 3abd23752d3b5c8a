"""The policy's loss on a run of samples, and its gradient: the cross-entropy of the played move."""

from bitboards.moves.making import set_up
from compiler.intrinsics import log
from compiler.jit import inline, kernel
from eval.layout import LANES
from eval.policy.evaluate import softmax
from eval.policy.features import describe_choice
from eval.policy.layout import TO_OUTPUT, TRAITS, WIDTH
from kingsnake.training.kernels.floats import clip, load, spread, store, total, where_less
from kingsnake.training.kernels.layout import Learner, Samples
from kingsnake.training.kernels.packing import unpack_choice

_OUTPUTS = WIDTH * TO_OUTPUT
_NEGLIGIBLE = 1e-3  # a slope that is not worth passing back


@inline
def _forward(learner: Learner, lane: int) -> None:
    choice, weights, board = learner.choice, learner.values.hidden_weights, spread(0)
    for index in range(choice.input_count):
        board = board + load(weights, WIDTH * choice.inputs[index] + lane)
    for index in range(choice.list.count):
        sums, outputs = board, spread(0)
        for trait in range(TRAITS):
            row = WIDTH * choice.traits[index][trait] + lane
            sums, outputs = sums + load(weights, row), outputs + load(weights, row + _OUTPUTS)
        sums = clip(sums, spread(0), spread(1))
        store(learner.activations, 2 * WIDTH * index + lane, sums)
        store(learner.activations, 2 * WIDTH * index + WIDTH + lane, outputs)
        choice.chances[index] = total(sums * sums * outputs) + (
            choice.chances[index] if lane else 0
        )


@inline
def _backward(learner: Learner, lane: int, played: int) -> None:
    choice, gradients, board = learner.choice, learner.gradients.hidden_weights, spread(0)
    for index in range(choice.list.count):
        slope = choice.chances[index] - (index == played)
        if abs(slope) < _NEGLIGIBLE:
            continue
        sums = load(learner.activations, 2 * WIDTH * index + lane)
        outputs, scaled = (
            load(learner.activations, 2 * WIDTH * index + WIDTH + lane),
            spread(slope) * sums,
        )
        change = where_less(sums, spread(1), (scaled + scaled) * outputs)
        board = board + change
        for trait in range(TRAITS):
            row = WIDTH * choice.traits[index][trait] + lane
            store(gradients, row, load(gradients, row) + change)
            store(gradients, row + _OUTPUTS, load(gradients, row + _OUTPUTS) + scaled * sums)
    for index in range(choice.input_count):
        row = WIDTH * choice.inputs[index] + lane
        store(gradients, row, load(gradients, row) + board)


@kernel
def policy_loss(learner: Learner, samples: Samples, start: int, end: int, learns: bool) -> float:
    """As `network_loss`. It also counts, in `hits`, the samples whose move is the likeliest."""
    choice, loss = learner.choice, 0.0
    for sample in range(start, end):
        unpack_choice(learner.outline, samples.choices[sample])
        set_up(learner.position, learner.outline)
        describe_choice(choice, learner.position)
        for lane in range(0, WIDTH, LANES):
            _forward(learner, lane)
        softmax(choice)
        played = likeliest = 0
        for index in range(choice.list.count):
            played = index if choice.list.moves[index] == samples.choices[sample].move else played
            likeliest = index if choice.chances[index] > choice.chances[likeliest] else likeliest
        loss -= log(choice.chances[played])
        learner.hits += played == likeliest
        for lane in range(0, WIDTH * learns, LANES):
            _backward(learner, lane, played)
    return loss
