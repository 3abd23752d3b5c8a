"""The kernels that are stored for training. `training.kernels.core.Core` gives their signatures."""

from training.kernels.gradients import linear_loss, network_loss
from training.kernels.optimiser import take_shared_step, take_step
from training.kernels.playing import play_game
from training.kernels.replaying import add_samples, append_samples, shuffle
from training.kernels.starts import choose_start

__all__ = [
    "add_samples",
    "append_samples",
    "choose_start",
    "linear_loss",
    "network_loss",
    "play_game",
    "shuffle",
    "take_shared_step",
    "take_step",
]
