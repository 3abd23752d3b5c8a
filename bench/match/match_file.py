"""A match's PGN file, which is also its saved state. `docs/formats.md` gives the tags.

With one file, a game is either written and counted, or neither. Other games in it are left alone.
"""

import logging
import os
import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from bench.engines.connection import Fault
from engine.errors import UserError, printable
from eval.versions import Format

_log = logging.getLogger(__name__)
EVENT = "Kingsnake match"
_MATCH_TAG = "KingsnakeMatch"
_TAG = re.compile(r'^\[(\w+) "(.*)"\]\r?$', re.M)
_GAME_START = re.compile(rb'^(?=\[Event ")', re.M)
WHITE_POINTS = {"1-0": 1.0, "1/2-1/2": 0.5, "0-1": 0.0}


class Slot(NamedTuple):
    """A game's place in a match. Engines count from zero; `first` has White in the first leg."""

    pair: int
    opponent: int
    leg: int
    first: int = 0  # another only in a round robin

    def __str__(self) -> str:
        return ".".join(map(str, self if self.first else self[:3]))


def tag_value(text: str) -> str:
    return printable(text).replace("\\", "/").replace('"', "'")


@dataclass(frozen=True)
class Entry:
    """A finished game."""

    slot: Slot
    result: str
    white_faults: Counter[Fault]
    black_faults: Counter[Fault]

    @property
    def points(self) -> float:
        """The first engine's."""
        return WHITE_POINTS[self.result] if self.slot.leg == 1 else 1 - WHITE_POINTS[self.result]

    @property
    def faults(self) -> tuple[Counter[Fault], Counter[Fault]]:
        """The first engine's, and its opponent's."""
        white, black = self.white_faults, self.black_faults
        return (white, black) if self.slot.leg == 1 else (black, white)

    def tags(self, match_id: str) -> dict[str, str]:
        tags = {
            "Round": str(self.slot),
            "Result": self.result,
            _MATCH_TAG: f"{Format.MATCH.version} {match_id}",
        }
        for name, faults in ("WhiteFaults", self.white_faults), ("BlackFaults", self.black_faults):
            if faults:
                tags[name] = ", ".join(f"{fault}: {count}" for fault, count in faults.items())
        return tags


def _faults(text: str) -> Counter[Fault]:
    items = (item.split(": ") for item in text.split(", ") if item)
    return Counter({Fault(name): int(count) for name, count in items})


def _entry(tags: dict[str, str]) -> Entry:
    if tags["Result"] not in WHITE_POINTS:
        raise ValueError(f"its result is {tags['Result']!r}")
    faults = (_faults(tags.get(name, "")) for name in ("WhiteFaults", "BlackFaults"))
    return Entry(Slot(*map(int, tags["Round"].split("."))), tags["Result"], *faults)


class MatchFile:
    """The games of one match. Without a path they are only remembered."""

    def __init__(self, path: Path | None, match_id: str) -> None:
        self._path, self._match_id = path, match_id
        self.entries: dict[Slot, Entry] = {}
        self.other_games = 0
        self._stored_games: dict[int, str] = {}
        if path:
            try:
                self._recover(path)
            except OSError as error:
                raise UserError(f"cannot write games to {path}: {error.strerror}") from error

    def _recover(self, path: Path) -> None:
        with path.open("a+b") as file:
            file.seek(0)
            content = file.read() if path.is_file() else b""
            games, line = _GAME_START.split(content), 1
            for number, game in enumerate(games, 1):
                is_whole = self._read(game.decode("latin-1"), f"{path}:{line}")
                if not is_whole and number < len(games):
                    raise UserError(f"{path}:{line}: this game of the match has lost its end")
                if not is_whole:  # the machine went down while it was being written
                    scraps = path.with_name(f"{path.name}.cut")
                    _append(scraps, game + b"\n\n")
                    _log.warning(f"{path}:{line}: this game lost its end, and moves to {scraps}")
                    content = content[: -len(game)]
                    file.truncate(len(content))
                line += game.count(b"\n")
            if content and not content.replace(b"\r", b"").endswith(b"\n\n"):
                file.write(b"\n\n")

    def _read(self, game: str, place: str) -> bool:
        """Count a game if it is of this match. Return False if it is, but has been cut short."""
        if game.startswith(f'[Event "{EVENT}"') and not re.search(r"\n\s*\n", game):
            return False  # within its tags
        tags = dict(_TAG.findall(game))
        version, _, match_id = tags.get(_MATCH_TAG, "").partition(" ")
        if match_id != self._match_id:
            self.other_games += bool(tags)
            return True
        Format.MATCH.check(version, place)
        try:
            if not re.search(rf"\}}\s+{re.escape(tags['Result'])}(\s|$)", game):
                return False
            entry = _entry(tags)
        except (KeyError, ValueError, TypeError) as error:
            raise UserError(f"{place}: this game of the match has damaged tags: {error}") from error
        self.entries.setdefault(entry.slot, entry)
        self._stored_games[entry.slot.pair] = game
        return True

    def game_of_pair(self, number: int) -> str | None:
        """The PGN of a game with that pair's opening, if an earlier run has played one."""
        return self._stored_games.get(number)

    def add(self, entry: Entry, pgn: str) -> None:
        if self._path:
            try:
                _append(self._path, pgn.encode())
            except OSError as error:
                raise UserError(f"cannot write games to {self._path}: {error.strerror}") from error
        self.entries[entry.slot] = entry


def _append(path: Path, content: bytes) -> None:
    """All of `content`, or none of it."""
    with path.open("ab", buffering=0) as file:
        size = os.fstat(file.fileno()).st_size
        try:
            while content:
                content = content[file.write(content) :]
        finally:
            if content and path.is_file():
                file.truncate(size)
        if path.is_file():
            os.fsync(file.fileno())
