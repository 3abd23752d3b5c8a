"""The loss of each model on a run of samples, and its gradient.

A model's output is in units of `CENTIPAWNS_PER_UNIT`, and stands for an expected result as a score
does. The loss is the square of that expectation's distance from the target.
"""

from bitboards.basics import placement
from bitboards.intrinsics import count_bits, squares
from bitboards.jit import inline, kernel
from bitboards.layout import WHITE
from bitboards.making import set_up
from eval.features import find_features
from eval.inputs import input_index, output_bucket, view_from
from eval.layout import CENTIPAWNS_PER_UNIT, LANES
from eval.terms import FEATURE_COUNT, FULL_PHASE
from training.kernels.floats import clip, load, spread, store, total, where_less
from training.kernels.layout import Learner, Sample, Samples
from training.kernels.packing import men_before, piece_on, unpack_men
from training.kernels.targets import sigmoid, target


@inline
def _find_rows(learner: Learner, sample: Sample) -> None:
    for half in range(2):
        side = sample.side ^ half
        view = view_from(learner.king_buckets, side, sample.kings[side])
        for square in squares(sample.men.occupied):
            index = input_index(side, view, placement(piece_on(sample.men, square), square))
            learner.rows[half][men_before(sample.men, square)] = learner.width * index


@inline
def _forward(learner: Learner, men: int, bucket: int) -> float:
    values, width, output = learner.values, learner.width, spread(0)
    for half in range(2):
        for lane in range(0, width, LANES):
            sums = load(values.hidden_biases, lane)
            for man in range(men):
                sums = sums + load(values.weights, learner.rows[half][man] + lane)
            sums = clip(sums, spread(0), spread(1))
            store(learner.sums, half * width + lane, sums)
            weights = load(values.output_weights, (2 * bucket + half) * width + lane)
            output = output + sums * sums * weights
    return total(output) + values.output_biases[bucket]


@inline
def _backward(learner: Learner, men: int, bucket: int, slope: float) -> None:
    gradients, width = learner.gradients, learner.width
    by_weight, by_bias, by_output = (
        gradients.weights,
        gradients.hidden_biases,
        gradients.output_weights,
    )
    gradients.output_biases[bucket] += slope
    for half in range(2):
        for lane in range(0, width, LANES):
            sums, at = load(learner.sums, half * width + lane), (2 * bucket + half) * width + lane
            store(by_output, at, load(by_output, at) + spread(slope) * sums * sums)
            change = spread(2 * slope) * sums * load(learner.values.output_weights, at)
            change = where_less(sums, spread(1), change)
            store(by_bias, lane, load(by_bias, lane) + change)
            for man in range(men):
                row = learner.rows[half][man] + lane
                store(by_weight, row, load(by_weight, row) + change)


@inline
def _slope(steepness: float, expected: float, error: float) -> float:
    """How fast the loss grows with the model's output."""
    return 2 * error * steepness * expected * (1 - expected)


@kernel
def network_loss(learner: Learner, samples: Samples, start: int, end: int, learns: bool) -> float:
    """The summed loss of a run of samples. If it `learns`, their gradients are added up too."""
    loss, steepness = 0.0, CENTIPAWNS_PER_UNIT / samples.spread
    for index in range(start, end):
        sample = samples.items[index]
        men, bucket = count_bits(sample.men.occupied), output_bucket(sample.men.occupied)
        _find_rows(learner, sample)
        expected = sigmoid(steepness * _forward(learner, men, bucket))
        error = expected - target(learner, sample)
        loss += error * error
        if learns:
            _backward(learner, men, bucket, _slope(steepness, expected, error))
    return loss


@kernel
def linear_loss(learner: Learner, samples: Samples, start: int, end: int, learns: bool) -> float:
    """As `network_loss`, for the middlegame weights followed by the endgame weights."""
    features, weights, gradients = (
        learner.features,
        learner.values.weights,
        learner.gradients.weights,
    )
    loss, steepness = 0.0, CENTIPAWNS_PER_UNIT / samples.spread
    for index in range(start, end):
        sample = samples.items[index]
        unpack_men(learner.outline, sample.men, sample.side)
        set_up(learner.position, learner.outline)
        find_features(features, learner.position)
        sign = 1 if sample.side == WHITE else -1
        early, late = sign * features.phase / FULL_PHASE, sign * (1 - features.phase / FULL_PHASE)
        output = 0.0
        for entry in range(features.count):
            at = features.indices[entry]
            output += features.amounts[entry] * (
                early * weights[at] + late * weights[FEATURE_COUNT + at]
            )
        expected = sigmoid(steepness * output)
        error = expected - target(learner, sample)
        loss += error * error
        for entry in range(features.count if learns else 0):
            change = _slope(steepness, expected, error) * features.amounts[entry]
            gradients[features.indices[entry]] += early * change
            gradients[FEATURE_COUNT + features.indices[entry]] += late * change
    return loss
