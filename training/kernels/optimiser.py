"""AdamW: each parameter steps by its recent gradients' mean, over their root mean square."""

from bitboards.jit import kernel
from eval.layout import LANES
from training.kernels.floats import clip, load, spread, square_root, store
from training.kernels.layout import MOMENTUM_DECAY, VARIANCE_DECAY, Optimiser

_TINY = 1e-9  # also keeps the averages of unused inputs from decaying into slow subnormal numbers


@kernel
def take_step(optimiser: Optimiser, start: int, end: int) -> None:
    """Update a range of parameters from all threads' gradients, and zero those."""
    for at in range(start, end, LANES):
        gradient = spread(0)
        for thread in range(optimiser.thread_count):
            gradient = gradient + load(optimiser.gradients, thread * optimiser.size + at)
            store(optimiser.gradients, thread * optimiser.size + at, spread(0))
        gradient = gradient * spread(optimiser.gradient_scale) + spread(_TINY * _TINY)

        momentum, variance = load(optimiser.momenta, at), load(optimiser.variances, at)
        momentum = momentum + spread(1 - MOMENTUM_DECAY) * (gradient - momentum)
        squared = gradient * gradient + spread(_TINY * _TINY)
        variance = variance + spread(1 - VARIANCE_DECAY) * (squared - variance)
        store(optimiser.momenta, at, momentum)
        store(optimiser.variances, at, variance)

        step = spread(optimiser.step_size) * momentum / square_root(variance)
        value = load(optimiser.values, at) * spread(optimiser.shrinkage) - step
        store(optimiser.values, at, clip(value, spread(-optimiser.limit), spread(optimiser.limit)))
