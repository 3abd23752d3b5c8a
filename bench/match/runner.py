"""Runs a match: the first engine plays each of the others, every opening from both sides."""

import hashlib
import json
import logging
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from itertools import product
from pathlib import Path

from bench.engines.connection import borrowed
from bench.engines.players import Player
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
    subjects: Sequence[str] = ()  # what is on trial, where commands and options do not tell

    @property
    def identity(self) -> str:
        """Equal for matches whose games may be counted together; the length plays no part.

        Saved matches are found by it, so the same settings must always give the same value.
        """
        paces = [pace.identity for pace in self.paces]
        settings = (
            [(player.command, sorted(player.options)) for player in self.players],
            self.openings.identity,
            paces if len(set(paces)) > 1 else paces[0],
            sorted(asdict(self.conditions.adjudication).items()),
            self.conditions.ponder,
            *self.subjects,
        )
        return hashlib.sha256(json.dumps(settings).encode()).hexdigest()[:16]

    def slots(self) -> Iterator[Slot]:
        for pair in range(1, self.pairs + 1):
            for opponent, leg in product(range(1, len(self.players)), (1, 2)):
                yield Slot(pair, opponent, leg)

    def fixture(self, slot: Slot, opening: Opening) -> Fixture:
        white, black = (0, slot.opponent) if slot.leg == 1 else (slot.opponent, 0)
        players = self.players[white], self.players[black]
        paces = self.paces[white], self.paces[black]
        return Fixture(self.identity, slot, *players, paces, opening, self.conditions)


def _try_out(job: tuple[Player, bool]) -> None:
    player, needs_chess960 = job
    with borrowed(player) as engine:
        if needs_chess960 and not engine.plays_chess960:
            raise UserError(f"the engine {player.name} does not play Chess960")


class MatchRun:
    """A match in progress. Its `standings` are sound at any moment, also after an interruption."""

    def __init__(self, match: Match, pgn: Path | None) -> None:
        self._match, self._file = match, MatchFile(pgn, match.identity)
        self.standings = Standings([player.name for player in match.players], match.sprt)
        for slot, entry in self._file.entries.items():
            if slot.pair <= match.pairs and 0 < slot.opponent < len(match.players):
                self.standings.add(entry)
        if played := self.standings.total.games.total():
            _log.info(f"resuming: {pgn} holds {played} games of this match")
        if others := self._file.other_games:
            _log.warning(f"{pgn} holds {others} other games: they stay, and do not count")

    def play(self, executor: Executor, progress: Progress) -> None:
        match, standings = self._match, self.standings
        trials = [(player, match.openings.needs_chess960) for player in match.players]
        list(executor.run(_try_out, trials))  # a mistake should be an error, not 200 forfeits
        with progress("games", 2 * match.pairs * (len(match.players) - 1)) as report:
            report(standings.total.games.total(), standings.status())
            for entry, pgn in executor.run(play_game, self._fixtures()):
                self._file.add(entry, pgn)
                standings.add(entry)
                report(standings.total.games.total(), standings.status())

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
