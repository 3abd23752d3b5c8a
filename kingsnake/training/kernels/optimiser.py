"""AdamW: each parameter steps by its recent gradients' mean, over their root mean square."""

from bitboards.basics import bit, squares, type_of
from bitboards.layout import BISHOP, FILE_A, FILE_H, Bitboard, Square
from compiler.jit import inline, kernel
from eval.layout import INPUTS, LANES
from kingsnake.training.kernels.floats import clip, load, spread, square_root, store
from kingsnake.training.kernels.layout import MOMENTUM_DECAY, VARIANCE_DECAY, Optimiser

_TINY = 1e-9  # also keeps the averages of unused inputs from decaying into slow subnormal numbers
_BUCKET_SLICE = INPUTS * LANES
_PIECE_SLICE = 64 * LANES


@inline
def _update_averages(optimiser: Optimiser, at: int, gradients_at: int, copies: int) -> None:
    """Update the averages `at`, from the gradients of so many buckets."""
    gradient = spread(0)
    for thread in range(optimiser.thread_count):
        for copy in range(copies):
            place = thread * optimiser.size + gradients_at + copy * _BUCKET_SLICE
            gradient = gradient + load(optimiser.gradients, place)
    gradient = gradient * spread(optimiser.gradient_scale) + spread(_TINY * _TINY)

    momentum, variance = load(optimiser.momenta, at), load(optimiser.variances, at)
    momentum = momentum + spread(1 - MOMENTUM_DECAY) * (gradient - momentum)
    squared = gradient * gradient + spread(_TINY * _TINY)
    variance = variance + spread(1 - VARIANCE_DECAY) * (squared - variance)
    store(optimiser.momenta, at, momentum)
    store(optimiser.variances, at, variance)


@inline
def _move(optimiser: Optimiser, at: int, averages_at: int, shrinkage: float) -> None:
    momentum = load(optimiser.momenta, averages_at)
    variance = load(optimiser.variances, averages_at)
    step = spread(optimiser.step_size) * momentum / square_root(variance)
    value = load(optimiser.values, at) * spread(shrinkage) - step
    store(optimiser.values, at, clip(value, spread(-optimiser.limit), spread(optimiser.limit)))


@kernel
def take_step(optimiser: Optimiser, start: int, end: int) -> None:
    """Update a range of parameters from all threads' gradients, and zero those."""
    for at in range(start, end, LANES):
        _update_averages(optimiser, at, at, 1)
        _move(optimiser, at, at, optimiser.shrinkage)
        for thread in range(optimiser.thread_count):
            store(optimiser.gradients, thread * optimiser.size + at, spread(0))


@kernel
def take_shared_step(optimiser: Optimiser, start: int, end: int) -> None:
    """Factorised king buckets: each weight is one that all buckets share, plus a difference.

    So a rare bucket learns from the others' positions too. Only the sums are stored, and a shared
    weight's step is taken by all of them. Its averages follow those of the parameters.
    """
    for at in range(start, end, LANES):
        first = at + at // _BUCKET_SLICE * _BUCKET_SLICE * (optimiser.king_buckets - 1)
        _update_averages(optimiser, optimiser.size + at, first, optimiser.king_buckets)
        for bucket in range(optimiser.king_buckets):
            _move(optimiser, first + bucket * _BUCKET_SLICE, optimiser.size + at, 1.0)


@inline
def _later_neighbours(square: Square, is_diagonal: bool) -> Bitboard:
    west, east = bit(square) & ~FILE_A, bit(square) & ~FILE_H
    return west << 7 | east << 9 if is_diagonal else east << 1 | bit(square) << 8


@inline
def _draw_together(optimiser: Optimiser, first: int, square: Square, neighbour: Square) -> None:
    values, one, other = optimiser.values, first + LANES * square, first + LANES * neighbour
    pull = spread(optimiser.smoothing) * (load(values, other) - load(values, one))
    store(values, one, load(values, one) + pull)
    store(values, other, load(values, other) - pull)


@kernel
def smooth(optimiser: Optimiser, start: int, end: int) -> None:
    """Draw a piece's weights on neighbouring squares together, if they begin in this range.

    So a piece on a rare square counts as it does nearby, unless the games say otherwise. Weight
    decay of the same strength would wear down the worth of material too. For a bishop, the
    neighbours are the diagonal ones: those beside it belong to the other bishop.
    """
    for first in range(start + -start % _PIECE_SLICE, end, _PIECE_SLICE):
        is_bishop = type_of(first % _BUCKET_SLICE // _PIECE_SLICE) == BISHOP
        for square in range(64):
            for neighbour in squares(_later_neighbours(square, is_bishop)):
                _draw_together(optimiser, first, square, neighbour)
