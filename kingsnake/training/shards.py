"""Shards: files of self-play games. `docs/formats.md` gives their layout."""

import hashlib
import json
import os
import struct
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, cast

from compiler.records import allocate_array, raw_bytes, size_of
from eval.versions import SEAL, Format, FormatError
from kingsnake.training.kernels.layout import Games, StoredGame, StoredMove

SUFFIX = ".shard"

_MAGIC = b"KSNKGAME"
_LABEL_SIZE = struct.Struct("<I")
_HEAD_SIZE = 1024  # more than any label of ours
_UNSTATED_FADE_PLIES = 240


@dataclass(frozen=True)
class Label:
    """What a shard holds, and what made it."""

    games: int
    turns: int
    kept: int  # the positions that passed the training filter when the games were played
    network: str
    settings: dict[str, Any]

    @property
    def table_pieces(self) -> int:
        return cast(int, self.settings.get("table_pieces", 0))

    @property
    def fade_plies(self) -> int:
        return cast(int, self.settings.get("fade_plies", _UNSTATED_FADE_PLIES))


@dataclass(frozen=True)
class Shard:
    label: Label
    body: bytes  # all `StoredGame` records, then all `StoredMove` records

    def encode(self) -> bytes:
        label = json.dumps(asdict(self.label)).encode()
        return Format.SHARD.sealed(_MAGIC, _LABEL_SIZE.pack(len(label)) + label + self.body)

    def digest(self, games: int, turns: int) -> bytes:
        """Identifies the shard's first games, given how many turns they have."""
        split = self.label.games * size_of(StoredGame)
        first_turns = self.body[split : split + turns * size_of(StoredMove)]
        return hashlib.sha256(self.body[: games * size_of(StoredGame)] + first_turns).digest()

    def to_record(self) -> Games:
        games = allocate_array(StoredGame, self.label.games)
        turns = allocate_array(StoredMove, self.label.turns)
        split = self.label.games * size_of(StoredGame)
        raw_bytes(games)[:], raw_bytes(turns)[:] = self.body[:split], self.body[split:]
        record = Games()
        record.games, record.count = games, self.label.games
        record.turns, record.turn_count = turns, self.label.turns
        record.table_pieces, record.fade_plies = self.label.table_pieces, self.label.fade_plies
        return record


def _decode_label(head: bytes, file_size: int) -> tuple[Label, int]:
    """The label at the `head` of a file, and where the games start."""
    start = SEAL.size + _LABEL_SIZE.size
    end = start + int.from_bytes(head[SEAL.size : start], "little")
    try:
        label = Label(**json.loads(head[start:end]))
        counts = label.games, label.turns, label.kept, label.table_pieces, label.fade_plies
    except (ValueError, TypeError, AttributeError, RecursionError) as error:
        raise FormatError(f"its label is unreadable: {error}") from error
    if not (
        all(type(count) is int and 0 <= count < 1 << 31 for count in counts)
        and label.games > 0
        and 0 < label.kept <= label.turns
        and file_size - end == label.games * size_of(StoredGame) + label.turns * size_of(StoredMove)
    ):
        raise FormatError("its label does not describe its content")
    return label, end


def decode_shard(content: bytes) -> Shard:
    Format.SHARD.check_seal(_MAGIC, content)
    label, end = _decode_label(content, len(content))
    return Shard(label, content[end:])


def read_shard(path: Path) -> Shard:
    try:
        return decode_shard(path.read_bytes())
    except OSError as error:
        raise FormatError(f"it cannot be read: {error.strerror}") from error


def peek_at_shard(path: Path) -> tuple[Label, bytes]:
    """A shard's label and first game, which are quick to read. The checksum is not tested."""
    try:
        with path.open("rb") as file:
            head = file.read(_HEAD_SIZE)
            Format.SHARD.check_seal(_MAGIC, head, is_whole=False)
            label, end = _decode_label(head, file.seek(0, os.SEEK_END))
            file.seek(end)
            game = file.read(size_of(StoredGame))
            file.seek(end + label.games * size_of(StoredGame))
            length = max(int.from_bytes(game[-2:], "little", signed=True), 0)
            return label, game + file.read(length * size_of(StoredMove))
    except OSError, FormatError:
        shard = read_shard(path)  # which names the cause
        return shard.label, shard.body[: size_of(StoredGame)]
