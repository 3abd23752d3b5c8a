"""The kernels that are stored for training. `training.kernels.core.Core` gives their signatures."""

from training.kernels.gradients import linear_loss, network_loss
from training.kernels.optimiser import take_step
from training.kernels.playing import play_game
from training.kernels.replaying import add_samples, shuffle

__all__ = ["add_samples", "linear_loss", "network_loss", "play_game", "shuffle", "take_step"]
