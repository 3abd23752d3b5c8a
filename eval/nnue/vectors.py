"""Vectors of sixteen-bit integers for the network's kernels.

They are written as generic LLVM operations, which become AVX-512, AVX2, SSE2 or NEON instructions
with identical results.
"""

from typing import Any, Protocol, Self

from llvmlite import ir
from numba import types

from compiler.intrinsics import call_llvm, instruction
from compiler.record_types import WORD
from compiler.records import Array
from compiler.vector_types import VectorType, emit_load, emit_store, repeated
from eval.layout import HIDDEN_SCALE, LANES

_NARROW, _WIDE = VectorType(ir.IntType(16), LANES), VectorType(ir.IntType(32), LANES // 2)
_HALF = VectorType(ir.IntType(16), LANES // 2)


class Vector(Protocol):
    """Integers that are combined lane by lane, wrapping on overflow."""

    def __add__(self, other: Self) -> Self: ...
    def __sub__(self, other: Self) -> Self: ...
    def __mul__(self, other: Self) -> Self: ...


@instruction(lambda array, start: _NARROW(array, types.int64), emit_load)
def load(array: Array[int], start: int) -> Vector:
    """The `LANES` values from `start` on, which must begin a cache line."""


@instruction(lambda array, start, vector: types.none(array, types.int64, _NARROW), emit_store)
def store(array: Array[int], start: int, vector: Vector) -> None:
    """The reverse of `load`."""


def _emit_widened(context: Any, builder: Any, signature: Any, *operands: Any) -> Any:
    return builder.sext(emit_load(context, builder, _HALF(*signature.args), *operands), _WIDE.llvm)


@instruction(lambda array, start: _WIDE(array, types.int64), _emit_widened)
def load_widened(array: Array[int], start: int) -> Vector:
    """Half as many values as `load`, in 32-bit lanes."""


def _clipped(builder: Any, vector: Any, low: int, high: int) -> Any:
    kind = vector.type
    for name, bound in ("smax", low), ("smin", high):
        function = f"llvm.{name}.v{kind.count}{kind.element}"
        vector = call_llvm(builder, function, kind, vector, kind([bound] * kind.count))
    return vector


def _paired_products(builder: Any, left: Any, right: Any) -> Any:
    """Products, summed in pairs, are the shape that x86 does in one instruction."""
    wide = ir.VectorType(ir.IntType(32), LANES)
    products = builder.mul(builder.sext(left, wide), builder.sext(right, wide))
    even, odd = (
        builder.shuffle_vector(products, products, _WIDE.llvm(list(range(parity, LANES, 2))))
        for parity in (0, 1)
    )
    return builder.add(even, odd)


def _emit_activation(context: Any, builder: Any, signature: Any, sums: Any, weights: Any) -> Any:
    clipped = _clipped(builder, sums, 0, HIDDEN_SCALE)
    return _paired_products(builder, builder.mul(clipped, weights), clipped)


@instruction(lambda sums, weights: _WIDE(_NARROW, _NARROW), _emit_activation)
def weigh_activations(sums: Vector, weights: Vector) -> Vector:
    """SCReLU: clip each sum to `HIDDEN_SCALE`, square it and weigh it, in 32-bit lanes."""


@instruction(_WIDE, lambda context, builder, signature: _WIDE.llvm(None))
def no_activations() -> Vector:
    """The zero to which `weigh_activations`' results are added."""


def _emit_total(context: Any, builder: Any, signature: Any, vector: Any) -> Any:
    lanes = _WIDE.llvm.count
    words = builder.sext(vector, ir.VectorType(WORD, lanes))
    return call_llvm(builder, f"llvm.vector.reduce.add.v{lanes}i64", WORD, words)


@instruction(lambda vector: types.int64(_WIDE), _emit_total)
def total(vector: Vector) -> int:
    """The sum of a vector of weighed activations."""


def _emit_shift(context: Any, builder: Any, signature: Any, vector: Any, bits: Any) -> Any:
    return builder.ashr(vector, repeated(builder, bits, vector.type.count))


@instruction(lambda vector, bits: _WIDE(_WIDE, types.int32), _emit_shift)
def shift_down(vector: Vector, bits: int) -> Vector:
    """`>>` in each 32-bit lane."""


def _emit_square(context: Any, builder: Any, signature: Any, sums: Any) -> Any:
    clipped = _clipped(builder, sums, 0, HIDDEN_SCALE)
    return builder.mul(clipped, clipped)


@instruction(lambda sums: _WIDE(_WIDE), _emit_square)
def activations(sums: Vector) -> Vector:
    """SCReLU of sums that are in 32-bit lanes already."""


def _emit_layer(context: Any, builder: Any, signature: Any, inputs: Any, weights: Any) -> Any:
    narrow = builder.trunc(_clipped(builder, inputs, -(1 << 15), (1 << 15) - 1), _HALF.llvm)
    row_load, sums = _NARROW(signature.args[1], types.int64), _WIDE.llvm(None)
    for first in range(0, _WIDE.llvm.count, 2):
        lanes = ir.VectorType(ir.IntType(32), LANES)([first, first + 1] * (LANES // 2))
        pair = builder.shuffle_vector(narrow, narrow, lanes)
        row = emit_load(context, builder, row_load, weights, WORD(first // 2 * LANES))
        sums = builder.add(sums, _paired_products(builder, pair, row))
    return sums


@instruction(lambda inputs, weights: _WIDE(_WIDE, weights), _emit_layer)
def dense_layer(inputs: Vector, weights: Array[int]) -> Vector:
    """The inputs, clipped to sixteen bits, times a matrix whose rows are interleaved in pairs."""
