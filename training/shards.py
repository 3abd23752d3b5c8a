"""Shards: files of self-play games. `docs/formats.md` gives their layout."""

import json
import struct
import zlib
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from bitboards.records import allocate_array, raw_bytes, size_of
from engine.cli import UserError
from training.kernels.layout import Game, Games, Turn

FORMAT_VERSION = 1
SUFFIX = ".shard"

_MAGIC = b"KSNKGAME"
_PREFIX = struct.Struct("<8sII")  # magic, version, CRC-32 of all that follows
_LABEL_SIZE = struct.Struct("<I")


class ShardError(ValueError):
    """A file is not a whole and sound shard."""


@dataclass(frozen=True)
class Label:
    """What a shard holds, and what made it."""

    games: int
    turns: int
    kept: int  # the positions that passed the training filter when the games were played
    network: str
    settings: dict[str, Any]


@dataclass(frozen=True)
class Shard:
    label: Label
    body: bytes  # all `Game` records, then all `Turn` records

    def encode(self) -> bytes:
        label = json.dumps(asdict(self.label)).encode()
        content = _LABEL_SIZE.pack(len(label)) + label + self.body
        return _PREFIX.pack(_MAGIC, FORMAT_VERSION, zlib.crc32(content)) + content

    def to_record(self) -> Games:
        games, turns = (
            allocate_array(Game, self.label.games),
            allocate_array(Turn, self.label.turns),
        )
        split = self.label.games * size_of(Game)
        raw_bytes(games)[:], raw_bytes(turns)[:] = self.body[:split], self.body[split:]
        record = Games()
        record.games, record.count = games, self.label.games
        record.turns, record.turn_count = turns, self.label.turns
        return record


def decode_shard(content: bytes) -> Shard:
    start = _PREFIX.size + _LABEL_SIZE.size
    if not content.startswith(_MAGIC) or len(content) < start:
        raise ShardError("it is not a Kingsnake shard")
    _, version, checksum = _PREFIX.unpack_from(content)
    if version != FORMAT_VERSION:
        raise ShardError(f"it has format version {version}; this release reads {FORMAT_VERSION}")
    if zlib.crc32(memoryview(content)[_PREFIX.size :]) != checksum:
        raise ShardError("it is damaged or truncated: the checksum does not match")
    end = start + _LABEL_SIZE.unpack_from(content, _PREFIX.size)[0]
    try:
        label = Label(**json.loads(content[start:end]))
    except (ValueError, TypeError, RecursionError) as error:
        raise ShardError(f"its label is unreadable: {error}") from error
    are_counts = all(type(count) is int for count in (label.games, label.turns, label.kept))
    if not (
        are_counts
        and label.games > 0
        and 0 < label.kept <= label.turns
        and len(content) - end == label.games * size_of(Game) + label.turns * size_of(Turn)
    ):
        raise ShardError("its label does not describe its content")
    return Shard(label, content[end:])


def read_shard(path: Path) -> Shard:
    try:
        return decode_shard(path.read_bytes())
    except OSError as error:
        raise ShardError(f"it cannot be read: {error.strerror}") from error


def find_shards(places: Iterable[Path]) -> list[Path]:
    """The shards in these folders, at any depth, each once."""
    found: set[Path] = set()
    for place in places:
        if not place.exists():
            raise UserError(f"cannot read games from {place}: there is no such folder")
        found |= {
            path.resolve() for path in (place.rglob(f"*{SUFFIX}") if place.is_dir() else [place])
        }
    return sorted(found)
