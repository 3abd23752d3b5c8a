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
    """The first engine's results against one opponent, or against all."""

    opponent: str
    games: Counter[float] = field(default_factory=Counter)  # by the points scored
    pentanomial: list[int] = field(default_factory=lambda: [0] * 5)

    @property
    def score(self) -> float:
        return (self.games[1] + self.games[0.5] / 2) / max(self.games.total(), 1)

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

    def __init__(self, names: Sequence[str], sprt: Sprt | None = None) -> None:
        self._names, self._sprt = names, sprt
        self._tallies = [Tally(name) for name in names[1:]]
        self.total = Tally("all opponents")
        self._faults = [Counter[Fault]() for _ in names]
        self._first_legs: dict[tuple[int, int], float] = {}
        self.verdict: str | None = None

    def add(self, entry: Entry) -> None:
        pair, opponent, _ = entry.slot
        self._faults[0] += entry.faults[0]
        self._faults[opponent] += entry.faults[1]
        other_leg = self._first_legs.pop((pair, opponent), None)
        if other_leg is None:
            self._first_legs[pair, opponent] = entry.points
        for tally in self.total, self._tallies[opponent - 1]:
            tally.games[entry.points] += 1
            if other_leg is not None:
                tally.pentanomial[round(2 * (entry.points + other_leg))] += 1
        if self._sprt and other_leg is not None and not self.verdict:
            self.verdict = self._sprt.verdict(self.total.pentanomial)

    def status(self) -> str:
        if self._sprt:
            ratio = self._sprt.log_likelihood_ratio(self.total.pentanomial)
            return f"{self.total}  LLR {ratio:.2f}"
        return str(self.total)

    def lines(self) -> Iterator[str]:
        for tally in self._tallies if len(self._tallies) == 1 else [*self._tallies, self.total]:
            yield printable(f"{self._names[0]} vs {tally.opponent}: {tally}")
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
        results = {
            "engine": self._names[0],
            "total": self.total.as_json(),
            "opponents": [tally.as_json() for tally in self._tallies],
            "audit": {
                name: {fault.name.lower(): faults[fault] for fault in Fault}
                for name, faults in zip(self._names, self._faults, strict=True)
            },
        }
        if sprt := self._sprt:
            ratio = sprt.log_likelihood_ratio(self.total.pentanomial)
            test = {**vars(sprt), "llr": ratio, "bounds": sprt.bounds, "verdict": self.verdict}
            return {**results, "sprt": test}
        return results
