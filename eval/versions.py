"""The version of every stored format. `docs/formats.md` describes them.

The list lies this low because the evaluation reads the first four.
"""

import struct
import zlib
from enum import Enum

SEAL = struct.Struct("<8sII")  # begins a binary file: magic, version, CRC-32 of all that follows


class FormatError(ValueError):
    """A file is not one that this release can use. The message says why."""


class Format(Enum):
    """A name, and the latest version. All earlier versions are read."""

    NETWORK = "network", 3
    LINEAR_WEIGHTS = "linear weights", 1
    CHANCES = "winning chances", 1
    POLICY = "policy", 2
    SHARD = "shard", 1
    CHECKPOINT = "checkpoint", 4
    LINEAGE = "lineage", 1
    MATCH = "match", 1
    TUNING = "tuning", 1
    RESUMING = "resuming", 1
    PLAYED_GAME = "played game", 1
    REVIEW = "review", 1

    @property
    def version(self) -> int:
        return int(self.value[1])

    def check(self, found: object, subject: object = "it") -> None:
        if str(found) not in map(str, range(1, self.version + 1)):
            latest = f"this release reads up to {self.version}"
            raise FormatError(f"{subject} has {self.value[0]} format version {found}; {latest}")

    def sealed(self, magic: bytes, body: bytes, version: int | None = None) -> bytes:
        return SEAL.pack(magic, version or self.version, zlib.crc32(body)) + body

    def check_seal(self, magic: bytes, content: bytes, is_whole: bool = True) -> int:
        """Return the content's version."""
        if not content.startswith(magic) or len(content) < SEAL.size:
            raise FormatError(f"it is not a Kingsnake {self.value[0]}")
        _, version, checksum = SEAL.unpack_from(content)
        self.check(version)
        if is_whole and zlib.crc32(memoryview(content)[SEAL.size :]) != checksum:
            raise FormatError("it is damaged or truncated: the checksum does not match")
        return int(version)
