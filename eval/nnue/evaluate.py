"""The network's output layer."""

from bitboards.basics import opponent
from bitboards.layout import Position
from bitboards.position import occupancy
from compiler.jit import inline
from eval.layout import CENTIPAWNS_PER_UNIT, HIDDEN_SCALE, LANES, OUTPUT_SCALE, Evaluator, Score
from eval.nnue.accumulators import catch_up
from eval.nnue.inputs import output_bucket
from eval.nnue.vectors import load, no_activations, total, weigh_activations


@inline
def evaluate_network(evaluator: Evaluator, position: Position, ply: int) -> Score:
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
