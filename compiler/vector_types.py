"""Teaches Numba about SIMD vectors: their arithmetic, and moving them to and from arrays."""

import operator
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import lower_builtin, models, register_model, type_callable

from compiler.record_types import item_address
from compiler.records import CACHE_LINE


class VectorType(types.Type):
    """`lanes` values of an LLVM type. LLVM splits it into whatever registers the CPU has."""

    def __init__(self, item: ir.Type, lanes: int) -> None:
        self.llvm = ir.VectorType(item, lanes)
        super().__init__(f"vector_{lanes}x{item}")


@register_model(VectorType)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, vector_type: VectorType) -> None:
        super().__init__(manager, vector_type, vector_type.llvm)


def _define_operator(function: Any, on_integers: str, on_floats: str) -> None:
    def result(left: Any, right: Any) -> Any:
        return left if isinstance(left, VectorType) and left == right else None

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        is_integer = isinstance(signature.return_type.llvm.element, ir.IntType)
        return getattr(builder, on_integers if is_integer else on_floats)(*arguments)

    type_callable(function)(lambda context: result)
    lower_builtin(function, VectorType, VectorType)(emit)


_define_operator(operator.add, "add", "fadd")
_define_operator(operator.sub, "sub", "fsub")
_define_operator(operator.mul, "mul", "fmul")
_define_operator(operator.truediv, "sdiv", "fdiv")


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
