"""Strength levels for human opponents. They count nodes, so they are the same on any CPU."""

from bisect import bisect_right

from engine.options import RATINGS
from search.searcher import Handicap

FULL_STRENGTH = 20

_FEWEST_NODES, _NODE_GROWTH = 20, 1.45
_LARGEST_NOISE = 700


def handicap_at(level: float, seed: int = 0) -> Handicap | None:
    """Each level sees further than the one below, and its evaluations are less often far out."""
    if level >= FULL_STRENGTH:
        return None
    noise = _LARGEST_NOISE * (1 - level / FULL_STRENGTH) ** 1.5
    return Handicap(round(_FEWEST_NODES * _NODE_GROWTH**level), round(noise), seed)


def level_for(elo: int) -> float:
    """The level, with its fraction, that plays at a rating within the range of `RATINGS`."""
    levels, elos = list(RATINGS), list(RATINGS.values())
    above = min(bisect_right(elos, elo), len(elos) - 1)
    share = (elo - elos[above - 1]) / (elos[above] - elos[above - 1])
    return levels[above - 1] + share * (levels[above] - levels[above - 1])
