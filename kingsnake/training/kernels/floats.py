"""Floating-point instructions for the trainer's kernels, most of them on `LANES` values at once."""

from collections.abc import Callable
from typing import Any, Protocol, Self

from llvmlite import ir
from numba import types

from compiler.intrinsics import call_llvm, instruction
from compiler.records import Array
from compiler.vector_types import VectorType, emit_load, emit_store, repeated
from eval.layout import GROUPS, LANES

_FLOATS, _FEW = VectorType(ir.FloatType(), LANES), VectorType(ir.FloatType(), GROUPS)


class Floats(Protocol):
    """Single-precision numbers, combined lane by lane."""

    def __add__(self, other: Self) -> Self: ...
    def __sub__(self, other: Self) -> Self: ...
    def __mul__(self, other: Self) -> Self: ...
    def __truediv__(self, other: Self) -> Self: ...


def _on_vectors[Function: Callable[..., Any]](
    emit: Callable[..., Any],
) -> Callable[[Function], Function]:
    return instruction(
        lambda first, *others: first(first, *[first] * len(others)),
        lambda context, builder, signature, *values: emit(builder, *values),
    )


@instruction(lambda array, start: _FLOATS(array, types.int64), emit_load)
def load(array: Array[float], start: int) -> Floats:
    """The `LANES` values from `start` on, which must begin a cache line."""


@instruction(lambda array, start: _FEW(array, types.int64), emit_load)
def load_few(array: Array[float], start: int) -> Floats:
    """As `load`, but `GROUPS` values."""


@instruction(lambda array, start, vector: types.none(array, types.int64, vector), emit_store)
def store(array: Array[float], start: int, vector: Floats) -> None:
    """The reverse of `load`."""


def _emit_spread(context: Any, builder: Any, signature: Any, value: Any) -> Any:
    return repeated(builder, value, signature.return_type.llvm.count)


@instruction(lambda value: _FLOATS(types.float32), _emit_spread)
def spread(value: float) -> Floats:
    """The same value in every lane."""


@instruction(lambda value: _FEW(types.float32), _emit_spread)
def spread_few(value: float) -> Floats:
    """As `spread`, but in `GROUPS` lanes."""


def _emit_clip(builder: Any, vector: Any, low: Any, high: Any) -> Any:
    raised = builder.select(builder.fcmp_ordered(">", vector, low), vector, low)
    return builder.select(builder.fcmp_ordered("<", raised, high), raised, high)


@_on_vectors(_emit_clip)
def clip(vector: Floats, low: Floats, high: Floats) -> Floats:
    """Each lane, moved into its range."""


def _emit_where_less(builder: Any, left: Any, right: Any, kept: Any) -> Any:
    return builder.select(builder.fcmp_ordered("<", left, right), kept, kept.type(None))


@_on_vectors(_emit_where_less)
def where_less(left: Floats, right: Floats, kept: Floats) -> Floats:
    """`kept` in the lanes where `left` is less than `right`, and zero in the others."""


@_on_vectors(
    lambda builder, vector: call_llvm(builder, f"llvm.sqrt.v{LANES}f32", vector.type, vector)
)
def square_root(vector: Floats) -> Floats:
    """Each lane's square root."""


def _emit_total(context: Any, builder: Any, signature: Any, vector: Any) -> Any:
    while (half := vector.type.count // 2) > 0:
        indices = ir.VectorType(ir.IntType(32), half)
        low = builder.shuffle_vector(vector, vector, indices(list(range(half))))
        high = builder.shuffle_vector(vector, vector, indices(list(range(half, 2 * half))))
        vector = builder.fadd(low, high)
    return builder.extract_element(vector, ir.IntType(32)(0))


@instruction(lambda vector: types.float32(vector), _emit_total)
def total(vector: Floats) -> float:
    """The sum of all lanes."""
