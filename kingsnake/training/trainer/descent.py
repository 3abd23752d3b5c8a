"""Gradient descent on several threads: they share out each batch, and then the update."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from compiler.records import allocate
from eval.layout import INPUTS, LANES
from eval.nnue.network_file import bucket_count
from kingsnake.training.kernels.core import load_training_core
from kingsnake.training.kernels.layout import (
    MOMENTUM_DECAY,
    VARIANCE_DECAY,
    Learner,
    Optimiser,
    Samples,
)
from kingsnake.training.trainer.models import LinearModel, Model, pointer_to, zeros
from kingsnake.training.trainer.recipe import Recipe


class GradientDescent:
    """A model with its optimiser. The same batches on as many threads give the same model."""

    def __init__(self, model: Model, threads: int, recipe: Recipe) -> None:
        size, buckets = len(model.values), bucket_count(model.king_buckets)
        self.model, self.steps = model, 0
        self._weight_decay = 0.0 if isinstance(model, LinearModel) else recipe.weight_decay
        self._smoothing, self._first_layer = recipe.smoothing, INPUTS * buckets * model.width
        self._shared = INPUTS * model.width if recipe.factorised and buckets > 1 else 0
        self._free = size
        self.momenta, self.variances = zeros(size + self._shared), zeros(size + self._shared)
        self.gradients = zeros(threads * size).reshape(threads, size)
        self._core, self._helpers = load_training_core(), ThreadPoolExecutor(threads)
        self._learners = [allocate(Learner) for _ in range(threads)]
        for learner, gradients in zip(self._learners, self.gradients, strict=True):
            learner.result_share = recipe.result_share
            model.equip(learner, gradients)
        self._optimiser = optimiser = Optimiser()
        optimiser.size, optimiser.thread_count, optimiser.limit = size, threads, model.limit
        optimiser.king_buckets = buckets
        optimiser.values, optimiser.gradients = pointer_to(model.values), pointer_to(self.gradients)
        optimiser.momenta = pointer_to(self.momenta)
        optimiser.variances = pointer_to(self.variances)

    def loss(self, samples: Samples, start: int, end: int, learns: bool = False) -> float:
        """The summed loss of a run of samples. If it `learns`, `gradients` are added to."""

        def share(thread: int, low: int, high: int) -> float:
            learner = self._learners[thread]
            return self.model.loss(learner, samples, start + low, start + high, learns)

        return sum(self._share_out(share, end - start))

    def hit_rate(self, samples: Samples) -> float:
        """Of a policy: the share of the samples whose move is its first choice."""
        before = sum(learner.hits for learner in self._learners)
        self.loss(samples, 0, samples.count)
        return (sum(learner.hits for learner in self._learners) - before) / samples.count

    def learn(self, samples: Samples, start: int, end: int, rate: float) -> float:
        """Take one step on a batch, and return its summed loss from before the step."""
        loss, optimiser = self.loss(samples, start, end, learns=True), self._optimiser
        self.steps += 1
        # Both averages start at zero, which the early steps must make up for.
        correction = (1 - VARIANCE_DECAY**self.steps) ** 0.5 / (1 - MOMENTUM_DECAY**self.steps)
        optimiser.gradient_scale, optimiser.step_size = 1 / (end - start), rate * correction
        optimiser.shrinkage = 1 - rate * self._weight_decay
        optimiser.smoothing = rate * self._smoothing
        self._step(self._core.smooth, self._first_layer)
        if self._shared:
            self._step(self._core.take_shared_step, self._shared)
        self._step(self._core.take_step, self._free)
        return loss

    def settle(self) -> None:
        """From now on, only what the model stores finely goes on learning."""
        self._free = self.model.settle()

    def _step(self, kernel: Callable[[Optimiser, int, int], None], count: int) -> None:
        optimiser, rows = self._optimiser, count // LANES
        self._share_out(lambda _, low, high: kernel(optimiser, low * LANES, high * LANES), rows)

    def _share_out[T](self, work: Callable[[int, int, int], T], count: int) -> list[T]:
        """Give each thread an equal part of `range(count)`. This one takes the first."""
        threads = len(self._learners)
        parts = [(n, count * n // threads, count * (n + 1) // threads) for n in range(threads)]
        others = [self._helpers.submit(work, *part) for part in parts[1:]]
        return [work(*parts[0]), *(other.result() for other in others)]
