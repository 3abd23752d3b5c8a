"""The chance of each move."""

from bitboards.layout import Position
from compiler.intrinsics import exp
from compiler.jit import inline, kernel
from eval.layout import HIDDEN_SCALE, LANES, OUTPUT_SCALE
from eval.nnue.vectors import load, no_activations, total, weigh_activations
from eval.policy.features import describe_choice
from eval.policy.layout import TO_OUTPUT, TRAITS, WIDTH, Choice, Policy

_LOGIT_SCALE = HIDDEN_SCALE * HIDDEN_SCALE * OUTPUT_SCALE
_FAINTEST = -20.0  # the logit, below the best one, from which all moves are equally unlikely


@inline
def softmax(choice: Choice) -> None:
    """Turn the logits in `chances` into chances."""
    chances, highest, whole = choice.chances, choice.chances[0], 0.0
    for index in range(choice.list.count):
        highest = max(highest, chances[index])
    for index in range(choice.list.count):
        chances[index] = exp(max(chances[index] - highest, _FAINTEST))
        whole += chances[index]
    for index in range(choice.list.count):
        chances[index] /= whole


@inline
def _add_logits(policy: Policy, choice: Choice, lane: int, scale: float) -> None:
    weights, board = policy.weights, load(policy.weights, WIDTH * choice.inputs[0] + lane)
    for index in range(1, choice.input_count):
        board = board + load(weights, WIDTH * choice.inputs[index] + lane)
    for index in range(choice.list.count):
        traits, hidden, logit = choice.traits[index], board, no_activations()
        for trait in range(TRAITS):
            hidden = hidden + load(weights, WIDTH * traits[trait] + lane)
        for trait in range(TRAITS):
            row = load(weights, WIDTH * (traits[trait] + TO_OUTPUT) + lane)
            logit = logit + weigh_activations(hidden, row)
        choice.chances[index] += total(logit) * scale


@kernel
def rate_moves(policy: Policy, choice: Choice, position: Position, temperature: float) -> int:
    """Return the number of legal moves. A temperature above one makes the chances more even."""
    describe_choice(choice, position)
    for index in range(choice.list.count):
        choice.chances[index] = 0
    for lane in range(0, WIDTH, LANES):
        _add_logits(policy, choice, lane, 1 / (_LOGIT_SCALE * temperature))
    softmax(choice)
    return choice.list.count
