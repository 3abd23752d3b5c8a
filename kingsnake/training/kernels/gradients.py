"""The loss of each model on a run of samples, and its gradient.

A model's output is in units of `CENTIPAWNS_PER_UNIT`, and stands for an expected result as a score
does. The loss is the square of that expectation's distance from the target.
"""

from bitboards.layout import WHITE, Colour
from bitboards.moves.making import set_up
from compiler.jit import inline, kernel
from eval.layout import CENTIPAWNS_PER_UNIT, HEAD_INPUTS, LANES
from eval.linear.features import find_features
from eval.linear.terms import FEATURE_COUNT, FULL_PHASE
from eval.nnue.inputs import output_bucket
from eval.nnue.tactics import find_tactics
from kingsnake.training.kernels.floats import clip, load, spread, store, total, where_less
from kingsnake.training.kernels.head import head_backward, head_forward
from kingsnake.training.kernels.layout import BLOCK, Learner, Pass, Sample, Samples
from kingsnake.training.kernels.packing import unpack_board, unpack_pieces
from kingsnake.training.kernels.switches import find_switches
from kingsnake.training.kernels.targets import sigmoid, target


@inline
def _begin_pass(learner: Learner, samples: Samples, start: int, index: int) -> None:
    current, sample = learner.block[index], samples.items[start + index]
    before = samples.items[start + max(index - 1, 0)]
    find_switches(learner, index, sample, before)
    current.side, current.bucket = sample.side, output_bucket(sample.pieces.occupied)
    store(current.lanes, 0, spread(0))


@inline
def _activations_at(lane: int, index: int, colour: Colour) -> int:
    return 2 * BLOCK * lane + (BLOCK * colour + index) * LANES


@inline
def _outputs_at(learner: Learner, lane: int, current: Pass, colour: Colour) -> int:
    return (2 * current.bucket + (colour != current.side)) * learner.width + lane


@inline
def _forward(learner: Learner, lane: int, colour: Colour, count: int) -> None:
    values, first_row, sums = learner.values, learner.inputs * lane, spread(0)
    switches = learner.switches[colour]
    for index in range(count):
        current = learner.block[index]
        if switches.starts_afresh[index]:
            sums = load(values.hidden_biases, lane)
        for entry in range(switches.first[index], switches.first[index + 1]):
            row = load(values.hidden_weights, first_row + LANES * switches.rows[entry])
            sums = sums + spread(switches.signs[entry]) * row
        clipped = clip(sums, spread(0), spread(1))
        store(learner.activations, _activations_at(lane, index, colour), clipped)
        weights = load(values.output_weights, _outputs_at(learner, lane, current, colour))
        store(current.lanes, 0, load(current.lanes, 0) + clipped * clipped * weights)


@inline
def _backward(learner: Learner, lane: int, colour: Colour, count: int) -> None:
    """A switch acts on all samples up to the next fresh start, so their gradients add up."""
    gradients, first_row, later = learner.gradients, learner.inputs * lane, spread(0)
    by_weight, by_bias = gradients.hidden_weights, gradients.hidden_biases
    by_output, weights = gradients.output_weights, learner.values.output_weights
    switches = learner.switches[colour]
    for index in range(count - 1, -1, -1):
        current = learner.block[index]
        at = _outputs_at(learner, lane, current, colour)
        clipped = load(learner.activations, _activations_at(lane, index, colour))
        scaled = load(current.lanes, 0) * clipped
        store(by_output, at, load(by_output, at) + scaled * clipped)
        later = later + where_less(clipped, spread(1), (scaled + scaled) * load(weights, at))
        for entry in range(switches.first[index], switches.first[index + 1]):
            row = first_row + LANES * switches.rows[entry]
            store(by_weight, row, load(by_weight, row) + spread(switches.signs[entry]) * later)
        if switches.starts_afresh[index]:
            store(by_bias, lane, load(by_bias, lane) + later)
            later = spread(0)


@inline
def _slope(steepness: float, expected: float, error: float) -> float:
    """How fast the loss grows with the model's output."""
    return 2 * error * steepness * expected * (1 - expected)


@inline
def _turn_back(
    learner: Learner, current: Pass, sample: Sample, steepness: float, learns: bool
) -> float:
    """Finish a sample's way forward, and begin its way back. Return its loss."""
    values = learner.values
    output = values.output_biases[current.bucket] + total(load(current.lanes, 0))
    if learner.head_inputs == HEAD_INPUTS:
        unpack_board(learner.position, sample.pieces, sample.side)
        find_tactics(learner.tactics, learner.position)
    if learner.head_inputs:
        output += head_forward(learner, current)
    expected = sigmoid(steepness * output)
    error = expected - target(learner, sample)
    if learns:
        slope = _slope(steepness, expected, error)
        learner.gradients.output_biases[current.bucket] += slope
        if learner.head_inputs:
            head_backward(learner, current, slope)
        else:
            store(current.lanes, 0, spread(slope))
    return error * error


@inline
def _block_loss(learner: Learner, samples: Samples, start: int, count: int, learns: bool) -> float:
    """All samples pass through one slice of neurons before the next, so it stays in the cache."""
    loss, steepness = 0.0, CENTIPAWNS_PER_UNIT / samples.spread
    for index in range(count):
        _begin_pass(learner, samples, start, index)
    for lane in range(0, learner.width, LANES):
        for colour in range(2):
            _forward(learner, lane, colour, count)
    for index in range(count):
        sample = samples.items[start + index]
        loss += _turn_back(learner, learner.block[index], sample, steepness, learns)
    for lane in range(0, learner.width if learns else 0, LANES):
        for colour in range(2):
            _backward(learner, lane, colour, count)
    return loss


@kernel
def network_loss(learner: Learner, samples: Samples, start: int, end: int, learns: bool) -> float:
    """The summed loss of a run of samples. If it `learns`, their gradients are added up too."""
    loss = 0.0
    for first in range(start, end, BLOCK):
        loss += _block_loss(learner, samples, first, min(BLOCK, end - first), learns)
    return loss


@kernel
def linear_loss(learner: Learner, samples: Samples, start: int, end: int, learns: bool) -> float:
    """As `network_loss`, for the middlegame weights followed by the endgame weights."""
    features = learner.features
    weights, gradients = learner.values.hidden_weights, learner.gradients.hidden_weights
    loss, steepness = 0.0, CENTIPAWNS_PER_UNIT / samples.spread
    for index in range(start, end):
        sample = samples.items[index]
        unpack_pieces(learner.outline, sample.pieces, sample.side)
        set_up(learner.position, learner.outline)
        find_features(features, learner.position)
        sign = 1 if sample.side == WHITE else -1
        early, late = sign * features.phase / FULL_PHASE, sign * (1 - features.phase / FULL_PHASE)
        output = 0.0
        for entry in range(features.count):
            at = features.indices[entry]
            weight = early * weights[at] + late * weights[FEATURE_COUNT + at]
            output += features.amounts[entry] * weight
        expected = sigmoid(steepness * output)
        error = expected - target(learner, sample)
        loss += error * error
        for entry in range(features.count if learns else 0):
            change = _slope(steepness, expected, error) * features.amounts[entry]
            gradients[features.indices[entry]] += early * change
            gradients[FEATURE_COUNT + features.indices[entry]] += late * change
    return loss
