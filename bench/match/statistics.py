"""Elo, its interval and the sequential test, from pairs of games.

The two games of a pair share an opening, so they are not independent; pairs are. A pair scores
0, 1/2, 1, 3/2 or 2 points, and the five counts of those are the "pentanomial". Both the interval
and the test compare likelihoods under the distribution over the five that fits the counts best.
Unlike a normal approximation, that stays sound for a handful of pairs, or for all wins.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

type Pentanomial = Sequence[int]

_PAIR_SCORES = (0.0, 0.25, 0.5, 0.75, 1.0)
_MISFIT_AT_95_PERCENT = 1.959964**2 / 2


def elo_of(score: float) -> float:
    """The rating difference at which `score` is the expected share of the points."""
    if not 0 < score < 1:
        return math.copysign(math.inf, score - 0.5)
    return 400 * math.log10(score / (1 - score))


def score_of(elo: float) -> float:
    return 1 / (1 + 10 ** (-elo / 400))


def _boundary(holds: Callable[[float], bool], inside: float, outside: float) -> float:
    for _ in range(32):
        middle = (inside + outside) / 2
        inside, outside = (middle, outside) if holds(middle) else (inside, middle)
    return inside


def _misfit(counts: Pentanomial, mean: float) -> float:
    """The log-likelihood that is lost by insisting that pairs score `mean` on average.

    The best such distribution divides each frequency by `1 + tilt * (score - mean)`.
    """
    seen = [(n, score - mean) for n, score in zip(counts, _PAIR_SCORES, strict=True) if n]

    def is_rising(tilt: float) -> bool:
        return sum(n * gap / (1 + tilt * gap) for n, gap in seen) > 0

    tilt = _boundary(is_rising, (1 - 1e-12) / (mean - 1), (1 - 1e-12) / mean)
    return sum(n * math.log1p(tilt * gap) for n, gap in seen)


@dataclass(frozen=True)
class Estimate:
    """A rating difference and its 95% interval. Any of them can be infinite."""

    elo: float
    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.elo:+.0f} Elo (95%: {self.low:+.0f} to {self.high:+.0f})"

    def as_json(self) -> dict[str, float | None]:
        ratings = {"elo": self.elo, "elo_low": self.low, "elo_high": self.high}
        return {name: elo if math.isfinite(elo) else None for name, elo in ratings.items()}


def estimate(counts: Pentanomial) -> Estimate:
    if not sum(counts):
        return Estimate(0.0, -math.inf, math.inf)
    mean = sum(n * score for n, score in zip(counts, _PAIR_SCORES, strict=True)) / sum(counts)

    def limit(extreme: float) -> float:
        if mean == extreme:
            return extreme
        return _boundary(lambda x: _misfit(counts, x) < _MISFIT_AT_95_PERCENT, mean, extreme)

    return Estimate(elo_of(mean), elo_of(limit(0.0)), elo_of(limit(1.0)))


@dataclass(frozen=True)
class Sprt:
    """A sequential test of H0, a difference of `elo0`, against H1, a difference of `elo1`."""

    elo0: float
    elo1: float
    alpha: float = 0.05  # the chance of accepting H1 when H0 holds
    beta: float = 0.05  # and the reverse

    @property
    def bounds(self) -> tuple[float, float]:
        return math.log(self.beta / (1 - self.alpha)), math.log((1 - self.beta) / self.alpha)

    def log_likelihood_ratio(self, counts: Pentanomial) -> float:
        return _misfit(counts, score_of(self.elo0)) - _misfit(counts, score_of(self.elo1))

    def verdict(self, counts: Pentanomial) -> str | None:
        """The hypothesis to accept, once there is one."""
        ratio, (lower, upper) = self.log_likelihood_ratio(counts), self.bounds
        return "H0" if ratio <= lower else "H1" if ratio >= upper else None
