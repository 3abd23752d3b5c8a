"""What can be trained: a network, the linear weights or a policy, each as one array of floats."""

import ctypes
from dataclasses import dataclass
from itertools import accumulate
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from compiler.records import Array, allocate, allocate_array, first, raw_bytes
from eval.layout import (
    CENTIPAWNS_PER_UNIT,
    GROUPS,
    HEAD_INPUTS,
    HIDDEN_SCALE,
    INPUTS,
    LANES,
    MAX_HIDDEN_WEIGHT,
    OUTPUT_BUCKETS,
    OUTPUT_SCALE,
    LinearWeights,
)
from eval.linear.terms import FEATURE_COUNT
from eval.linear.weights import format_weights
from eval.nnue.network_file import NetworkFile, bucket_count
from eval.policy.layout import BIAS, HIDDEN_ROWS, PIECES, ROWS, WIDTH, Policy
from eval.policy.policy_file import encode_policy
from kingsnake.training.kernels.core import load_training_core
from kingsnake.training.kernels.layout import Layers, Learner, Samples
from kingsnake.training.trainer.growth import INITIAL_SPREAD, Shape, grown, king_bucket_layout
from kingsnake.training.trainer.recipe import Recipe

type Parameters = NDArray[np.float32]

_FIRST_POLICY_SPREAD = 0.03
_FIRST_HEAD_SPREAD, _FIRST_HEAD_BIAS = 0.25, 0.3  # which put most sums in the active range


def zeros(size: int) -> Parameters:
    """An array that is aligned as the kernels need."""
    return np.frombuffer(raw_bytes(allocate_array(float, size)), np.float32)


def pointer_to(values: Parameters) -> Array[float]:
    return cast("Array[float]", values.ctypes.data_as(ctypes.POINTER(ctypes.c_float)))


@dataclass(frozen=True)
class _Part:
    """One array of a network: its name in `Layers` and in `NetworkFile`, and how it is stored."""

    name: str
    size: int
    scale: int
    dtype: str = "<i2"


def _head_parts(inputs: int) -> tuple[_Part, ...]:
    return (
        _Part("head_weights", inputs * GROUPS, HIDDEN_SCALE),
        _Part("head_biases", OUTPUT_BUCKETS * GROUPS, HIDDEN_SCALE),
        _Part("head_outputs", OUTPUT_BUCKETS * GROUPS, OUTPUT_SCALE),
    )


class NetworkModel:
    """The network that `eval` runs, before quantisation."""

    limit = MAX_HIDDEN_WEIGHT / HIDDEN_SCALE  # which keeps the output weights in their range too

    def __init__(
        self, width: int, king_buckets: bytes = bytes(64), head_inputs: int = HEAD_INPUTS
    ) -> None:
        self.width, self.king_buckets, self.head_inputs = width, king_buckets, head_inputs
        inputs, outputs = INPUTS * bucket_count(king_buckets), OUTPUT_BUCKETS
        self._parts = (
            _Part("hidden_weights", inputs * width, HIDDEN_SCALE),
            _Part("hidden_biases", width, HIDDEN_SCALE),
            _Part("output_weights", 2 * outputs * width, OUTPUT_SCALE),
            *(_head_parts(head_inputs) if head_inputs else ()),
            _Part("output_biases", outputs, HIDDEN_SCALE * OUTPUT_SCALE, "<i4"),
        )
        size = sum(part.size for part in self._parts)
        self.values = zeros(size + -size % LANES)
        self._core = load_training_core()

    @classmethod
    def random(cls, shape: Shape, seed: int, head_inputs: int = HEAD_INPUTS) -> NetworkModel:
        width, chance = shape.width, np.random.default_rng(seed)
        model = cls(width, king_bucket_layout(shape.king_buckets), head_inputs)
        layers = model.split(model.values)
        weights = chance.normal(0, INITIAL_SPREAD, INPUTS * width)
        layers["hidden_weights"][:] = np.tile(weights, shape.king_buckets)
        outputs = chance.normal(0, (2 * width) ** -0.5, 2 * width)
        layers["output_weights"][:] = np.tile(outputs, OUTPUT_BUCKETS)
        if head_inputs:
            model._begin_head()
        model.values[:] = model.in_file_order(model.values, is_undone=True)
        return model

    @classmethod
    def from_file(cls, network: NetworkFile, head_inputs: int = 0) -> NetworkModel:
        """The same function, with at least so many inputs to the head."""
        model = cls(network.width, network.king_buckets, max(network.head_inputs, head_inputs))
        layers = model.split(model.values)
        for part in model._parts:
            stored = np.frombuffer(getattr(network, part.name), part.dtype)
            layers[part.name][: len(stored)] = stored / part.scale
        if head_inputs and not network.head_inputs:
            model._begin_head()
        model.values[:] = model.in_file_order(model.values, is_undone=True)
        return model

    @classmethod
    def to_train(cls, start: NetworkFile | None, shape: Shape, recipe: Recipe) -> NetworkModel:
        """`start`, grown to `shape`; without one, noise."""
        if start is None:
            return cls.random(shape, recipe.seed, recipe.head_inputs)
        return cls.from_file(grown(start, shape, recipe.seed), recipe.head_inputs)

    def _begin_head(self) -> None:
        """Its neurons have random inputs, and as yet no say."""
        layers, chance = self.split(self.values), np.random.default_rng(0)
        layers["head_weights"][: GROUPS**2] = chance.normal(0, _FIRST_HEAD_SPREAD, GROUPS**2)
        layers["head_biases"][:] = _FIRST_HEAD_BIAS

    def in_file_order(self, flat: Parameters, is_undone: bool = False) -> Parameters:
        """A copy with each input's weights together, as files have them, and not in slices."""
        copy, slices = flat.copy(), self.width // LANES
        weights = self.split(flat)["hidden_weights"]
        rows = weights.reshape((-1, slices, LANES) if is_undone else (slices, -1, LANES))
        copy[: weights.size] = rows.swapaxes(0, 1).ravel()
        return copy

    def settle(self) -> int:
        """Round the later layers, whose steps in a file are coarse, as they will be stored.

        Return how many parameters precede them. Those can go on learning, and make up for it.
        """
        for part, values in zip(self._parts, self.split(self.values).values(), strict=True):
            if part.name == "output_weights" or part in _head_parts(self.head_inputs):
                values[:] = np.rint(values * part.scale) / part.scale
        return sum(part.size for part in self._parts[:2])

    def split(self, flat: Parameters) -> dict[str, Parameters]:
        """Views of each layer's share of the values, or of their gradients."""
        ends = accumulate(part.size for part in self._parts)
        return {p.name: flat[end - p.size : end] for p, end in zip(self._parts, ends, strict=True)}

    def equip(self, learner: Learner, gradients: Parameters) -> None:
        learner.width, learner.inputs = self.width, INPUTS * bucket_count(self.king_buckets)
        learner.head_inputs = self.head_inputs
        raw_bytes(learner.king_buckets)[:] = self.king_buckets
        self._point(learner.values, self.values)
        self._point(learner.gradients, gradients)

    def loss(self, learner: Learner, samples: Samples, start: int, end: int, learns: bool) -> float:
        return self._core.network_loss(learner, samples, start, end, learns)

    def encode(self) -> bytes:
        layers = self.split(self.in_file_order(self.values))
        stored = {
            part.name: np.rint(layers[part.name] * part.scale).astype(part.dtype).tobytes()
            for part in self._parts
        }
        return NetworkFile(self.width, self.king_buckets, **stored).encode()

    def _point(self, layers: Layers, flat: Parameters) -> None:
        for name, values in self.split(flat).items():
            setattr(layers, name, pointer_to(values))


class _FlatModel:
    """A model whose values are one table, in the order of its file."""

    width, king_buckets = 0, bytes(64)
    values: Parameters

    def equip(self, learner: Learner, gradients: Parameters) -> None:
        learner.values.hidden_weights = pointer_to(self.values)
        learner.gradients.hidden_weights = pointer_to(gradients)

    def in_file_order(self, flat: Parameters, is_undone: bool = False) -> Parameters:
        return flat

    def settle(self) -> int:
        return len(self.values)


class LinearModel(_FlatModel):
    """The linear evaluation's weights: the middlegame's, then the endgame's."""

    limit = 10.0

    def __init__(self, start: LinearWeights) -> None:
        self.values = zeros(2 * FEATURE_COUNT + -2 * FEATURE_COUNT % LANES)
        weights = [*first(start.middlegame, FEATURE_COUNT), *first(start.endgame, FEATURE_COUNT)]
        self.values[: len(weights)] = np.array(weights) / CENTIPAWNS_PER_UNIT
        self._core = load_training_core()

    def loss(self, learner: Learner, samples: Samples, start: int, end: int, learns: bool) -> float:
        return self._core.linear_loss(learner, samples, start, end, learns)

    def encode(self) -> bytes:
        rounded: Any = np.rint(self.values * CENTIPAWNS_PER_UNIT).astype(int)
        weights = allocate(LinearWeights)
        for index in range(FEATURE_COUNT):
            weights.middlegame[index] = rounded[index]
            weights.endgame[index] = rounded[FEATURE_COUNT + index]
        return format_weights(weights).encode()


class PolicyModel(_FlatModel):
    """The policy that `eval` runs, before quantisation."""

    limit = NetworkModel.limit

    def __init__(self, seed: int = 0) -> None:
        self.values, self._core = zeros(ROWS * WIDTH), load_training_core()
        self.values[:] = np.random.default_rng(seed).normal(0, _FIRST_POLICY_SPREAD, ROWS * WIDTH)
        self.values[BIAS * WIDTH : PIECES * WIDTH] = 0.5  # where the activation responds

    @classmethod
    def from_policy(cls, policy: Policy) -> PolicyModel:
        model = cls()
        model.values[:] = np.frombuffer(raw_bytes(policy), np.int16) / cls._scales()
        return model

    def loss(self, learner: Learner, samples: Samples, start: int, end: int, learns: bool) -> float:
        return self._core.policy_loss(learner, samples, start, end, learns)

    def encode(self) -> bytes:
        return encode_policy(np.rint(self.values * self._scales()).astype("<i2").tobytes())

    @staticmethod
    def _scales() -> NDArray[np.int64]:
        return np.where(np.arange(ROWS * WIDTH) < HIDDEN_ROWS * WIDTH, HIDDEN_SCALE, OUTPUT_SCALE)


# `values` are a multiple of `LANES`, each within `limit`.
type Model = NetworkModel | LinearModel | PolicyModel
