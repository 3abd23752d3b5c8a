"""Fits the win, draw and loss model of `eval.outcomes` to games, by maximum likelihood."""

from collections import Counter
from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from compiler.records import first
from eval.outcomes import KNOTS, OutcomeModel, knot_weights
from kingsnake.training.kernels.layout import DRAWN, WIN, Samples

# Positions by their pieces, their score and the result.
type Tally = Mapping[tuple[int, int, int], int]

_LARGEST_SCORE, _SCORE_STEP = 800, 5
_STEP_SIZES = (0.3, 0.1, 0.03, 0.01, 0.003)
_MOST_STEPS = 30


def tally(samples: Samples) -> Tally:
    return Counter(
        ((sample.pieces.occupied % (1 << 64)).bit_count(), score, sample.result)
        for sample in first(samples.items, samples.count)
        if abs(score := _SCORE_STEP * round(sample.score / _SCORE_STEP)) <= _LARGEST_SCORE
    )


def fit_outcomes(positions: Tally) -> OutcomeModel:
    """There are only eight parameters, so nudging each in turn is fast enough."""
    pieces, scores, results = np.array(list(positions)).T
    counts, weights = np.array(list(positions.values())), np.array([*map(knot_weights, pieces)])

    def surprise(parameters: NDArray[np.float64]) -> float:
        even_chance, spread = parameters @ weights.T
        win, loss = ((1 + np.tanh((s - even_chance) / spread / 2)) / 2 for s in (scores, -scores))
        chance = np.where(results == WIN, win, np.where(results == DRAWN, 1 - win - loss, loss))
        return float(-counts @ np.log(chance + 1e-4))  # the floor forgives rare accidents

    best = np.full((2, len(KNOTS)), 100.0)
    for step in _STEP_SIZES:
        for _ in range(_MOST_STEPS):
            before = best
            for index in np.ndindex(best.shape):
                lower, higher = best.copy(), best.copy()
                lower[index], higher[index] = best[index] / (1 + step), best[index] * (1 + step)
                best = min(best, lower, higher, key=surprise)
            if best is before:
                break
    return OutcomeModel(*best.round(1).tolist())
