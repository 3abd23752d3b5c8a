"""Makes a network wider, or gives it more king buckets, without changing what it computes."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from engine.errors import UserError
from eval.layout import HIDDEN_SCALE, INPUTS, OUTPUT_BUCKETS
from eval.nnue.network_file import NetworkFile, bucket_count

INITIAL_SPREAD = 0.06  # some thirty inputs are on, so sums start well inside the active range

# Each new bucket takes these files and ranks out of one earlier bucket, so that every layout
# refines all smaller ones. The king is seen on files a to d.
_SPLITS = (
    *("abcd 2345678", "cd 1", "abcd 345678", "cd 2", "abcd 45678", "d 1", "a 1", "abcd 5678"),
    *("cd 3", "d 2", "a 2", "cd 4", "abcd 78", "cd 56", "d 3"),
)


class Shape(NamedTuple):
    width: int
    king_buckets: int

    def __str__(self) -> str:
        buckets = f" with {self.king_buckets} king buckets" if self.king_buckets > 1 else ""
        return f"{self.width} wide{buckets}"

    def holds(self, other: Shape) -> bool:
        return self.width >= other.width and self.king_buckets >= other.king_buckets


FIRST_SHAPE = Shape(256, 1)  # of a network that starts from noise


def shape_of(network: NetworkFile) -> Shape:
    return Shape(network.width, bucket_count(network.king_buckets))


def king_bucket_layout(count: int) -> bytes:
    layout = bytearray(64)
    for bucket, split in enumerate(_SPLITS[: count - 1], 1):
        files, ranks = split.split()
        for start in (8 * (int(rank) - 1) for rank in ranks):
            for file in map("abcd".index, files):
                layout[start + file] = layout[start + 7 - file] = bucket
    return bytes(layout)


def _parents(old: bytes, new: bytes) -> list[int]:
    """For each new bucket, the old one that it is part of."""
    pairs = sorted({(new[square], old[square]) for square in range(64) if square % 8 < 4})
    if len(pairs) != max(new) + 1:
        raise UserError(f"the network's own king buckets do not divide into our {max(new) + 1}")
    return [parent for _, parent in pairs]


def grown(network: NetworkFile, shape: Shape, seed: int) -> NetworkFile:
    """A new bucket copies its parent. A new neuron has random inputs, and as yet no say."""
    old = shape_of(network)
    if not shape.holds(old):
        raise UserError(f"the network is {old}, and cannot shrink to {shape}")
    weights = np.frombuffer(network.hidden_weights, "<i2").reshape(-1, INPUTS, old.width)
    layout, added = network.king_buckets, shape.width - old.width
    if shape.king_buckets > old.king_buckets:
        layout = king_bucket_layout(shape.king_buckets)
        weights = weights[_parents(network.king_buckets, layout)]
    noise = np.random.default_rng(seed).normal(0, INITIAL_SPREAD * HIDDEN_SCALE, (INPUTS, added))
    newcomers = np.broadcast_to(np.rint(noise).astype("<i2"), (len(weights), INPUTS, added))
    outputs = np.frombuffer(network.output_weights, "<i2").reshape(2 * OUTPUT_BUCKETS, old.width)
    return replace(
        network,
        width=shape.width,
        king_buckets=layout,
        hidden_weights=np.concatenate([weights, newcomers], axis=2).tobytes(),
        hidden_biases=network.hidden_biases + bytes(2 * added),
        output_weights=np.pad(outputs, ((0, 0), (0, added))).tobytes(),
    )
