"""The network file. `docs/formats.md` gives its layout."""

import hashlib
import re
import struct
from dataclasses import dataclass
from itertools import accumulate, pairwise
from pathlib import Path

from compiler.records import allocate, raw_bytes
from eval.layout import (
    GROUPS,
    HEAD_INPUTS,
    INPUTS,
    LANES,
    MAX_HIDDEN_WEIGHT,
    MAX_KING_BUCKETS,
    MAX_OUTPUT_WEIGHT,
    MAX_WIDTH,
    OUTPUT_BUCKETS,
    Head,
    Network,
)
from eval.versions import SEAL, Format, FormatError

SHIPPED_NETWORK = Path(__file__).parent.with_name("kingsnake.nnue")

_MAGIC = b"KSNKNNUE"
_SHAPE = struct.Struct("<III64s")  # width, king buckets, output buckets, each square's king bucket
HEAD_INPUTS_BY_VERSION = 0, GROUPS, HEAD_INPUTS  # from version 1 on
_LARGEST_FILE = 2 * (MAX_KING_BUCKETS + 1) * INPUTS * MAX_WIDTH


def bucket_count(king_buckets: bytes) -> int:
    return max(king_buckets) + 1


@dataclass(frozen=True)
class NetworkFile:
    """A network's shape, and its parameters as little-endian bytes."""

    width: int
    king_buckets: bytes
    hidden_weights: bytes  # int16, by king bucket, input and neuron
    hidden_biases: bytes  # int16, by neuron
    output_weights: bytes  # int16, by output bucket, side (the mover first) and neuron
    output_biases: bytes  # int32, by output bucket
    head_weights: bytes = b""  # int16, by input and neuron; all three are empty without a head
    head_biases: bytes = b""  # int16, by output bucket and neuron
    head_outputs: bytes = b""  # the same

    @property
    def head_inputs(self) -> int:
        return len(self.head_weights) // (2 * GROUPS)

    @property
    def name(self) -> str:
        """Identifies the network by its content."""
        return hashlib.sha256(self.encode()).hexdigest()[:12]

    def encode(self) -> bytes:
        buckets = bucket_count(self.king_buckets)
        shape = _SHAPE.pack(self.width, buckets, OUTPUT_BUCKETS, self.king_buckets)
        parts = self.hidden_weights, self.hidden_biases, self.output_weights, self.output_biases
        body = b"".join((shape, *parts, self.head_weights, self.head_biases, self.head_outputs))
        version = HEAD_INPUTS_BY_VERSION.index(self.head_inputs) + 1
        return Format.NETWORK.sealed(_MAGIC, body, version)

    def to_record(self) -> Network:
        network = allocate(Network)
        network.width, network.head_inputs = self.width, self.head_inputs
        raw_bytes(network.king_buckets)[:] = self.king_buckets
        raw_bytes(network.hidden_weights)[: len(self.hidden_weights)] = self.hidden_weights
        raw_bytes(network.hidden_biases)[: len(self.hidden_biases)] = self.hidden_biases
        raw_bytes(network.output_biases)[:] = self.output_biases
        row = len(self.output_weights) // OUTPUT_BUCKETS
        for bucket in range(OUTPUT_BUCKETS):
            weights = self.output_weights[bucket * row : (bucket + 1) * row]
            raw_bytes(network.output_weights[bucket])[:row] = weights
        if self.head_inputs:
            self._fill(network.head)
        return network

    def _fill(self, head: Head) -> None:
        raw_bytes(head.biases)[:] = self.head_biases
        raw_bytes(head.outputs)[:] = self.head_outputs
        rows, paired = memoryview(self.head_weights).cast("h"), raw_bytes(head.weights).cast("h")
        for index in range(self.head_inputs):
            start = index // 2 * LANES
            paired[start + index % 2 : start + LANES : 2] = rows[index * GROUPS :][:GROUPS]


def _exceeds(values: bytes, limit: int) -> bool:
    """Read as UTF-16, each weight is a character, and a pattern scans millions in milliseconds."""
    outside = f"[^\\0-\\u{limit:04x}\\u{0x10000 - limit:04x}-\\uffff]"
    return re.search(outside, values.decode("utf-16-le", "surrogatepass")) is not None


def decode_network(content: bytes) -> NetworkFile:
    """Raise `FormatError`, with the reason, for anything but a whole and sound network."""
    start = SEAL.size + _SHAPE.size
    version = Format.NETWORK.check_seal(_MAGIC, content, is_whole=False)
    if len(content) < start:
        raise FormatError("it is truncated inside the header")
    width, buckets, outputs, king_buckets = _SHAPE.unpack_from(content, SEAL.size)
    if width % LANES or not 0 < width <= MAX_WIDTH:
        raise FormatError(f"its width, {width}, is not a multiple of {LANES} up to {MAX_WIDTH}")
    if outputs != OUTPUT_BUCKETS or not bucket_count(king_buckets) == buckets <= MAX_KING_BUCKETS:
        raise FormatError(f"its {buckets} king and {outputs} output buckets are not supported")

    sizes = [2 * buckets * INPUTS * width, 2 * width, 4 * outputs * width, 4 * outputs]
    if head_inputs := HEAD_INPUTS_BY_VERSION[version - 1]:
        sizes += 2 * head_inputs * GROUPS, 2 * outputs * GROUPS, 2 * outputs * GROUPS
    if len(content) != start + sum(sizes):
        fault = "truncated" if len(content) < start + sum(sizes) else "too long"
        raise FormatError(f"it is {fault}: its shape needs {start + sum(sizes)} bytes")
    Format.NETWORK.check_seal(_MAGIC, content)
    parts = (content[a:b] for a, b in pairwise(accumulate(sizes, initial=start)))
    network = NetworkFile(width, king_buckets, *parts)
    for layer, values, limit in (
        ("a hidden", network.hidden_weights + network.hidden_biases, MAX_HIDDEN_WEIGHT),
        ("a head", network.head_weights + network.head_biases, MAX_HIDDEN_WEIGHT),
        ("an output", network.output_weights + network.head_outputs, MAX_OUTPUT_WEIGHT),
    ):
        if _exceeds(values, limit):
            raise FormatError(f"{layer} weight exceeds {limit}, and could overflow")
    return network


def read_network(path: Path) -> NetworkFile:
    try:
        with path.open("rb") as file:
            return decode_network(file.read(_LARGEST_FILE))
    except OSError as error:
        raise FormatError(f"cannot read the network {path}: {error.strerror}") from error
    except FormatError as error:
        raise FormatError(f"cannot use the network {path}: {error}") from error
