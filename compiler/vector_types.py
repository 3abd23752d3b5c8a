"""Teaches Numba about SIMD vectors: their arithmetic, and moving them to and from arrays."""

import operator
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import lower_builtin, models, register_model, type_callable

from compiler.record_types import WORD, item_address
from compiler.records import CACHE_LINE


class VectorType(types.Type):
    """`lanes` values of an LLVM type. LLVM splits it into whatever registers the CPU has."""

    def __init__(self, item: ir.Type, lanes: int) -> None:
        self.llvm = ir.VectorType(item, lanes)
        super().__init__(f"vector_{lanes}x{item}")


# What a protocol stands for among the annotations of a kernel.
VECTOR_TYPES: dict[type, VectorType] = {}


@register_model(VectorType)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, vector_type: VectorType) -> None:
        super().__init__(manager, vector_type, vector_type.llvm)


def as_vector(builder: Any, value: Any, kind: ir.VectorType) -> Any:
    """A vector as it is, or a number in each of its lanes."""
    return value if value.type == kind else repeated(builder, value, kind.count)


def _define_operator(function: Any, on_integers: str, on_floats: str = "") -> None:
    """To the right of a vector of words, a single word stands in every lane."""

    def result(left: Any, right: Any) -> Any:
        if not isinstance(left, VectorType):
            return None
        is_word = left.llvm.element == WORD and types.unliteral(right) == types.int64
        return left if left == right or is_word else None

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        kind = signature.return_type.llvm
        name = on_integers if isinstance(kind.element, ir.IntType) else on_floats
        return getattr(builder, name)(*(as_vector(builder, value, kind) for value in arguments))

    type_callable(function)(lambda context: result)
    lower_builtin(function, VectorType, VectorType)(emit)
    lower_builtin(function, VectorType, types.Integer)(emit)


_define_operator(operator.add, "add", "fadd")
_define_operator(operator.sub, "sub", "fsub")
_define_operator(operator.mul, "mul", "fmul")
_define_operator(operator.truediv, "sdiv", "fdiv")
_define_operator(operator.and_, "and_")
_define_operator(operator.iand, "and_")
_define_operator(operator.or_, "or_")
_define_operator(operator.ior, "or_")
_define_operator(operator.lshift, "shl")
_define_operator(operator.rshift, "lshr")


@type_callable(operator.invert)
def _type_inversion(context: Any) -> Any:
    return lambda vector: vector if isinstance(vector, VectorType) else None


@lower_builtin(operator.invert, VectorType)
def _emit_inversion(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return builder.not_(*arguments)


def emit_load(context: Any, builder: Any, signature: Any, array: Any, start: Any) -> Any:
    vector = signature.return_type.llvm
    address = item_address(context, builder, signature.args[0], array, start, vector.count)
    return builder.load(builder.bitcast(address, vector.as_pointer()), align=CACHE_LINE, typ=vector)


def emit_store(context: Any, builder: Any, signature: Any, *operands: Any) -> Any:
    array, start, vector = operands
    address = item_address(context, builder, signature.args[0], array, start, vector.type.count)
    builder.store(vector, builder.bitcast(address, vector.type.as_pointer()), align=CACHE_LINE)
    return context.get_dummy_value()


def repeated(builder: Any, value: Any, count: int) -> Any:
    """A vector with `value` in each of `count` lanes."""
    kind, first = ir.VectorType(value.type, count), ir.IntType(32)(0)
    single = builder.insert_element(kind(None), value, first)
    return builder.shuffle_vector(single, single, ir.VectorType(first.type, count)(None))
