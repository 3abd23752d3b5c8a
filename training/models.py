"""What can be trained: a network or the linear weights, each as one flat array of floats."""

import ctypes
from dataclasses import dataclass
from itertools import accumulate
from typing import Any, Protocol, cast

import numpy as np
from numpy.typing import NDArray

from bitboards.records import Array, allocate, allocate_array, first, raw_bytes
from eval.layout import (
    CENTIPAWNS_PER_UNIT,
    HIDDEN_SCALE,
    INPUTS,
    LANES,
    MAX_HIDDEN_WEIGHT,
    OUTPUT_BUCKETS,
    OUTPUT_SCALE,
    LinearWeights,
)
from eval.network_file import NetworkFile
from eval.terms import FEATURE_COUNT
from eval.weights import format_weights
from training.kernels.core import load_core
from training.kernels.layout import Layers, Learner, Samples

Parameters = NDArray[np.float32]

_INITIAL_SPREAD = 0.06  # some thirty inputs are on, so sums start well inside the active range


def zeros(size: int) -> Parameters:
    """An array that is aligned as the kernels need."""
    return np.frombuffer(raw_bytes(allocate_array(float, size)), np.float32)


def pointer_to(values: Parameters) -> Array[float]:
    return cast("Array[float]", values.ctypes.data_as(ctypes.POINTER(ctypes.c_float)))


class Model(Protocol):
    values: Parameters  # a multiple of `LANES` of them
    limit: float  # on each one's magnitude
    weight_decay: float

    def equip(self, learner: Learner, gradients: Parameters) -> None: ...
    def loss(
        self, learner: Learner, samples: Samples, start: int, end: int, learns: bool
    ) -> float: ...
    def encode(self) -> bytes: ...


@dataclass(frozen=True)
class _Part:
    """One array of a network: its names in `Layers` and in `NetworkFile`, and how it is stored."""

    layer: str
    stored_name: str
    size: int
    scale: int
    dtype: str


class NetworkModel:
    """The network that `eval` runs, before quantisation."""

    limit = MAX_HIDDEN_WEIGHT / HIDDEN_SCALE  # which keeps the output weights in their range too
    weight_decay = 0.01

    def __init__(self, width: int, king_buckets: bytes = bytes(64)) -> None:
        self.width, self._king_buckets = width, king_buckets
        inputs, outputs = INPUTS * (max(king_buckets) + 1), OUTPUT_BUCKETS
        self._parts = (
            _Part("weights", "hidden_weights", inputs * width, HIDDEN_SCALE, "<i2"),
            _Part("hidden_biases", "hidden_biases", width, HIDDEN_SCALE, "<i2"),
            _Part("output_weights", "output_weights", 2 * outputs * width, OUTPUT_SCALE, "<i2"),
            _Part("output_biases", "output_biases", outputs, HIDDEN_SCALE * OUTPUT_SCALE, "<i4"),
        )
        size = sum(part.size for part in self._parts)
        self.values = zeros(size + -size % LANES)
        self._core = load_core()

    @classmethod
    def random(cls, width: int, seed: int) -> "NetworkModel":
        model, chance = cls(width), np.random.default_rng(seed)
        layers = model.split(model.values)
        layers["weights"][:] = chance.normal(0, _INITIAL_SPREAD, layers["weights"].size)
        outputs = chance.normal(0, (2 * width) ** -0.5, 2 * width)
        layers["output_weights"][:] = np.tile(outputs, OUTPUT_BUCKETS)
        return model

    @classmethod
    def from_file(cls, network: NetworkFile) -> "NetworkModel":
        model = cls(network.width, network.king_buckets)
        layers = model.split(model.values)
        for part in model._parts:
            stored = np.frombuffer(getattr(network, part.stored_name), part.dtype)
            layers[part.layer][:] = stored / part.scale
        return model

    def split(self, flat: Parameters) -> dict[str, Parameters]:
        """Views of each layer's share of the values, or of their gradients."""
        ends = accumulate(part.size for part in self._parts)
        return {p.layer: flat[end - p.size : end] for p, end in zip(self._parts, ends, strict=True)}

    def equip(self, learner: Learner, gradients: Parameters) -> None:
        learner.width = self.width
        raw_bytes(learner.king_buckets)[:] = self._king_buckets
        self._point(learner.values, self.values)
        self._point(learner.gradients, gradients)

    def loss(self, learner: Learner, samples: Samples, start: int, end: int, learns: bool) -> float:
        return self._core.network_loss(learner, samples, start, end, learns)

    def encode(self) -> bytes:
        layers = self.split(self.values)
        stored = {
            part.stored_name: np.rint(layers[part.layer] * part.scale).astype(part.dtype).tobytes()
            for part in self._parts
        }
        return NetworkFile(self.width, self._king_buckets, **stored).encode()

    def _point(self, layers: Layers, flat: Parameters) -> None:
        for name, values in self.split(flat).items():
            setattr(layers, name, pointer_to(values))


class LinearModel:
    """The linear evaluation's weights: the middlegame's, then the endgame's."""

    limit = 10.0
    weight_decay = 0.0

    def __init__(self, start: LinearWeights) -> None:
        self.values = zeros(2 * FEATURE_COUNT + -2 * FEATURE_COUNT % LANES)
        weights = [*first(start.middlegame, FEATURE_COUNT), *first(start.endgame, FEATURE_COUNT)]
        self.values[: len(weights)] = np.array(weights) / CENTIPAWNS_PER_UNIT
        self._core = load_core()

    def equip(self, learner: Learner, gradients: Parameters) -> None:
        learner.values.weights = pointer_to(self.values)
        learner.gradients.weights = pointer_to(gradients)

    def loss(self, learner: Learner, samples: Samples, start: int, end: int, learns: bool) -> float:
        return self._core.linear_loss(learner, samples, start, end, learns)

    def encode(self) -> bytes:
        rounded: Any = np.rint(self.values * CENTIPAWNS_PER_UNIT).astype(int)
        weights = allocate(LinearWeights)
        for index in range(FEATURE_COUNT):
            weights.middlegame[index] = rounded[index]
            weights.endgame[index] = rounded[FEATURE_COUNT + index]
        return format_weights(weights).encode()
