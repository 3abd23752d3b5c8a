"""Runs a match: the first engine or all play each of the others, every opening from both sides."""

import hashlib
import json
import logging
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass
from itertools import combinations, product
from pathlib import Path

from bench.engines.players import Player
from bench.engines.pool import borrowed
from bench.engines.traffic import log_lines
from bench.executor import Executor
from bench.match.clock import Pace
from bench.match.game import Conditions, Fixture, play_game
from bench.match.match_file import MatchFile, Slot
from bench.match.openings import Opening, Openings
from bench.match.standings import Standings
from bench.match.statistics import Sprt
from bench.progress import Progress
from engine.errors import UserError

_log = logging.getLogger(__name__)


@dataclass(frozen=True, kw_only=True)
class Match:
    players: Sequence[Player]
    paces: Sequence[Pace]  # one for each player
    openings: Openings
    conditions: Conditions
    pairs: int  # against each opponent
    sprt: Sprt | None = None
    is_round_robin: bool = False
    subjects: Sequence[str] = ()  # what is on trial, where commands and options do not tell

    @property
    def identity(self) -> str:
        """Equal for matches whose games may be counted together; the length plays no part.

        Saved matches are found by it, so the same settings must always give the same value.
        """
        paces = [pace.identity for pace in self.paces]
        settings = (
            [player.identity for player in self.players],
            self.openings.identity,
            paces if len(set(paces)) > 1 else paces[0],
            sorted(asdict(self.conditions.adjudication).items()),
            self.conditions.ponder,
            *self.subjects,
            *["round robin"] * self.is_round_robin,
        )
        return hashlib.sha256(json.dumps(settings).encode()).hexdigest()[:16]

    @property
    def pairings(self) -> list[tuple[int, int]]:
        everyone = combinations(range(len(self.players)), 2)
        return [(first, second) for first, second in everyone if self.is_round_robin or not first]

    def slots(self) -> Iterator[Slot]:
        for pair in range(1, self.pairs + 1):
            for (first, opponent), leg in product(self.pairings, (1, 2)):
                yield Slot(pair, opponent, leg, first)

    def fixture(self, slot: Slot, opening: Opening) -> Fixture:
        white, black = (slot.first, slot.opponent)[:: 1 if slot.leg == 1 else -1]
        players = self.players[white], self.players[black]
        paces = self.paces[white], self.paces[black]
        return Fixture(self.identity, slot, *players, paces, opening, self.conditions)


def try_out(job: tuple[Player, bool]) -> list[str]:
    player, needs_chess960 = job
    with borrowed(player) as engine:
        if needs_chess960 and not engine.plays_chess960:
            raise UserError(f"the engine {player.name} does not play Chess960")
        return log_lines({player.name: engine.traffic})


class MatchRun:
    """A match in progress. Its `standings` are sound at any moment, also after an interruption."""

    def __init__(self, match: Match, pgn: Path | None) -> None:
        self._match, self._file = match, MatchFile(pgn, match.identity)
        names = [player.name for player in match.players]
        self.standings = Standings(names, match.pairings, match.sprt, match.is_round_robin)
        for slot, entry in self._file.entries.items():
            if slot.pair <= match.pairs and (slot.first, slot.opponent) in match.pairings:
                self.standings.add(entry)
        if played := self.standings.played:
            _log.info(f"resuming: {pgn} holds {played} games of this match")
        if others := self._file.other_games:
            _log.warning(f"{pgn} holds {others} other games: they stay, and do not count")

    def play(
        self,
        executor: Executor,
        progress: Progress,
        log: Callable[[list[str]], object] | None = None,
    ) -> None:
        """`log` gets the traffic of each game, if the conditions keep that."""
        match, standings, log = self._match, self.standings, log or (lambda lines: None)
        trials = [(player, match.openings.needs_chess960) for player in match.players]
        for lines in executor.run(try_out, trials):  # a mistake is an error, not 200 forfeits
            log(lines)
        with progress("games", 2 * match.pairs * len(match.pairings)) as report:
            report(standings.played, standings.status())
            for game in executor.run(play_game, self._fixtures()):
                self._file.add(game.entry, game.pgn)
                standings.add(game.entry)
                log([f"# game {game.entry.slot}: {game.entry.result}", *game.log])
                for line in game.fault_reports:
                    _log.warning(line)
                report(standings.played, standings.status())

    def _fixtures(self) -> Iterator[Fixture]:
        """After a verdict, only pairs that have begun are finished."""
        last_begun = max((slot[:2] for slot in self._file.entries), default=(0, 0))
        for slot in self._match.slots():
            if self.standings.verdict and slot[:2] > last_begun:
                return
            if slot not in self._file.entries:
                last_begun = max(last_begun, slot[:2])
                begun = self._file.game_of_pair(slot.pair)
                yield self._match.fixture(slot, self._match.openings.for_pair(slot.pair, begun))
