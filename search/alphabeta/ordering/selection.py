"""Finds the best of a list of scored moves, with vector instructions instead of a loop."""

from typing import Any

from llvmlite import ir
from numba import types

from bitboards.layout import MoveList
from compiler.intrinsics import call_llvm, instruction
from compiler.jit import inline
from compiler.record_types import WORD, item_address
from compiler.records import Array
from compiler.vector_types import repeated

_WINDOW = 32  # `MAX_MOVES` leaves room for one that begins at the last move
_ITEM = ir.IntType(32)
_ITEMS = ir.VectorType(_ITEM, _WINDOW)


def _emit(context: Any, builder: Any, signature: Any, array: Any, start: Any, end: Any) -> Any:
    address = item_address(context, builder, signature.args[0], array, start, _WINDOW)
    items = builder.load(builder.bitcast(address, _ITEMS.as_pointer()), align=4, typ=_ITEMS)
    count = repeated(builder, builder.trunc(builder.sub(end, start), _ITEM), _WINDOW)
    is_wanted = builder.icmp_signed("<", _ITEMS(list(range(_WINDOW))), count)
    items = builder.select(is_wanted, items, _ITEMS([-1 << 31] * _WINDOW))
    largest = call_llvm(builder, f"llvm.vector.reduce.smax.v{_WINDOW}i32", _ITEM, items)
    is_largest = builder.icmp_signed("==", items, repeated(builder, largest, _WINDOW))
    lanes = builder.zext(builder.bitcast(is_largest, ir.IntType(_WINDOW)), WORD)
    return builder.add(start, builder.cttz(lanes, ir.IntType(1)(1)))


@instruction(lambda array, start, end: types.int64(array, types.int64, types.int64), _emit)
def _largest_in_window(array: Array[int], start: int, end: int) -> int:
    """The index of the largest item from `start` up to `end`, or up to the window's end."""


@inline
def index_of_best(moves: MoveList, start: int) -> int:
    """Among the moves from `start` on, of which there must be one."""
    best = _largest_in_window(moves.moves, start, moves.count)
    for later in range(start + _WINDOW, moves.count, _WINDOW):
        other = _largest_in_window(moves.moves, later, moves.count)
        best = other if moves.moves[other] > moves.moves[best] else best
    return best
