"""The loss of each model on a run of samples, and its gradient.

A model's output is in units of `CENTIPAWNS_PER_UNIT`, and stands for an expected result as a score
does. The loss is the square of that expectation's distance from the target.
"""

from bitboards.basics import opponent, placement, squares
from bitboards.layout import WHITE
from bitboards.moves.making import set_up
from compiler.jit import inline, kernel
from eval.layout import CENTIPAWNS_PER_UNIT, LANES
from eval.linear.features import find_features
from eval.linear.terms import FEATURE_COUNT, FULL_PHASE
from eval.nnue.inputs import input_index, output_bucket, view_from
from kingsnake.training.kernels.floats import clip, load, spread, store, total, where_less
from kingsnake.training.kernels.layout import BLOCK, Learner, Pass, Sample, Samples
from kingsnake.training.kernels.packing import nth_piece, unpack_pieces
from kingsnake.training.kernels.targets import sigmoid, target


@inline
def _begin_pass(learner: Learner, current: Pass, sample: Sample) -> None:
    side, other = sample.side, opponent(sample.side)
    ours = view_from(learner.king_buckets, side, sample.kings[side])
    theirs = view_from(learner.king_buckets, other, sample.kings[other])
    pieces = 0
    for square in squares(sample.pieces.occupied):
        placed = placement(nth_piece(sample.pieces, pieces), square)
        current.rows[0][pieces] = input_index(side, ours, placed)
        current.rows[1][pieces] = input_index(other, theirs, placed)
        pieces += 1
    current.pieces, current.bucket = pieces, output_bucket(sample.pieces.occupied)
    current.output = learner.values.output_biases[current.bucket]


@inline
def _activations_at(lane: int, index: int, half: int) -> int:
    return 2 * BLOCK * lane + (2 * index + half) * LANES


@inline
def _forward(learner: Learner, lane: int, index: int) -> None:
    values, current, output = learner.values, learner.block[index], spread(0)
    weights, first_row = values.weights, learner.inputs * lane
    for half in range(2):
        sums = load(values.hidden_biases, lane)
        for piece in range(current.pieces):
            sums = sums + load(weights, first_row + LANES * current.rows[half][piece])
        sums = clip(sums, spread(0), spread(1))
        store(learner.activations, _activations_at(lane, index, half), sums)
        at = (2 * current.bucket + half) * learner.width + lane
        output = output + sums * sums * load(values.output_weights, at)
    current.output += total(output)


@inline
def _backward(learner: Learner, lane: int, index: int) -> None:
    gradients, current, first_row = learner.gradients, learner.block[index], learner.inputs * lane
    by_weight, by_bias = gradients.weights, gradients.hidden_biases
    by_output, pieces = gradients.output_weights, current.pieces
    for half in range(2):
        sums = load(learner.activations, _activations_at(lane, index, half))
        at = (2 * current.bucket + half) * learner.width + lane
        scaled = spread(current.slope) * sums
        store(by_output, at, load(by_output, at) + scaled * sums)
        change = (scaled + scaled) * load(learner.values.output_weights, at)
        change = where_less(sums, spread(1), change)
        store(by_bias, lane, load(by_bias, lane) + change)
        for piece in range(pieces):
            row = first_row + LANES * current.rows[half][piece]
            store(by_weight, row, load(by_weight, row) + change)


@inline
def _slope(steepness: float, expected: float, error: float) -> float:
    """How fast the loss grows with the model's output."""
    return 2 * error * steepness * expected * (1 - expected)


@inline
def _block_loss(learner: Learner, samples: Samples, start: int, count: int, learns: bool) -> float:
    """All samples pass through one slice of neurons before the next, so it stays in the cache."""
    loss, steepness = 0.0, CENTIPAWNS_PER_UNIT / samples.spread
    for index in range(count):
        _begin_pass(learner, learner.block[index], samples.items[start + index])
    for lane in range(0, learner.width, LANES):
        for index in range(count):
            _forward(learner, lane, index)
    for index in range(count):
        current = learner.block[index]
        expected = sigmoid(steepness * current.output)
        error = expected - target(learner, samples.items[start + index])
        loss, current.slope = loss + error * error, _slope(steepness, expected, error)
        if learns:
            learner.gradients.output_biases[current.bucket] += current.slope
    for lane in range(0, learner.width if learns else 0, LANES):
        for index in range(count):
            _backward(learner, lane, index)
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
    features, weights, gradients = (
        learner.features,
        learner.values.weights,
        learner.gradients.weights,
    )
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
