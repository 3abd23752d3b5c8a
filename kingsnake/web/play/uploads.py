"""The PGN that pages have sent. None of it stays on disk."""

import hashlib
import tempfile
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import chess.pgn

from engine.errors import UserError
from engine.formats.pgn import read_games, read_tags
from engine.formats.text import BadRecord, TextFile, UnreadableError
from kingsnake.web.play import limits

PREFIX = "file-"
TOO_LARGE = f"A file can have up to {limits.UPLOAD_BYTES // 10**6} MB, also when it is unpacked."


@dataclass(frozen=True)
class Upload:
    name: str  # by its content
    lines: list[str]
    tags: list[dict[str, str] | BadRecord]

    def game(self, number: int) -> chess.pgn.Game:
        if not 1 <= number <= len(self.tags):
            raise UserError(f"That file has no game {number}.")
        game = next(read_games(self.lines, number - 1)).game
        if isinstance(game, BadRecord):
            raise UserError(f"That game cannot be read. Line {game.line}: {game.cause}")
        return game


def _lines_of(content: bytes) -> list[str]:
    lines, size = [], 0
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "upload")).write_bytes(content)
        try:
            for line in TextFile(path):
                if (size := size + len(line) + 1) > limits.UPLOAD_BYTES + 1:
                    raise UserError(TOO_LARGE)
                lines.append(line)
        except UnreadableError as error:
            raise UserError(str(error).replace(str(path), "that file")) from error
    return lines


def read_upload(content: bytes) -> Upload:
    """It may be compressed or encoded as any file that `annotate` reads."""
    lines = _lines_of(content)
    tags = list(islice(read_tags(lines), limits.UPLOAD_GAMES + 1))
    if not tags:
        raise UserError("There is no game in that.")
    if len(tags) > limits.UPLOAD_GAMES:
        most = f"A file can have up to {limits.UPLOAD_GAMES:,} games here"
        raise UserError(f"{most}; kingsnake annotate takes any number.")
    upload = Upload(PREFIX + hashlib.sha256(content).hexdigest()[:12], lines, tags)
    if len(tags) == 1:
        upload.game(1)  # if it is no game, say so now
    return upload
