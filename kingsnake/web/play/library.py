"""The user's data folder: their games, and the reviews that have been made."""

import contextlib
import hashlib
import json
import secrets
from datetime import datetime
from pathlib import Path

import chess
import chess.pgn

from engine import __version__
from engine.api import Line
from engine.errors import UserError
from engine.formats.games import export_game
from engine.formats.pgn import read_games, read_tags
from engine.formats.text import BadRecord, TextFile, UnreadableError
from eval.versions import Format
from kingsnake.outputs import write_atomically
from kingsnake.review.judging import Review
from kingsnake.web.play.game import PlayedGame


class Library:
    """A page knows a game by a name, which is only ever compared with those of the files there."""

    def __init__(self, folder: Path, settings: object) -> None:
        """A review that was made with other `settings` is made again."""
        self.games, self._reviews, self._settings = folder / "games", folder / "reviews", settings
        for part in self.games, self._reviews:
            part.mkdir(parents=True, exist_ok=True)

    def _paths(self) -> dict[str, Path]:
        """The latest first."""
        return {path.stem: path for path in sorted(self.games.glob("*.pgn"), reverse=True)}

    def tags(self) -> dict[str, dict[str, str] | BadRecord]:
        def first(path: Path) -> dict[str, str] | BadRecord:
            try:
                return next(read_tags(TextFile(path)), BadRecord(1, "it holds no game"))
            except UnreadableError as error:
                return BadRecord(1, str(error))

        return {name: first(path) for name, path in self._paths().items()}

    def load(self, name: str) -> chess.pgn.Game:
        if not (path := self._paths().get(name)):
            raise UserError("There is no such game among the saved ones.")
        if not (record := next(read_games(TextFile(path)), None)):
            raise UserError(f"{path} holds no game.")
        if isinstance(record.game, BadRecord):
            raise UserError(record.game.describe(path))
        return record.game

    def add(self, game: PlayedGame) -> str:
        name = f"{datetime.now():%Y-%m-%d-%H%M%S}-{secrets.token_hex(2)}"
        self.save(name, game)
        return name

    def save(self, name: str, game: PlayedGame) -> None:
        write_atomically(self.games / f"{name}.pgn", f"{export_game(game.pgn)}\n\n".encode())

    def _review_path(self, game: chess.pgn.Game) -> Path:
        moves = [move.uci() for move in game.mainline_moves()]
        key = repr((__version__, self._settings, game.board().fen(), moves))
        return self._reviews / f"{hashlib.sha256(key.encode()).hexdigest()[:24]}.json"

    def review_of(self, game: chess.pgn.Game) -> Review | None:
        """One that is missing or damaged can be made again."""
        with contextlib.suppress(OSError, ValueError, KeyError, TypeError):
            stored = json.loads(self._review_path(game).read_bytes())
            Format.REVIEW.check(stored["version"])
            lines = [
                Line(score=score, moves=tuple(map(chess.Move.from_uci, moves)))
                for score, *moves in stored["lines"]
            ]
            return Review.from_lines(game, lines)
        return None

    def keep_review(self, review: Review) -> None:
        lines = [[line.score, *map(chess.Move.uci, line.moves)] for line in review.lines]
        content = json.dumps({"version": Format.REVIEW.version, "lines": lines})
        write_atomically(self._review_path(review.game), content.encode())
