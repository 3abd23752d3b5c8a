"""Where a lineage stands: its positions, its CPU time, and its Elo over the founder."""

import math
from collections import Counter
from dataclasses import dataclass

from bench.match.statistics import Estimate, estimate
from kingsnake.training.lineage.files import Json, read_progress
from kingsnake.training.lineage.lineage import Lineage

_FOUNDERS_RATING = Estimate(0.0, 0.0, 0.0)


@dataclass(frozen=True)
class Milestone:
    """A finished generation."""

    record: Json
    positions: int  # in all, by then
    rating: Estimate  # of the best network, by then


@dataclass(frozen=True)
class Status:
    milestones: list[Milestone]
    positions: int
    cpu_hours: dict[str, float]  # by stage. Earlier games and release 0.1.0's work are not counted.

    @property
    def rating(self) -> Estimate:
        return self.milestones[-1].rating if self.milestones else _FOUNDERS_RATING

    @property
    def curve(self) -> list[tuple[int, Estimate]]:
        return [(0, _FOUNDERS_RATING), *((m.positions, m.rating) for m in self.milestones)]


def _rating_after(record: Json, before: Estimate) -> Estimate:
    """Without a match against the founder, gains are added up, and so are their variances."""
    if not record["promoted"]:
        return before
    if record.get("over_founder"):
        return estimate(record["over_founder"]["pentanomial"])
    gain = estimate(record["match"]["pentanomial"])
    elo = before.elo + gain.elo
    if not math.isfinite(elo):
        return Estimate(elo, before.low + gain.low, math.inf)
    below = math.hypot(before.elo - before.low, gain.elo - gain.low)
    above = math.hypot(before.high - before.elo, gain.high - gain.elo)
    return Estimate(elo, elo - below, elo + above)


def status_of(lineage: Lineage) -> Status:
    sizes = {name: sum(shards.values()) for name, shards in lineage.games().items()}
    milestones, positions, rating = [], 0, _FOUNDERS_RATING
    seconds = Counter[str](read_progress(lineage.home(len(lineage.records) + 1))["cpu_seconds"])
    for record in lineage.records:
        played = sizes.get(lineage.home(record["generation"]).name, 0)
        positions = record.get("positions", positions + played)
        rating = _rating_after(record, rating)
        milestones.append(Milestone(record, positions, rating))
        seconds.update(record.get("cpu_seconds", {}))
    return Status(milestones, sum(sizes.values()), {n: s / 3600 for n, s in seconds.items()})
