"""Plays the pairs of a tuning run, and keeps their results in a file from which it resumes."""

import json
import logging
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from bench.engines.players import Player
from bench.executor import Executor
from bench.match.clock import Pace
from bench.match.game import Conditions, Fixture, play_game
from bench.match.match_file import Slot
from bench.match.openings import Openings
from bench.match.runner import Match, try_out
from bench.progress import Progress
from bench.tuning.parameters import Parameter, texts_of
from bench.tuning.spsa import Spsa
from engine.errors import UserError
from eval.versions import Format

_log = logging.getLogger(__name__)
_POINTS_ON_A_PATH = 400


@dataclass(frozen=True, kw_only=True)
class TuningPlan:
    engine: Player
    parameters: Sequence[Parameter]
    pairs: int
    seed: int
    pace: Pace
    openings: Openings
    conditions: Conditions

    def match(self, *sides: dict[str, str]) -> Match:
        """The sides keep their names and their options' names, so their processes are reused."""
        players = [
            replace(self.engine, name=name, options=(*self.engine.options, *options.items()))
            for name, options in zip(("forward", "back"), sides, strict=True)
        ]
        return Match(
            players=players,
            paces=[self.pace] * 2,
            openings=self.openings,
            conditions=self.conditions,
            pairs=self.pairs,
        )


def _play_pair(fixtures: list[Fixture]) -> tuple[int, int, list[str]]:
    games = [play_game(fixture) for fixture in fixtures]
    lead = round(sum(2 * game.entry.points - 1 for game in games))
    return fixtures[0].slot.pair, lead, [line for game in games for line in game.fault_reports]


class Tuner:
    """The file has a line of JSON for the plan, and then one for each pair: its number and lead."""

    def __init__(self, plan: TuningPlan, path: Path) -> None:
        self._plan, self._path, self._played = plan, path, set[int]()
        parameters = plan.parameters
        head: dict[str, Any] = {
            "version": Format.TUNING.version,
            "match": plan.match({}, {}).identity,
            "pairs": plan.pairs,
            "seed": plan.seed,
            "parameters": [*map(asdict, parameters)],
        }
        lines = path.read_bytes().splitlines(keepends=True) if path.exists() else []
        # A kill can cut the last line short.
        lines = [line for line in lines if line.endswith(b"\n")]
        try:
            stored = json.loads(lines[0]) if lines else head
            Format.TUNING.check(stored["version"], path)
            parameters = [Parameter(**parameter) for parameter in stored["parameters"]]
            results = [(int(pair), int(lead)) for pair, lead in map(bytes.split, lines[1:])]
        except (KeyError, TypeError, ValueError) as error:
            raise UserError(f"{path} cannot be resumed: {error}") from error
        was, now = ([replace(p, start=0) for p in ps] for ps in (parameters, plan.parameters))
        if was != now or any(stored.get(k) != head[k] for k in ("match", "pairs", "seed")):
            raise UserError(f"{path} is of a run with other settings: choose another --out")
        # The stored starts hold, even if the table has moved since.
        self._spsa = Spsa(parameters, plan.pairs, plan.seed)
        self.path = [(0, self._spsa.values)]  # the pairs played, and the values by then
        for pair, lead in results:
            self._learn(pair, lead)
        with path.open("ab") as file:
            file.truncate(sum(map(len, lines)))
            file.write(b"" if lines else f"{json.dumps(head)}\n".encode())
        if results:
            _log.info(f"resuming: {path} holds {len(results)} pairs")

    @property
    def parameters(self) -> Sequence[Parameter]:
        return self._spsa.parameters

    @property
    def values(self) -> list[float]:
        return self._spsa.values

    @property
    def pairs_played(self) -> int:
        return len(self._played)

    def run(self, executor: Executor, progress: Progress) -> None:
        plan, parameters = self._plan, self.parameters
        ends = [p.low for p in parameters], [p.high for p in parameters]
        players = plan.match(*(texts_of(parameters, end) for end in ends)).players
        list(executor.run(try_out, [(player, plan.openings.needs_chess960) for player in players]))
        with progress("games", 2 * plan.pairs) as report, self._path.open("ab", 0) as file:
            for pair, lead, fault_reports in executor.run(_play_pair, self._jobs()):
                file.write(f"{pair} {lead}\n".encode())
                self._learn(pair, lead)
                for line in fault_reports:
                    _log.warning(line)
                report(2 * self.pairs_played, self._furthest_moved())

    def _jobs(self) -> Iterator[list[Fixture]]:
        """Each is drawn only when there is room for it, so it has the latest values."""
        for pair in range(1, self._plan.pairs + 1):
            if pair not in self._played:
                match = self._plan.match(*self._spsa.sides(pair))
                opening = match.openings.for_pair(pair)
                yield [match.fixture(Slot(pair, 1, leg), opening) for leg in (1, 2)]

    def _learn(self, pair: int, lead: int) -> None:
        self._played.add(pair)
        self._spsa.learn(pair, lead)
        if self.pairs_played % max(self._plan.pairs // _POINTS_ON_A_PATH, 1) == 0:
            self.path.append((self.pairs_played, self.values))

    def _furthest_moved(self) -> str:
        moved = zip(self.parameters, self.values, strict=True)
        parameter, value = max(moved, key=lambda pair: abs(pair[1] - pair[0].start) / pair[0].step)
        return f"{parameter.name} {parameter.start:g} to {value:.4g}"
