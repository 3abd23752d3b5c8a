"""The static evaluation of a position, by the network or by the linear sum."""

from bitboards.basics import clamp
from bitboards.layout import Position
from compiler.jit import kernel
from eval.layout import MAX_EVALUATION, Evaluator, Score
from eval.linear.evaluate import evaluate_linear
from eval.nnue.evaluate import evaluate_network


@kernel
def evaluate(evaluator: Evaluator, position: Position, ply: int) -> Score:
    """The score of `position`, which the evaluator has followed to `ply`, for the side to move."""
    if evaluator.uses_network:
        score = evaluate_network(evaluator, position, ply)
    else:
        score = evaluate_linear(evaluator.weights, evaluator.features, position)
    return clamp(score, -MAX_EVALUATION, MAX_EVALUATION)
