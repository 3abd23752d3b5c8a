"""The network's output layer, and its head: a second hidden layer that costs little.

Vector instructions add up the output layer in `GROUPS` partial sums, each over its own share of the
neurons. The head takes those sums as its inputs, and its result is added to theirs. So training
makes each group mean something, and the network can say that one thing matters only with another.
The head also reads the counts of `eval.nnue.tactics`, unless the network is older than those.
"""

from bitboards.basics import opponent
from bitboards.layout import BLACK, WHITE, Position
from bitboards.position import occupancy
from compiler.jit import inline
from eval.layout import (
    CENTIPAWNS_PER_UNIT,
    GROUP_SHIFT,
    GROUPS,
    HEAD_INPUTS,
    HEAD_SHIFT,
    HIDDEN_SCALE,
    LANES,
    OUTPUT_SCALE,
    TACTICS,
    Evaluator,
    Score,
)
from eval.nnue.accumulators import catch_up
from eval.nnue.inputs import output_bucket
from eval.nnue.tactics import find_tactics
from eval.nnue.vectors import (
    activations,
    dense_layer,
    load,
    load_widened,
    no_activations,
    shift_down,
    total,
    weigh_activations,
)


@inline
def evaluate_network(evaluator: Evaluator, position: Position, ply: int) -> Score:
    network, bucket = evaluator.network, output_bucket(occupancy(position))
    catch_up(evaluator, position, ply, WHITE)
    if network.head_inputs == HEAD_INPUTS:  # this only computes, while those two wait for memory
        find_tactics(evaluator.tactics, position)
    catch_up(evaluator, position, ply, BLACK)
    weights, width = network.output_weights[bucket], network.width
    ours = evaluator.steps[ply].accumulators[position.side].sums
    theirs = evaluator.steps[ply].accumulators[opponent(position.side)].sums
    output = no_activations()
    for lane in range(0, width, LANES):
        output = output + weigh_activations(load(ours, lane), load(weights, lane))
        output = output + weigh_activations(load(theirs, lane), load(weights, width + lane))

    if network.head_inputs:
        head = network.head
        sums = dense_layer(shift_down(output, GROUP_SHIFT), head.weights[0])
        if network.head_inputs == HEAD_INPUTS:
            for block in range(TACTICS // GROUPS):
                counts = load_widened(evaluator.tactics, block * GROUPS)
                sums = sums + dense_layer(counts, head.weights[1 + block])
        sums = shift_down(sums, HEAD_SHIFT) + load_widened(head.biases, bucket * GROUPS)
        output = output + activations(sums) * load_widened(head.outputs, bucket * GROUPS)

    scaled = total(output) + HIDDEN_SCALE * network.output_biases[bucket]
    return scaled * CENTIPAWNS_PER_UNIT // (HIDDEN_SCALE * HIDDEN_SCALE * OUTPUT_SCALE)
