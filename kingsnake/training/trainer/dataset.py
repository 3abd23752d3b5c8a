"""Feeds shards to the trainer through a buffer of fixed size.

An epoch deals all shards at random into rounds that fit the buffer, and each round's positions
are shuffled. So every batch draws on a random sample of the shards, however many there are.
"""

import random
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import islice
from pathlib import Path

from compiler.records import allocate, allocate_array, size_of, view_as
from engine.errors import UserError
from eval.versions import FormatError
from kingsnake.training.catalogue import read_counts, warn_of_damage
from kingsnake.training.kernels.core import load_training_core
from kingsnake.training.kernels.layout import (
    UNPLAYABLE,
    ChoiceSample,
    RandomNumbers,
    Sample,
    Samples,
)
from kingsnake.training.shards import read_shard
from kingsnake.training.trainer.recipe import Recipe

_VALIDATION_POSITIONS = 500_000
_SHARDS_AT_ONCE = 8  # for each thread


def make_buffer(capacity: int, recipe: Recipe, is_for_policy: bool = False) -> Samples:
    samples = allocate(Samples)
    samples.items = items = allocate_array(Sample, capacity)
    samples.choices = view_as(ChoiceSample, items)
    samples.capacity, samples.is_for_policy = capacity, is_for_policy
    samples.spread, samples.hindsight = recipe.spread, recipe.hindsight
    samples.doubt, samples.forgets_clock = recipe.doubt, recipe.forgets_clock
    samples.keeps_combinations = recipe.keeps_combinations
    return samples


class Dataset:
    """The games in `paths`, each once. A damaged shard is named once, and left out."""

    def __init__(
        self, paths: Sequence[Path], recipe: Recipe, threads: int = 1, is_for_policy: bool = False
    ) -> None:
        self._core, self._threads, self._stretch = load_training_core(), threads, recipe.stretch
        self.damaged: set[Path] = set()
        self._make_buffer = partial(make_buffer, recipe=recipe, is_for_policy=is_for_policy)
        labels = read_counts(paths)
        self.sizes = {path: n.turns if is_for_policy else n.kept for path, n in labels.items()}
        turns = {path: label.turns for path, label in labels.items()}
        self._most = turns if recipe.keeps_combinations else self.sizes  # that a shard may yield
        if not self.sizes:
            raise UserError("there are no games to learn from; `kingsnake selfplay` makes them")
        self.positions = sum(self.sizes.values())
        allowed = max((recipe.buffer_megabytes << 20) // size_of(Sample), *self._most.values())
        self._buffer = self._make_buffer(min(allowed, sum(self._most.values())))
        self.validation = self._make_buffer(_VALIDATION_POSITIONS)
        everywhere = random.Random(0).sample(list(self.sizes), len(self.sizes))
        self._fill(self.validation, everywhere, held_out=True)
        if len(self.damaged) == len(self.sizes):
            raise UserError("there are no games to learn from: every shard is damaged")

    def rounds(self, seed: str) -> list[list[Path]]:
        """One epoch's shards, in groups that each fit the buffer."""
        groups: list[list[Path]] = []
        room = 0
        for path in random.Random(seed).sample(list(self.sizes), len(self.sizes)):
            if self._most[path] > room:
                groups.append([])
                room = self._buffer.capacity
            groups[-1].append(path)
            room -= self._most[path]
        return groups

    def load(self, paths: Iterable[Path], seed: str) -> Samples:
        """The training positions of these shards, shuffled. They last until the next call."""
        self._fill(self._buffer, paths, held_out=False)
        rng = RandomNumbers()
        rng.state = random.Random(seed).getrandbits(63)
        self._core.shuffle(self._buffer, self._stretch, rng, Sample())
        return self._buffer

    def _fill(self, samples: Samples, paths: Iterable[Path], held_out: bool) -> None:
        samples.count, remaining = 0, iter(paths)
        with ThreadPoolExecutor(self._threads) as pool:
            while samples.count < samples.capacity and (
                batch := list(islice(remaining, _SHARDS_AT_ONCE * self._threads))
            ):
                for part in pool.map(partial(self._replay, held_out=held_out), batch):
                    self._core.append_samples(samples, part)

    def _replay(self, path: Path, held_out: bool) -> Samples:
        samples = self._make_buffer(self._most[path])
        try:
            games = read_shard(path).to_record()
            if self._core.add_samples(samples, games, held_out) == UNPLAYABLE:
                raise FormatError("one of its games breaks the rules")
        except FormatError as error:
            if path not in self.damaged:
                self.damaged.add(path)
                warn_of_damage(path, error)
        return samples
