"""The changes that a lineage tries on its own: a larger network, longer training, fewer old games.

A generation tries one at most. It trains a network with the change and one without, and the two
play. A change that is refused comes up again when the lineage has twice as many positions.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate

from bench.match.statistics import Estimate
from kingsnake.training.lineage.files import Json
from kingsnake.training.lineage.plan import Plan
from kingsnake.training.trainer.growth import Shape

WIDTH, BUCKETS = GROWTH = "a wider network", "more king buckets"
LENGTH, FORGETTING = "longer training", "dropping old games"

# From how many positions on each size is worth a try. The largest make a file of 6.3 MB.
_WIDTHS = (60e6, 384), (150e6, 512), (900e6, 768), (2e9, 1024)
_KING_BUCKETS = ((400e6, 4),)
_FIRST_TRIAL_POSITIONS = 100e6
_RETRY_FACTOR = 2
_DROPPED_SHARE = 1 / 3


@dataclass(frozen=True)
class Method:
    """All in which the two networks of a trial can differ."""

    shape: Shape
    length: int = 1  # times the recipe's epochs
    dropped: tuple[str, ...] = ()  # the folders whose games are no longer learned from

    @classmethod
    def from_json(cls, stored: Json) -> Method:
        return cls(Shape(*stored["shape"]), stored["length"], tuple(stored["dropped"]))


def _next_size(sizes: Sequence[tuple[float, int]], present: int, positions: int) -> int | None:
    return next((size for least, size in sizes if least <= positions and size > present), None)


def _oldest(sizes: Mapping[str, int]) -> tuple[str, ...]:
    most, totals = _DROPPED_SHARE * sum(sizes.values()), accumulate(sizes.values())
    names = tuple(name for name, total in zip(sizes, totals, strict=True) if total <= most)
    return names if any(sizes[name] for name in names) else ()


def next_trial(
    plan: Plan, method: Method, sizes: Mapping[str, int], records: Sequence[Json]
) -> tuple[str, Method] | None:
    """`sizes` gives the positions in each folder of games, oldest first."""
    positions, changes = sum(sizes.values()), {}
    shape = method.shape
    if not plan.width and (width := _next_size(_WIDTHS, shape.width, positions)):
        changes[WIDTH] = replace(method, shape=shape._replace(width=width))
    if not plan.king_buckets and (more := _next_size(_KING_BUCKETS, shape.king_buckets, positions)):
        changes[BUCKETS] = replace(method, shape=shape._replace(king_buckets=more))
    if positions >= _FIRST_TRIAL_POSITIONS:
        in_use = {name: size for name, size in sizes.items() if name not in method.dropped}
        if not plan.window and (oldest := _oldest(in_use)):
            changes[FORGETTING] = replace(method, dropped=method.dropped + oldest)
        if not plan.has_fixed_epochs:
            changes[LENGTH] = replace(method, length=2 * method.length)
    tried = (r for r in records if "trial" in r and positions < _RETRY_FACTOR * r["positions"])
    for trial in (record["trial"] for record in tried):
        if trial["change"] not in GROWTH or not trial["adopted"]:
            changes.pop(trial["change"], None)
    return next(iter(changes.items()), None) if plan.is_adaptive else None


def pays(change: str, gain: Estimate) -> bool:
    """New neurons go on gaining for generations, so growth need only be ahead. The others cost."""
    return gain.elo > 0 if change in GROWTH else gain.low > 0
