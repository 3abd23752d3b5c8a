"""Feeds shards to the trainer through a buffer of fixed size.

An epoch deals all shards at random into rounds that fit the buffer, and each round's positions
are shuffled. So every batch draws on a random sample of the shards, however many there are.
"""

import random
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from bitboards.records import allocate, allocate_array, size_of
from engine.cli import UserError, warn
from eval.layout import CENTIPAWNS_PER_UNIT
from training.kernels.core import load_core
from training.kernels.layout import UNPLAYABLE, Dice, Sample, Samples
from training.shards import ShardError, read_shard

_VALIDATION_POSITIONS = 500_000


class Aim(NamedTuple):
    """How scores become targets, as `training.kernels.targets` explains."""

    spread: int = CENTIPAWNS_PER_UNIT
    hindsight: float = 0.0


_OWN_SCORE = Aim()


def make_buffer(capacity: int, aim: Aim = _OWN_SCORE) -> Samples:
    samples = allocate(Samples)
    samples.items, samples.capacity = allocate_array(Sample, capacity), capacity
    samples.spread, samples.hindsight = aim
    return samples


class Dataset:
    """The sound shards among `paths`. A damaged one is named once, and left out."""

    def __init__(self, paths: Sequence[Path], buffer_megabytes: int, aim: Aim = _OWN_SCORE) -> None:
        self._core = load_core()
        self._damaged: set[Path] = set()
        self.sizes: dict[Path, int] = {}
        for path in paths:
            try:
                self.sizes[path] = read_shard(path).label.kept
            except ShardError as error:
                self._skip(path, error)
        if not self.sizes:
            raise UserError("there are no games to learn from; `kingsnake selfplay` makes them")
        self.positions = sum(self.sizes.values())
        allowed = max((buffer_megabytes << 20) // size_of(Sample), *self.sizes.values())
        self._buffer = make_buffer(min(allowed, self.positions), aim)
        self.validation = make_buffer(_VALIDATION_POSITIONS, aim)
        everywhere = random.Random(0).sample(list(self.sizes), len(self.sizes))
        self._fill(self.validation, everywhere, held_out=True)

    def rounds(self, seed: str) -> list[list[Path]]:
        """One epoch's shards, in groups that each fit the buffer."""
        groups: list[list[Path]] = []
        room = 0
        for path in random.Random(seed).sample(list(self.sizes), len(self.sizes)):
            if self.sizes[path] > room:
                groups.append([])
                room = self._buffer.capacity
            groups[-1].append(path)
            room -= self.sizes[path]
        return groups

    def load(self, paths: Iterable[Path], seed: str) -> Samples:
        """The training positions of these shards, shuffled. They last until the next call."""
        self._fill(self._buffer, paths, held_out=False)
        dice = Dice()
        dice.state = random.Random(seed).getrandbits(63)
        self._core.shuffle(self._buffer, dice, Sample())
        return self._buffer

    def _fill(self, samples: Samples, paths: Iterable[Path], held_out: bool) -> None:
        samples.count = 0
        for path in paths:
            if samples.count == samples.capacity:
                return
            try:
                if (
                    self._core.add_samples(samples, read_shard(path).to_record(), held_out)
                    == UNPLAYABLE
                ):
                    raise ShardError("one of its games breaks the rules")
            except ShardError as error:
                self._skip(path, error)

    def _skip(self, path: Path, error: ShardError) -> None:
        if path not in self._damaged:
            self._damaged.add(path)
            warn(f"skipping {path}: {error}")
