"""Simultaneous perturbation stochastic approximation (SPSA).

For each pair of games every parameter is moved a step, up or down at random, for one side, and the
opposite way for the other. All then move a little toward the winner. What a parameter did not cause
is noise to it, and cancels out over thousands of pairs.
"""

import math
import random
from collections.abc import Sequence

from bench.tuning.parameters import Parameter, texts_of

# How fast the rate and the step shrink, and the share of the run over which the rate holds up.
_RATE_DECAY, _STEP_DECAY, _STABILITY = 0.602, 0.101, 0.1


class Spsa:
    """Pairs count from one. Their results may come in any order, so many can be played at once."""

    def __init__(self, parameters: Sequence[Parameter], pairs: int, seed: int) -> None:
        self.parameters, self._pairs, self._seed = parameters, pairs, seed
        self.values = [float(parameter.start) for parameter in parameters]

    def sides(self, pair: int) -> tuple[dict[str, str], dict[str, str]]:
        """The options of the side that steps forward, and of the one that steps back.

        Whole numbers are rounded by chance, and alike for both, so that a fraction counts too.
        """
        chance, steps = random.Random(f"{self._seed} {pair} rounding"), self._steps(pair)
        forward, back = [], []
        for parameter, value, step in zip(self.parameters, self.values, steps, strict=True):
            ends, dither = (value + step, value - step), chance.random()
            plus, minus = (
                math.floor(end + dither) if parameter.is_integer else end for end in ends
            )
            forward.append(parameter.clipped(plus))
            back.append(parameter.clipped(minus))
        return texts_of(self.parameters, forward), texts_of(self.parameters, back)

    def learn(self, pair: int, lead: int) -> None:
        """`lead` is the forward side's wins less its losses."""
        stability = _STABILITY * self._pairs
        gain = ((stability + self._pairs) / (stability + pair)) ** _RATE_DECAY
        haste = gain / self._reach(pair) ** 2
        moves = zip(self.parameters, self.values, self._steps(pair), strict=True)
        self.values = [p.clipped(value + haste * p.rate * step * lead) for p, value, step in moves]

    def _reach(self, pair: int) -> float:
        return float((self._pairs / pair) ** _STEP_DECAY)

    def _steps(self, pair: int) -> list[float]:
        chance, reach = random.Random(f"{self._seed} {pair}"), self._reach(pair)
        return [chance.choice((-reach, reach)) * parameter.step for parameter in self.parameters]
