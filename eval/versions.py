"""The version of every stored format. `docs/formats.md` describes them.

The list lies this low because the evaluation reads the first three.
"""

from enum import Enum


class FormatError(ValueError):
    """A file is not one that this release can use. The message says why."""


class Format(Enum):
    """A name, and the version that is written. All earlier versions are read."""

    NETWORK = "network", 1
    LINEAR_WEIGHTS = "linear weights", 1
    CHANCES = "winning chances", 1
    SHARD = "shard", 1
    CHECKPOINT = "checkpoint", 2
    LINEAGE = "lineage", 1
    MATCH = "match", 1

    def __init__(self, title: str, version: int) -> None:
        self.title, self.version = title, version

    def check(self, found: object, subject: object = "it") -> None:
        if str(found) not in map(str, range(1, self.version + 1)):
            latest = f"this release reads up to {self.version}"
            raise FormatError(f"{subject} has {self.title} format version {found}; {latest}")
