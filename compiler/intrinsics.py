"""Machine instructions that Python has no operator for. They work inside kernels only."""

import ctypes
from collections.abc import Callable, Iterator
from functools import wraps
from typing import Any, cast

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.imputils import RefType, iternext_impl
from numba.extending import lower_builtin, models, register_model, type_callable

from compiler.record_types import ADDRESS, WORD, item_address
from compiler.records import Array, Record

_INT32 = ir.IntType(32)
_WIDE = ir.IntType(128)
_ZERO_IS_UNDEFINED = ir.IntType(1)(1)


def instruction[Function: Callable[..., Any]](
    typing: Callable[..., Any], emit: Callable[..., Any]
) -> Callable[[Function], Function]:
    """Give a declared function its machine code.

    `typing` maps the arguments' types to a signature. `emit` receives Numba's context, an LLVM
    builder, that signature and the arguments.
    """

    def define(declared: Function) -> Function:
        @wraps(declared)  # Numba binds a call's arguments to this function's parameters
        def typer(*given: Any) -> Any:
            return typing(*given)

        @wraps(declared)
        def in_python(*arguments: Any) -> None:
            raise TypeError(f"{declared.__name__} can only be called from a kernel")

        type_callable(in_python)(lambda context: typer)
        lower_builtin(in_python, types.VarArg(types.Any))(
            lambda context, builder, signature, values: emit(context, builder, signature, *values)
        )
        return cast(Function, in_python)

    return define


def call_llvm(builder: Any, name: str, result: Any, *arguments: Any) -> Any:
    """Call one of LLVM's own intrinsic functions."""
    kind = ir.FunctionType(result, [argument.type for argument in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), arguments)


def _on_words[Function: Callable[..., Any]](
    emit: Callable[..., Any],
) -> Callable[[Function], Function]:
    """An instruction from integers to an integer."""
    return instruction(
        lambda *given: types.int64(*[types.int64] * len(given)),
        lambda context, builder, signature, *values: emit(builder, *values),
    )


@_on_words(lambda builder, bits: builder.cttz(bits, _ZERO_IS_UNDEFINED))
def lowest_bit(word: int) -> int:
    """The index of the lowest set bit. There must be one."""


@_on_words(lambda builder, bits: builder.ctpop(bits))
def count_bits(word: int) -> int:
    """How many bits are set."""


@_on_words(lambda builder, bits, places: builder.lshr(bits, places))
def shift_down(word: int, places: int) -> int:
    """A right shift that brings in zeros; `>>` would copy the sign bit."""


@_on_words(
    lambda builder, bits, places: call_llvm(builder, "llvm.fshl.i64", WORD, bits, bits, places)
)
def rotate(word: int, places: int) -> int:
    """Rotate toward the high bits, or toward the low ones if `places` is negative."""


@_on_words(lambda builder, bits, mask: call_llvm(builder, "llvm.x86.bmi.pext.64", WORD, bits, mask))
def extract_bits(word: int, mask: int) -> int:
    """PEXT: the bits that `mask` selects, packed together. Needs a CPU level that has it."""


def _emit_scale(builder: Any, fraction: Any, limit: Any) -> Any:
    product = builder.mul(builder.zext(fraction, _WIDE), builder.zext(limit, _WIDE))
    return builder.trunc(builder.lshr(product, _WIDE(64)), WORD)


@_on_words(_emit_scale)
def scale_below(random_bits: int, limit: int) -> int:
    """Map 64 random bits evenly onto `range(limit)`, without a division."""


def _on_floats[Function: Callable[..., Any]](name: str) -> Callable[[Function], Function]:
    return instruction(
        lambda given: types.float64(types.float64),
        lambda context, builder, signature, x: call_llvm(builder, f"llvm.{name}.f64", x.type, x),
    )


@_on_floats("exp")
def exp(x: float) -> float:
    """The C library's, as is `log`, so the last bit can differ between systems."""


@_on_floats("log")
def log(x: float) -> float:
    """The natural logarithm."""


@_on_floats("sqrt")
def sqrt(x: float) -> float:
    """The square root."""


def _emit_prefetch(context: Any, builder: Any, signature: Any, address: Any) -> Any:
    for_reading, keep_close, as_data = _INT32(0), _INT32(3), _INT32(1)
    call_llvm(builder, "llvm.prefetch.p0", ir.VoidType(), address, for_reading, keep_close, as_data)
    return context.get_dummy_value()


@instruction(lambda memory: types.none(memory), _emit_prefetch)
def prefetch(memory: Record | Array[Any]) -> None:
    """Start loading the first cache line of a record or an array."""


def _emit_item_prefetch(context: Any, builder: Any, signature: Any, array: Any, index: Any) -> Any:
    address = item_address(context, builder, signature.args[0], array, index)
    return _emit_prefetch(context, builder, signature, address)


@instruction(lambda array, index: types.none(array, types.int64), _emit_item_prefetch)
def prefetch_item(array: Array[int], index: int) -> None:
    """Start loading the cache line that holds an item."""


def _size_of(record_type: Any) -> Any:
    return WORD(ctypes.sizeof(record_type.record_class))


def _emit_copy(context: Any, builder: Any, signature: Any, target: Any, source: Any) -> Any:
    cgutils.raw_memcpy(builder, target, source, _size_of(signature.args[0]), 1)
    return context.get_dummy_value()


@instruction(lambda target, source: types.none(target, target), _emit_copy)
def copy_into(target: Record, source: Record) -> None:
    """Overwrite a record with another of its kind."""


def _emit_clear(context: Any, builder: Any, signature: Any, record: Any) -> Any:
    cgutils.memset(builder, builder.bitcast(record, ADDRESS), _size_of(signature.args[0]), 0)
    return context.get_dummy_value()


@instruction(lambda record: types.none(record), _emit_clear)
def clear(record: Record) -> None:
    """Set every byte of a record to zero."""


class _BitsType(types.SimpleIteratorType):
    def __init__(self) -> None:
        super().__init__("set_bits", types.int64)


@register_model(_BitsType)
class _BitsModel(models.PrimitiveModel):
    """The iterator is the address of the bits that remain."""

    def __init__(self, manager: Any, bits_type: _BitsType) -> None:
        super().__init__(manager, bits_type, WORD.as_pointer())


@lower_builtin("iternext", _BitsType)
@iternext_impl(RefType.UNTRACKED)
def _next_bit(context: Any, builder: Any, signature: Any, arguments: Any, result: Any) -> None:
    bits = builder.load(arguments[0])
    has_more = builder.icmp_unsigned("!=", bits, WORD(0))
    result.set_valid(has_more)
    with builder.if_then(has_more):
        result.yield_(builder.cttz(bits, _ZERO_IS_UNDEFINED))
        builder.store(builder.and_(bits, builder.sub(bits, WORD(1))), arguments[0])


@instruction(
    lambda word: _BitsType()(types.int64),
    lambda context, builder, signature, bits: cgutils.alloca_once_value(builder, bits),
)
def set_bits(word: int) -> Iterator[int]:
    """The indices of the set bits, lowest first."""
