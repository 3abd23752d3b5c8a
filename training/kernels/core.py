"""The entry points of training's compiled code, as Python calls them."""

from typing import Protocol, cast

from engine.cli import warn_of_compiling
from engine.loader import load_kernels
from search.layout import Worker
from training.kernels.layout import Dice, Games, Learner, Optimiser, Sample, Samples, SelfPlay

KERNELS = "training.kernels.entry_points"


class Core(Protocol):
    """Each is documented where `training.kernels.entry_points` imports it from."""

    def choose_start(self, play: SelfPlay, worker: Worker, /) -> None: ...
    def play_game(self, play: SelfPlay, worker: Worker, games: Games, /) -> int: ...
    def add_samples(self, samples: Samples, games: Games, held_out: bool, /) -> int: ...
    def append_samples(self, samples: Samples, more: Samples, /) -> None: ...
    def shuffle(self, samples: Samples, dice: Dice, spare: Sample, /) -> None: ...
    def take_shared_step(self, optimiser: Optimiser, start: int, end: int, /) -> None: ...
    def take_step(self, optimiser: Optimiser, start: int, end: int, /) -> None: ...
    def network_loss(
        self, learner: Learner, samples: Samples, start: int, end: int, learns: bool, /
    ) -> float: ...
    def linear_loss(
        self, learner: Learner, samples: Samples, start: int, end: int, learns: bool, /
    ) -> float: ...


def load_core() -> Core:
    return cast(Core, load_kernels(KERNELS, Core, warn_of_compiling))
