"""Teaches Numba to use records and their arrays as C uses structures: through bare pointers.

Every integer reads as an int64 whatever its stored width, so kernels have one integer type.
With `NUMBA_BOUNDSCHECK=1`, indexing an array of known length is checked.
"""

import ctypes
import hashlib
import operator
from typing import Any

from llvmlite import ir
from numba import extending, types
from numba.core import cgutils, config
from numba.core.imputils import lower_constant
from numba.core.typing.templates import AttributeTemplate

from compiler.records import CACHE_LINE, Record, layout_of

BYTE = ir.IntType(8)
WORD = ir.IntType(64)
ADDRESS = BYTE.as_pointer()

_UNSIGNED = (ctypes.c_uint8, ctypes.c_bool)


class MemoryType(types.Type):
    """The address of a record or of an array."""


class RecordType(MemoryType):
    """The address of a record."""

    def __init__(self, record_class: type[Record]) -> None:
        self.record_class = record_class
        self.fields = layout_of(record_class)
        super().__init__(f"{record_class.__module__}.{record_class.__qualname__}")


class ArrayType(MemoryType):
    """The address of an array's first item. `length` is None where only the owner knows it."""

    def __init__(self, item: Any, length: int | None) -> None:
        self.item, self.length = item, length
        super().__init__(f"{item.__module__}.{item.__name__}[{length}]")


def numba_type(ctype: Any) -> Any:
    """The type that a value stored as `ctype` has inside a kernel."""
    if issubclass(ctype, Record):
        return RecordType(ctype)
    if issubclass(ctype, ctypes.Array):
        return ArrayType(ctype._type_, ctype._length_)
    if issubclass(ctype, ctypes._Pointer):
        return ArrayType(ctype._type_, None)
    return {ctypes.c_bool: types.boolean, ctypes.c_float: types.float32}.get(ctype, types.int64)


@extending.register_model(RecordType)
@extending.register_model(ArrayType)
class _AddressModel(extending.models.PrimitiveModel):
    def __init__(self, manager: Any, memory_type: MemoryType) -> None:
        super().__init__(manager, memory_type, ADDRESS)


@extending.typeof_impl.register(ctypes.Array)
def _type_of_table(value: Any, context: Any) -> Any:
    return numba_type(type(value))


@lower_constant(ArrayType)
def _freeze_table(context: Any, builder: Any, array_type: ArrayType, table: Any) -> Any:
    """Named after its content, so that the linker keeps one copy however many kernels use it."""
    content = bytearray(table)
    name = f"table.{hashlib.sha256(content).hexdigest()[:16]}"
    if name not in builder.module.globals:
        value = ir.Constant(ir.ArrayType(BYTE, len(content)), content)
        variable = ir.GlobalVariable(builder.module, value.type, name)
        variable.initializer, variable.global_constant = value, True
        variable.linkage, variable.align = "linkonce_odr", CACHE_LINE
    return builder.bitcast(builder.module.globals[name], ADDRESS)


def _stored_type(ctype: Any) -> Any:
    if issubclass(ctype, ctypes._Pointer):
        return ADDRESS
    return ir.FloatType() if ctype is ctypes.c_float else ir.IntType(8 * ctypes.sizeof(ctype))


def _mark_alias_class(builder: Any, access: Any, name: str) -> None:
    """Promise LLVM that accesses with different names never touch the same bytes."""
    describe = builder.module.add_metadata
    kind = describe([name, describe(["records"]), WORD(0)])
    access.set_metadata("tbaa", describe([kind, kind, WORD(0)]))


def _read(builder: Any, address: Any, ctype: Any, alias_class: str, volatile: bool = False) -> Any:
    if issubclass(ctype, Record | ctypes.Array):
        return address
    stored = _stored_type(ctype)
    pointer = builder.bitcast(address, stored.as_pointer())
    if volatile:
        value = builder.load_atomic(pointer, "monotonic", ctypes.sizeof(ctype), typ=stored)
    else:
        value = builder.load(pointer, typ=stored)
    _mark_alias_class(builder, value, alias_class)
    if ctype is ctypes.c_bool:
        return builder.trunc(value, ir.IntType(1))
    if isinstance(stored, ir.IntType):
        return (builder.zext if ctype in _UNSIGNED else builder.sext)(value, WORD)
    return value


def _write(builder: Any, address: Any, ctype: Any, alias_class: str, value: Any) -> None:
    if issubclass(ctype, Record | ctypes.Array):
        raise TypeError(f"{alias_class} cannot be assigned to: use copy_into")
    stored = _stored_type(ctype)
    if isinstance(stored, ir.IntType):
        value = (builder.zext if ctype is ctypes.c_bool else builder.trunc)(value, stored)
    store = builder.store(value, builder.bitcast(address, stored.as_pointer()))
    _mark_alias_class(builder, store, alias_class)


def _field_type(record: RecordType, name: str) -> Any:
    field = record.fields[name]
    return numba_type(field.ctype._type_ if field.is_link else field.ctype)


@extending.infer_getattr
class _RecordFields(AttributeTemplate):
    key = RecordType

    def generic_resolve(self, record: RecordType, name: str) -> Any:
        return _field_type(record, name) if name in record.fields else None


@extending.lower_getattr_generic(RecordType)
def _get_field(context: Any, builder: Any, record: RecordType, start: Any, name: str) -> Any:
    field = record.fields[name]
    address = builder.gep(start, [WORD(field.offset)], inbounds=True)
    return _read(builder, address, field.ctype, f"{record}.{name}", field.is_volatile)


@extending.lower_setattr_generic(RecordType)
def _set_field(context: Any, builder: Any, signature: Any, arguments: Any, name: str) -> None:
    (record, value_type), (start, value) = signature.args, arguments
    field = record.fields[name]
    address = builder.gep(start, [WORD(field.offset)], inbounds=True)
    value = context.cast(builder, value, value_type, _field_type(record, name))
    _write(builder, address, field.ctype, f"{record}.{name}", value)


def item_address(
    context: Any, builder: Any, array: ArrayType, start: Any, index: Any, count: int = 1
) -> Any:
    """The address of `count` items from `index` on."""
    if config.BOUNDSCHECK and array.length is not None:
        is_outside = builder.icmp_unsigned(">", index, WORD(array.length - count))
        with cgutils.if_unlikely(builder, is_outside):
            context.call_conv.return_user_exc(builder, IndexError, (f"index outside {array}",))
    offset = builder.mul(index, WORD(ctypes.sizeof(array.item)), flags=["nsw"])
    return builder.gep(start, [offset], inbounds=True)


def _is_index(index: Any) -> bool:
    return isinstance(index, types.Integer | types.Boolean)


@extending.type_callable(operator.getitem)
def _type_get_item(context: Any) -> Any:
    def result(array: Any, index: Any) -> Any:
        if isinstance(array, ArrayType) and _is_index(index):
            return numba_type(array.item)(array, types.int64)
        return None

    return result


@extending.type_callable(operator.setitem)
def _type_set_item(context: Any) -> Any:
    def result(array: Any, index: Any, value: Any) -> Any:
        if isinstance(array, ArrayType) and _is_index(index):
            return types.none(array, types.int64, numba_type(array.item))
        return None

    return result


@extending.lower_builtin(operator.getitem, ArrayType, types.int64)
def _get_item(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    array = signature.args[0]
    address = item_address(context, builder, array, *arguments)
    return _read(builder, address, array.item, array.item.__name__)


@extending.lower_builtin(operator.setitem, ArrayType, types.int64, types.Any)
def _set_item(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    array, (start, index, value) = signature.args[0], arguments
    address = item_address(context, builder, array, start, index)
    _write(builder, address, array.item, array.item.__name__, value)
    return context.get_dummy_value()
