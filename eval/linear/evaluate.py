"""The linear evaluation: features times weights, tapered from middlegame to endgame."""

from bitboards.layout import WHITE, Position
from compiler.jit import kernel
from eval.layout import Features, LinearWeights, Score
from eval.linear.features import find_features
from eval.linear.terms import FULL_PHASE


@kernel
def evaluate_linear(weights: LinearWeights, features: Features, position: Position) -> Score:
    find_features(features, position)
    middlegame = endgame = 0
    for entry in range(features.count):
        index, amount = features.indices[entry], features.amounts[entry]
        middlegame += amount * weights.middlegame[index]
        endgame += amount * weights.endgame[index]
    blend = middlegame * features.phase + endgame * (FULL_PHASE - features.phase)
    return (blend if position.side == WHITE else -blend) // FULL_PHASE
