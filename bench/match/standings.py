"""Adds up a match's games, and presents the totals."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from bench.engines.connection import Fault
from bench.match.match_file import Entry
from bench.match.statistics import Sprt, estimate
from engine.errors import printable


@dataclass
class Tally:
    """An engine's results against one opponent, or against all."""

    opponent: str
    games: Counter[float] = field(default_factory=Counter)  # by the points scored
    pentanomial: list[int] = field(default_factory=lambda: [0] * 5)

    def add(self, points: float, other_leg: float | None) -> None:
        self.games[points] += 1
        if other_leg is not None:
            self.pentanomial[round(2 * (points + other_leg))] += 1

    @property
    def points(self) -> float:
        return self.games[1] + self.games[0.5] / 2

    @property
    def score(self) -> float:
        return self.points / max(self.games.total(), 1)

    def __str__(self) -> str:
        record = f"+{self.games[1]} ={self.games[0.5]} -{self.games[0]}"
        return f"{record}  {self.score:.1%}  {estimate(self.pentanomial)}"

    def as_json(self) -> dict[str, Any]:
        return {
            "opponent": self.opponent,
            "games": self.games.total(),
            "wins": self.games[1],
            "draws": self.games[0.5],
            "losses": self.games[0],
            "score": self.score,
            "pentanomial": self.pentanomial,
            **estimate(self.pentanomial).as_json(),
        }


class Standings:
    """A sequential test keeps the verdict that it first reached, whatever games end after it."""

    def __init__(
        self,
        names: Sequence[str],
        pairings: Sequence[tuple[int, int]],
        sprt: Sprt | None,
        is_round_robin: bool,
    ) -> None:
        self._names, self._sprt, self._pairings = names, sprt, pairings
        self._is_round_robin = is_round_robin
        self._table = [[Tally(name) for name in names] for _ in names]
        self._totals = [Tally("all opponents") for _ in names]
        self.total, self.played = self._totals[0], 0  # the first engine's results, and all games
        self._faults = [Counter[Fault]() for _ in names]
        self._first_legs: dict[tuple[int, int, int], float] = {}
        self.verdict: str | None = None

    def add(self, entry: Entry) -> None:
        pair, second, _, first = entry.slot
        self.played += 1
        self._faults[first] += entry.faults[0]
        self._faults[second] += entry.faults[1]
        other_leg = self._first_legs.pop((pair, first, second), None)
        if other_leg is None:
            self._first_legs[pair, first, second] = entry.points
        for tally in self._totals[first], self._table[first][second]:
            tally.add(entry.points, other_leg)
        for tally in self._totals[second], self._table[second][first]:
            tally.add(1 - entry.points, None if other_leg is None else 1 - other_leg)
        if self._sprt and other_leg is not None and not self.verdict:
            self.verdict = self._sprt.verdict(self.total.pentanomial)

    def status(self) -> str:
        if self._sprt:
            ratio = self._sprt.log_likelihood_ratio(self.total.pentanomial)
            return f"{self.total}  LLR {ratio:.2f}"
        return str(self.total)

    def _ranking(self) -> list[int]:
        return sorted(range(len(self._names)), key=lambda engine: -self._totals[engine].score)

    def cross_table(self) -> list[list[str]]:
        """Of a round robin: each row's points against each column, the best first."""
        if not self._is_round_robin:
            return []
        ranking = self._ranking()
        rows = [["", "Points", "Games", *(str(place + 1) for place in range(len(ranking)))]]
        for place, engine in enumerate(ranking, 1):
            total, against = self._totals[engine], self._table[engine]
            cells = ("-" if other == engine else f"{against[other].points:g}" for other in ranking)
            name = f"{place}. {self._names[engine]}"
            rows.append([name, f"{total.points:g}", str(total.games.total()), *cells])
        return rows

    def lines(self) -> Iterator[str]:
        tallies = [(self._names[a], self._table[a][b]) for a, b in self._pairings]
        if len(tallies) > 1:
            tallies += list(zip(self._names, self._totals, strict=True))[
                : None if self._is_round_robin else 1
            ]
        for name, tally in tallies:
            yield printable(f"{name} vs {tally.opponent}: {tally}")
            yield f"  {tally.games.total()} games; pairs scoring 0 to 2 points: {tally.pentanomial}"
        if sprt := self._sprt:
            ratio, (lower, upper) = sprt.log_likelihood_ratio(self.total.pentanomial), sprt.bounds
            outcome = f"{self.verdict} accepted" if self.verdict else "no verdict yet"
            test = f"SPRT of {sprt.elo0:g} Elo (H0) against {sprt.elo1:g} (H1)"
            yield f"{test}: LLR {ratio:.2f} ({lower:.2f}, {upper:.2f}), {outcome}"
        for name, faults in zip(self._names, self._faults, strict=True):
            counts = ", ".join(f"{fault} {faults[fault]}" for fault in Fault)
            yield printable(f"Audit of {name}: {counts}")

    def as_json(self) -> dict[str, Any]:
        results: dict[str, Any] = {
            "engine": self._names[0],
            "total": self.total.as_json(),
            "opponents": [tally.as_json() for tally in self._table[0][1:]],
            "audit": {
                name: {fault.name.lower(): faults[fault] for fault in Fault}
                for name, faults in zip(self._names, self._faults, strict=True)
            },
        }
        if self._is_round_robin:
            results["cross_table"] = [
                {
                    "engine": self._names[engine],
                    "points": self._totals[engine].points,
                    "total": self._totals[engine].as_json(),
                    "opponents": [
                        t.as_json() for n, t in enumerate(self._table[engine]) if n != engine
                    ],
                }
                for engine in self._ranking()
            ]
        if sprt := self._sprt:
            ratio = sprt.log_likelihood_ratio(self.total.pentanomial)
            test = {**vars(sprt), "llr": ratio, "bounds": sprt.bounds, "verdict": self.verdict}
            return {**results, "sprt": test}
        return results
