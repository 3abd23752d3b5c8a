"""A sample's way through the network's head and back. `eval.nnue.evaluate` explains the head."""

from compiler.jit import inline
from eval.layout import GROUP_SHIFT, GROUPS, HEAD_SHIFT, HIDDEN_SCALE, OUTPUT_SCALE
from kingsnake.training.kernels.floats import clip, load_few, spread_few, store, total, where_less
from kingsnake.training.kernels.layout import Learner, Pass

# What the shifts of the integer arithmetic make of a group's sum: nearly four times as much.
_GAIN = HIDDEN_SCALE * HIDDEN_SCALE * OUTPUT_SCALE / (1 << GROUP_SHIFT + HEAD_SHIFT)


@inline
def _input(current: Pass, group: int) -> float:
    return _GAIN * (current.lanes[2 * group] + current.lanes[2 * group + 1])


@inline
def _count(learner: Learner, index: int) -> float:
    return learner.tactics[index] / (1 << HEAD_SHIFT)


@inline
def head_forward(learner: Learner, current: Pass) -> float:
    """If the head reads tactics, the learner's must be this sample's until its way back."""
    values = learner.values
    sums = load_few(values.head_biases, GROUPS * current.bucket)
    for group in range(GROUPS):
        weights = load_few(values.head_weights, GROUPS * group)
        sums = sums + spread_few(_input(current, group)) * weights
    for index in range(learner.head_inputs - GROUPS):
        weights = load_few(values.head_weights, GROUPS * (GROUPS + index))
        sums = sums + spread_few(_count(learner, index)) * weights
    clipped = clip(sums, spread_few(0), spread_few(1))
    store(current.head, 0, clipped)
    return total(clipped * clipped * load_few(values.head_outputs, GROUPS * current.bucket))


@inline
def head_backward(learner: Learner, current: Pass, slope: float) -> None:
    """Add to the head's gradients, and replace each of the `lanes` with its slope."""
    values, gradients = learner.values, learner.gradients
    at, clipped = GROUPS * current.bucket, load_few(current.head, 0)
    scaled = spread_few(slope) * clipped
    store(gradients.head_outputs, at, load_few(gradients.head_outputs, at) + scaled * clipped)
    slopes = (scaled + scaled) * load_few(values.head_outputs, at)
    slopes = where_less(clipped, spread_few(1), slopes)
    store(gradients.head_biases, at, load_few(gradients.head_biases, at) + slopes)
    by_weight, weights = gradients.head_weights, values.head_weights
    for group in range(GROUPS):
        row, change = GROUPS * group, spread_few(_input(current, group)) * slopes
        store(by_weight, row, load_few(by_weight, row) + change)
        through_head = _GAIN * total(slopes * load_few(weights, row))
        current.lanes[2 * group] = current.lanes[2 * group + 1] = slope + through_head
    for index in range(learner.head_inputs - GROUPS):
        row, change = GROUPS * (GROUPS + index), spread_few(_count(learner, index)) * slopes
        store(by_weight, row, load_few(by_weight, row) + change)
