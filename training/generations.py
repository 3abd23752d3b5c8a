"""One generation of learning: play, train, match against the best network, promote a winner.

Each stage keeps its work in the generation's folder and resumes from it. The record that is
written last marks the generation as finished, and says who is best after it.
"""

import json
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from bench.clock import Pace
from bench.endings import Adjudication
from bench.executor import Executor
from bench.game import Conditions
from bench.match import Match, MatchRun
from bench.openings import MadeUpOpenings
from bench.players import OWN_COMMAND, Player
from bench.statistics import estimate
from engine.cli import UserError, warn, write_atomically
from eval.network_file import NetworkFile, read_network
from training.models import NetworkModel
from training.selfplay import Run, Settings, play_games
from training.trainer import Recipe, Training

FORMAT_VERSION = 1
BEST_NETWORK = "best.nnue"

_RECORD, _CANDIDATE, _GAMES = "generation.json", "candidate.nnue", "games"
_ADJUDICATION = Adjudication(resign_score=700, draw_score=10)


@dataclass(frozen=True, kw_only=True)
class Plan:
    positions: int
    settings: Settings
    recipe: Recipe
    width: int
    window: int  # how many generations' games to train on
    match_games: int
    match_pace: Pace
    threads: int


class Lineage:
    """A folder of generations. Until one wins, the best is `founder`; None means the linear sum."""

    def __init__(self, folder: Path, founder: NetworkFile | None) -> None:
        self._folder = folder.absolute()
        self._folder.mkdir(parents=True, exist_ok=True)
        self.records: list[dict[str, Any]] = []
        while (path := self._home(len(self.records) + 1) / _RECORD).exists():
            self.records.append(_read_record(path))
        winners = [record["generation"] for record in self.records if record["promoted"]]
        self.best = read_network(self._home(winners[-1]) / _CANDIDATE) if winners else founder
        published = self._folder / BEST_NETWORK
        if not winners and published.exists() and read_network(published) != founder:
            raise UserError(f"{published} is not the --network given: name it there, or move it")
        self._publish_best()

    def advance(self, plan: Plan, executor: Executor) -> dict[str, Any]:
        """Run or resume the next generation, and return its record."""
        number = len(self.records) + 1
        home = self._home(number)
        settings = replace(plan.settings, seed=plan.settings.seed + number)
        if not (home / _CANDIDATE).exists():
            warn(f"generation {number}: playing")
            play_games(Run(settings, self.best), plan.positions, home / _GAMES, executor)
            warn(f"generation {number}: training")
            recent = range(max(number - plan.window, 0) + 1, number + 1)
            folders = [f for n in recent if (f := self._home(n) / _GAMES).exists()]
            Training(self._pupil(plan), folders, plan.recipe, home / _CANDIDATE, plan.threads).run()
        warn(f"generation {number}: match")
        candidate = read_network(home / _CANDIDATE)
        names = {"candidate": candidate.name, "opponent": Run(settings, self.best).network_name}
        run = self._match(plan, number, list(names.values()))
        run.play(executor)
        record = {
            "version": FORMAT_VERSION,
            "generation": number,
            "self_play": asdict(settings),
            **names,
            "match": run.standings.total.as_json(),
            "summary": str(run.standings.total),
            "promoted": estimate(run.standings.total.pentanomial).low > 0,
        }
        write_atomically(home / _RECORD, json.dumps(record, indent=2).encode())
        self.records.append(record)
        if record["promoted"]:
            self.best = candidate
            self._publish_best()
        return record

    def _home(self, number: int) -> Path:
        return self._folder / f"generation-{number:03}"

    def _publish_best(self) -> None:
        if self.best:
            write_atomically(self._folder / BEST_NETWORK, self.best.encode())

    def _pupil(self, plan: Plan) -> NetworkModel:
        if self.best and self.best.width == plan.width:
            return NetworkModel.from_file(self.best)
        return NetworkModel.random(plan.width, plan.recipe.seed)

    def _match(self, plan: Plan, number: int, networks: list[str]) -> MatchRun:
        def player(name: str, path: Path | None) -> Player:
            options = (
                (("EvalFile", str(path)), ("Use NNUE", "true"))
                if path
                else (("Use NNUE", "false"),)
            )
            return Player(name, (OWN_COMMAND,), options)

        best = self._folder / BEST_NETWORK if self.best else None
        match = Match(
            players=[player("candidate", self._home(number) / _CANDIDATE), player("best", best)],
            openings=MadeUpOpenings(number, chess960=False),
            conditions=Conditions(pace=plan.match_pace, adjudication=_ADJUDICATION),
            pairs=(plan.match_games + 1) // 2,
            subjects=networks,
        )
        return MatchRun(match, self._home(number) / "match.pgn")


def _read_record(path: Path) -> dict[str, Any]:
    try:
        record: dict[str, Any] = json.loads(path.read_bytes())
        version, _, _ = record["version"], record["generation"], record["promoted"]
    except (ValueError, KeyError, TypeError) as error:
        raise UserError(f"{path} is damaged; delete it to have its match counted again") from error
    if version != FORMAT_VERSION:
        raise UserError(f"{path} has format version {version}; this release reads {FORMAT_VERSION}")
    return record
