"""The static evaluation of a position, by the network or by the linear sum."""

from bitboards.basics import clamp, opponent
from bitboards.jit import inline, kernel
from bitboards.layout import Position
from bitboards.position import occupancy
from eval.accumulators import catch_up
from eval.inputs import output_bucket
from eval.layout import (
    CENTIPAWNS_PER_UNIT,
    HIDDEN_SCALE,
    LANES,
    MAX_EVALUATION,
    OUTPUT_SCALE,
    Evaluator,
    Score,
)
from eval.linear import evaluate_linear
from eval.vectors import load, no_activations, total, weigh_activations


@inline
def _evaluate_network(evaluator: Evaluator, position: Position, ply: int) -> Score:
    for side in range(2):
        catch_up(evaluator, position, ply, side)
    network, bucket = evaluator.network, output_bucket(occupancy(position))
    weights, width = network.output_weights[bucket], network.width
    ours = evaluator.steps[ply].accumulators[position.side].sums
    theirs = evaluator.steps[ply].accumulators[opponent(position.side)].sums
    output = no_activations()
    for lane in range(0, width, LANES):
        output = output + weigh_activations(load(ours, lane), load(weights, lane))
        output = output + weigh_activations(load(theirs, lane), load(weights, width + lane))
    scaled = total(output) + HIDDEN_SCALE * network.output_biases[bucket]
    return scaled * CENTIPAWNS_PER_UNIT // (HIDDEN_SCALE * HIDDEN_SCALE * OUTPUT_SCALE)


@kernel
def evaluate(evaluator: Evaluator, position: Position, ply: int) -> Score:
    """The score of `position`, which the evaluator has followed to `ply`, for the side to move."""
    if evaluator.uses_network:
        score = _evaluate_network(evaluator, position, ply)
    else:
        score = evaluate_linear(evaluator.weights, evaluator.features, position)
    return clamp(score, -MAX_EVALUATION, MAX_EVALUATION)
