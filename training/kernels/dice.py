"""Random numbers that are the same on every machine."""

from bitboards.intrinsics import scale_below, shift_down
from bitboards.jit import inline
from training.kernels.layout import Dice

_MULTIPLIER = 6364136223846793005  # Knuth's, for a linear congruential generator modulo 2^64


@inline
def roll(dice: Dice, sides: int) -> int:
    """A number from `range(sides)`."""
    dice.state = dice.state * _MULTIPLIER + 1
    return scale_below((dice.state ^ shift_down(dice.state, 32)) * _MULTIPLIER, sides)
