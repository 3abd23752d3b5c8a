"""The kernels of training that Python may call. Each is documented where it is defined."""

import logging
from typing import Protocol, cast

from compiler.cache import Program
from compiler.loader import load
from kingsnake.training.kernels.layout import (
    Games,
    Learner,
    Optimiser,
    RandomNumbers,
    Sample,
    Samples,
    SelfPlay,
)
from search import core
from search.alphabeta.layout import Worker


class TrainingCore(Protocol):
    def choose_start(self, play: SelfPlay, worker: Worker, /) -> None: ...
    def play_game(self, play: SelfPlay, worker: Worker, games: Games, /) -> int: ...
    def add_samples(self, samples: Samples, games: Games, held_out: bool, /) -> int: ...
    def append_samples(self, samples: Samples, more: Samples, /) -> None: ...
    def shuffle(
        self, samples: Samples, stretch: int, rng: RandomNumbers, spare: Sample, /
    ) -> None: ...
    def take_shared_step(self, optimiser: Optimiser, start: int, end: int, /) -> None: ...
    def smooth(self, optimiser: Optimiser, start: int, end: int, /) -> None: ...
    def take_step(self, optimiser: Optimiser, start: int, end: int, /) -> None: ...
    def network_loss(
        self, learner: Learner, samples: Samples, start: int, end: int, learns: bool, /
    ) -> float: ...
    def policy_loss(
        self, learner: Learner, samples: Samples, start: int, end: int, learns: bool, /
    ) -> float: ...
    def linear_loss(
        self, learner: Learner, samples: Samples, start: int, end: int, learns: bool, /
    ) -> float: ...


PROGRAM = Program(TrainingCore, (*core.PROGRAM.folders, "kingsnake/training/kernels"))


def load_training_core() -> TrainingCore:
    return cast(TrainingCore, load(PROGRAM, logging.getLogger(__name__).info))
