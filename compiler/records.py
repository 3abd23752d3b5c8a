"""Records: blocks of memory with named fields, which Python and compiled code share.

A record is declared as an annotated class and laid out as a C structure:

    class Line(Record):
        length: Int16
        moves: Annotated[Array[Int16], 64]  # stored in place
        scores: Array[Int16]                # no length: points at an array that lives elsewhere
        start: Link[Position]               # points at a record that lives elsewhere

Kernels receive a record as one pointer (see `compiler.record_types`). This module needs neither
Numba nor NumPy, so the engine starts without them.
"""

import contextlib
import ctypes
import mmap
import sys
import typing
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any, Protocol, TypeVar, cast, get_args, get_origin

CACHE_LINE = 64
HUGE_PAGE = 2 << 20

Int8 = Annotated[int, ctypes.c_int8]
Int16 = Annotated[int, ctypes.c_int16]
Int32 = Annotated[int, ctypes.c_int32]
UInt8 = Annotated[int, ctypes.c_uint8]

# Plain aliases, which unlike those of the `type` statement leave their notes in an annotation.
Held = TypeVar("Held")
Link = Annotated[Held, "link"]
Volatile = Annotated[Held, "volatile"]  # another thread writes it, so every read goes to memory

_PLAIN_TYPES = {int: ctypes.c_int64, bool: ctypes.c_bool, float: ctypes.c_float}


class Array[T](Protocol):
    """A run of values. Kernels index it from zero; negative indices do not wrap."""

    def __getitem__(self, index: int, /) -> T: ...
    def __setitem__(self, index: int, value: T, /) -> None: ...
    def __len__(self) -> int: ...


@dataclass(frozen=True)
class Field:
    """Where a record keeps one of its values, and as what."""

    offset: int
    ctype: Any
    is_link: bool
    is_volatile: bool


def ctype_of(annotation: Any, lengths: Sequence[int] = ()) -> Any:
    """The C type that an annotation describes. `lengths` size nested arrays, outermost first."""
    if get_origin(annotation) is Annotated:
        base, *notes = get_args(annotation)
        if "link" in notes:
            return ctypes.POINTER(base)
        stated = [note for note in notes if isinstance(note, type)]
        return stated[0] if stated else ctype_of(base, [n for n in notes if isinstance(n, int)])
    if get_origin(annotation) is Array:
        item = ctype_of(get_args(annotation)[0], lengths[1:])
        return item * lengths[0] if lengths else ctypes.POINTER(item)
    return _PLAIN_TYPES.get(annotation, annotation)


def _link_property(slot: str) -> property:
    return property(
        lambda record: getattr(record, slot).contents,
        lambda record, target: setattr(record, slot, ctypes.pointer(target)),
    )


def _lay_out(record: Any) -> None:
    """Turn annotations into fields. Whatever fills whole cache lines starts on one."""
    slots: list[tuple[str, Any]] = []
    record.layout = {}
    end, record_alignment = 0, 1

    def pad_to(alignment: int) -> int:
        if gap := -end % alignment:
            slots.append((f"_padding_{end}", ctypes.c_int8 * gap))
        return end + gap

    for name, annotation in typing.get_type_hints(record, include_extras=True).items():
        ctype, notes = ctype_of(annotation), getattr(annotation, "__metadata__", ())
        size = ctypes.sizeof(ctype)
        alignment = ctypes.alignment(ctype) if size % CACHE_LINE else CACHE_LINE
        record_alignment = max(record_alignment, alignment)
        field = Field(pad_to(alignment), ctype, "link" in notes, "volatile" in notes)
        record.layout[name] = field
        slots.append((f"_{name}" if field.is_link else name, ctype))
        if field.is_link:
            setattr(record, name, _link_property(f"_{name}"))
        end = field.offset + size
    pad_to(record_alignment)
    record._fields_ = slots


if TYPE_CHECKING:
    # ctypes' own stubs allow any attribute, which would hide a misspelt field from mypy.
    class Record:
        """The base class of all records."""

else:

    class _RecordClass(type(ctypes.Structure)):
        def __init__(cls, name, bases, namespace):
            super().__init__(name, bases, namespace)
            if bases != (ctypes.Structure,):
                _lay_out(cls)

    class Record(ctypes.Structure, metaclass=_RecordClass):
        """The base class of all records."""


def layout_of(record_class: type[Record]) -> dict[str, Field]:
    """A record's fields, in order."""
    return cast("dict[str, Field]", cast(Any, record_class).layout)


def size_of(record_class: type[Record]) -> int:
    return ctypes.sizeof(cast(Any, record_class))


def allocate[T](record_class: type[T]) -> T:
    """A zeroed record that starts on a page boundary, in huge pages if it is large."""
    ctype = cast(Any, record_class)
    size = ctypes.sizeof(ctype)
    slack = HUGE_PAGE if size >= HUGE_PAGE else 0
    if sys.platform == "win32":
        memory = mmap.mmap(-1, size + slack)
    else:
        memory = mmap.mmap(-1, size + slack, flags=mmap.MAP_PRIVATE)
    if slack and hasattr(mmap, "MADV_HUGEPAGE"):
        with contextlib.suppress(OSError):  # the kernel may have been built without them
            memory.madvise(mmap.MADV_HUGEPAGE)
    start = ctypes.addressof(ctypes.c_char.from_buffer(memory))
    return cast(T, ctype.from_buffer(memory, -start % slack if slack else 0))


def allocate_array(item: Any, length: int) -> Array[Any]:
    """A zeroed array of `length` items, placed as `allocate` places a record."""
    return cast("Array[Any]", allocate(ctype_of(item) * length))


def view_as[T](record_class: type[T], memory: Array[Any], start: int = 0) -> Array[T]:
    """An array's memory as records of a class, from the one numbered `start` on."""
    ctype, block = cast(Any, record_class), cast(Any, memory)
    count = ctypes.sizeof(block) // ctypes.sizeof(ctype) - start
    return cast("Array[T]", (ctype * count).from_buffer(block, start * ctypes.sizeof(ctype)))


def constant(item: Any, values: Sequence[Any]) -> Any:
    """A read-only table of nested `values`, which kernels freeze into their code."""

    def shape(level: Any) -> Any:
        return shape(level[0]) * len(level) if isinstance(level, Sequence) else ctype_of(item)

    def frozen(level: Any) -> Any:
        return tuple(map(frozen, level)) if isinstance(level, Sequence) else level

    return shape(values)(*frozen(values))


def raw_bytes(memory: Record | Array[Any]) -> memoryview:
    """A writable view of the bytes of a record or an array."""
    block = cast(Any, memory)
    return memoryview((ctypes.c_ubyte * ctypes.sizeof(block)).from_buffer(block)).cast("B")


def zero(memory: Record | Array[Any]) -> None:
    """Set every byte of a record or an array to zero."""
    block = cast(Any, memory)
    ctypes.memset(ctypes.addressof(block), 0, ctypes.sizeof(block))


def first[T](array: Array[T], count: int) -> Iterator[T]:
    """The first `count` items of an array."""
    return (array[index] for index in range(count))
