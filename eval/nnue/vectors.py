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
from compiler.vector_types import VectorType, emit_load, emit_store
from eval.layout import HIDDEN_SCALE, LANES

_NARROW, _WIDE = VectorType(ir.IntType(16), LANES), VectorType(ir.IntType(32), LANES // 2)


class Vector(Protocol):
    """Integers that are added and subtracted lane by lane, wrapping on overflow."""

    def __add__(self, other: Self) -> Self: ...
    def __sub__(self, other: Self) -> Self: ...


@instruction(lambda array, start: _NARROW(array, types.int64), emit_load)
def load(array: Array[int], start: int) -> Vector:
    """The `LANES` values from `start` on, which must begin a cache line."""


@instruction(lambda array, start, vector: types.none(array, types.int64, _NARROW), emit_store)
def store(array: Array[int], start: int, vector: Vector) -> None:
    """The reverse of `load`."""


def _emit_activation(context: Any, builder: Any, signature: Any, sums: Any, weights: Any) -> Any:
    narrow, wide = _NARROW.llvm, ir.VectorType(ir.IntType(32), LANES)
    clipped = call_llvm(builder, f"llvm.smax.v{LANES}i16", narrow, sums, narrow([0] * LANES))
    ceiling = narrow([HIDDEN_SCALE] * LANES)
    clipped = call_llvm(builder, f"llvm.smin.v{LANES}i16", narrow, clipped, ceiling)
    # (x * w) * x, summed in pairs, is the shape that x86 does in one instruction.
    weighted = builder.mul(clipped, weights)
    products = builder.mul(builder.sext(weighted, wide), builder.sext(clipped, wide))
    even, odd = (
        builder.shuffle_vector(products, products, _WIDE.llvm(list(range(parity, LANES, 2))))
        for parity in (0, 1)
    )
    return builder.add(even, odd)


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
