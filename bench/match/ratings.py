"""A rating list from any games: the Elo that makes them likeliest, with a draw as half a win.

Its intervals come from the likelihood's curvature, scaled by how widely the results really spread,
since draws make them spread less than wins and losses alone would.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from bench.match.statistics import Estimate
from engine.errors import UserError

# Games, by their two players and the first one's points.
type Results = Counter[tuple[str, str, float]]
type Graph = Mapping[str, set[str]]
type Floats = NDArray[np.float64]

LARGEST_GROUP = 5000

_ELO_PER_UNIT = 400 / math.log(10)
_Z_AT_95_PERCENT = 1.959964
_PRIOR_SPREAD = 0.5  # as of two decided games, so that a few draws do not claim certainty


@dataclass(frozen=True)
class Rating:
    name: str
    group: int  # from one: the anchor's, then by size. Different groups cannot be compared.
    games: int
    points: float
    estimate: Estimate
    note: str | None


def _reachable(start: str, graph: Graph, within: Collection[str]) -> set[str]:
    found, pending = {start}, [start]
    while pending:
        news = {name for name in graph[pending.pop()] if name in within} - found
        found |= news
        pending += news
    return found


def _components(names: Collection[str], forward: Graph, backward: Graph) -> Iterator[set[str]]:
    """The largest sets whose members can all reach each other."""
    remaining = set(names)
    for name in sorted(names):
        if name in remaining:
            component = _reachable(name, backward, _reachable(name, forward, remaining))
            remaining -= component
            yield component


def _fit(size: int, rows: list[tuple[int, int, float, float]]) -> tuple[Floats, Floats]:
    """Ratings about zero, and their covariance. A row is two players, points and a weight."""
    first, second, points, weights = map(np.array, zip(*rows, strict=True))
    ratings = np.zeros(size)
    for _ in range(100):  # Newton's method
        expected = (1 + np.tanh((ratings[first] - ratings[second]) / 2)) / 2
        surplus, bend = weights * (points - expected), weights * expected * (1 - expected)
        curvature = np.full((size, size), 1 / size)  # this much fixes the mean
        for one, other in (first, second), (second, first):
            np.add.at(curvature, (one, one), bend)
            np.add.at(curvature, (one, other), -bend)
        slope = np.bincount(first, surplus, size) - np.bincount(second, surplus, size)
        step = np.linalg.solve(curvature, slope)
        ratings += step / max(abs(step[first] - step[second]).max(), 1)
        if abs(step).max() < 1e-6:
            break
    freedom = max(1 - (size - 1) / weights.sum(), 0)
    spread = (surplus @ (points - expected) + _PRIOR_SPREAD) / (
        freedom * bend.sum() + _PRIOR_SPREAD
    )
    return ratings, min(spread, 1) * (np.linalg.inv(curvature) - 1 / size)


class RatingList:
    def __init__(self, results: Results) -> None:
        self._results = results
        self._scored_against: Graph = defaultdict(set)
        self._conceded_to: Graph = defaultdict(set)
        self._games, self._points = Counter[str](), defaultdict[str, float](float)
        for (first, second, points), count in results.items():
            for player, opponent, own in (first, second, points), (second, first, 1 - points):
                self._games[player] += count
                self._points[player] += own * count
                if own:
                    self._scored_against[player].add(opponent)
                    self._conceded_to[opponent].add(player)

    def ratings(self, anchor: str | None = None, anchor_elo: float = 0.0) -> list[Rating]:
        """Best first. A group without the anchor has a mean of zero, and intervals around that."""
        if anchor is not None and anchor not in self._games:
            raise UserError(f"the anchor {anchor!r} has played no game here")
        met = {name: self._scored_against[name] | self._conceded_to[name] for name in self._games}
        groups = sorted(_components(met, met, met), key=lambda g: (anchor not in g, -len(g)))
        places = {name: place for place, group in enumerate(groups) for name in group}
        games: list[Results] = [Counter() for _ in groups]
        for result, count in self._results.items():
            games[places[result[0]]][result] = count
        return [
            rating
            for place, group in enumerate(groups)
            for rating in self._rate(place + 1, sorted(group), games[place], anchor, anchor_elo)
        ]

    def _rate(
        self, group: int, names: list[str], games: Results, anchor: str | None, anchor_elo: float
    ) -> list[Rating]:
        """Between tiers, one side has won every game. An imagined draw keeps the gap finite."""
        if len(names) > LARGEST_GROUP:
            raise UserError(f"at most {LARGEST_GROUP} players can be rated together")
        index = {name: place for place, name in enumerate(names)}
        tiers = list(_components(names, self._scored_against, self._conceded_to))
        tier = {name: place for place, members in enumerate(tiers) for name in members}
        rows = [(index[a], index[b], points, float(n)) for (a, b, points), n in games.items()]
        across = sorted({(min(a, b), max(a, b)) for a, b, _ in games if tier[a] != tier[b]})
        links = Counter(name for pair in across for name in pair)
        rows += [(index[a], index[b], 0.5, 1 / max(links[a], links[b])) for a, b in across]
        units, covariance = _fit(len(names), rows)
        elos, variances = units * _ELO_PER_UNIT, covariance.diagonal()
        base = min(tiers[int(np.argmax([len(members) for members in tiers]))])
        if anchor in index:
            base, at = anchor, index[anchor]
            elos, variances = (
                elos - elos[at] + anchor_elo,
                variances + variances[at] - 2 * covariance[at],
            )
        has_ceiling = _reachable(base, self._scored_against, index)
        has_floor = _reachable(base, self._conceded_to, index)

        def rating(name: str) -> Rating:
            elo, played, points = float(elos[index[name]]), self._games[name], self._points[name]
            error = _Z_AT_95_PERCENT * _ELO_PER_UNIT * math.sqrt(max(variances[index[name]], 0))
            low = elo - error if name in has_floor and (points or name == anchor) else -math.inf
            high = (
                elo + error
                if name in has_ceiling and (points < played or name == anchor)
                else math.inf
            )
            note = {1.0: "won every game", 0.0: "lost every game"}.get(points / played)
            if not (note or math.isfinite(high - low)):
                note = "linked to the others by one-sided results only"
            return Rating(name, group, played, points, Estimate(elo, low, high), note)

        return sorted(map(rating, names), key=lambda rated: -rated.estimate.elo)
