"""Random numbers that are the same on every machine."""

from compiler.intrinsics import scale_below, shift_down
from compiler.jit import inline
from kingsnake.training.kernels.layout import RandomNumbers

_MULTIPLIER = 6364136223846793005  # Knuth's, for a linear congruential generator modulo 2^64


@inline
def random_below(rng: RandomNumbers, limit: int) -> int:
    """A number from `range(limit)`."""
    rng.state = rng.state * _MULTIPLIER + 1
    return scale_below((rng.state ^ shift_down(rng.state, 32)) * _MULTIPLIER, limit)
