"""Eight bitboards at once: four lanes for the side to move, and four for its opponent.

A side's lanes stand for the four lines through a square (rank, file, diagonal and antidiagonal), or
for any four things that are worked out alike. So all attacks on the board are found together, with
no table to miss the cache and no loop over pieces to mispredict.
"""

from collections.abc import Callable
from typing import Any, Protocol, Self

from llvmlite import ir
from numba import types

from bitboards.layout import ALL_SQUARES, FILE_A, FILE_H, Bitboard
from compiler.intrinsics import call_llvm, instruction
from compiler.jit import inline
from compiler.record_types import WORD, item_address
from compiler.records import Array
from compiler.vector_types import VECTOR_TYPES, VectorType, as_vector

BOARDS, OPPONENTS = 8, 4

_INDICES, _COUNTS = ir.VectorType(ir.IntType(32), BOARDS), ir.VectorType(ir.IntType(16), BOARDS)
_EAST, _WEST = ~FILE_A, ~FILE_H  # where a step in that direction can arrive
_FAR_EAST, _FAR_WEST = _EAST & ~(FILE_A << 1), _WEST & ~(FILE_A << 6)


class Boards(Protocol):
    """Bitboards that are combined lane by lane. A single one on the right serves every lane."""

    def __and__(self, other: Self | Bitboard) -> Self: ...
    def __or__(self, other: Self | Bitboard) -> Self: ...
    def __lshift__(self, other: Self | int) -> Self: ...
    def __rshift__(self, other: Self | int) -> Self: ...
    def __invert__(self) -> Self: ...


VECTOR_TYPES[Boards] = _BOARDS = VectorType(WORD, BOARDS)


def _type_blend(*parts: Any) -> Any:
    return _BOARDS(*(part if part == _BOARDS else types.int64 for part in parts))


def _blend(builder: Any, *sources: Any) -> Any:
    """Each lane from its own source."""
    blend = _BOARDS.llvm(None)
    for source in dict.fromkeys(sources):
        lanes = [index + BOARDS * (sources[index] == source) for index in range(BOARDS)]
        vector = as_vector(builder, source, _BOARDS.llvm)
        blend = builder.shuffle_vector(blend, vector, _INDICES(lanes))
    return blend


def _emit_sides(context: Any, builder: Any, signature: Any, movers: Any, opponents: Any) -> Any:
    return _blend(builder, *[movers] * 4, *[opponents] * 4)


@instruction(_type_blend, _emit_sides)
def by_side(movers: Bitboard, opponents: Bitboard) -> Boards:
    """One bitboard in all lanes of each side."""


@instruction(_type_blend, lambda context, builder, signature, *four: _blend(builder, *four, *four))
def by_lane(
    first: Boards | int, second: Boards | int, third: Boards | int, fourth: Boards | int
) -> Boards:
    """For both sides, the first lane of `first`, the second of `second`, and so on."""


@instruction(
    lambda boards, index: types.int64(_BOARDS, types.int64),
    lambda context, builder, signature, boards, index: builder.extract_element(boards, index),
)
def lane(boards: Boards, index: int) -> Bitboard:
    """One of the eight. The opponent's begin at `OPPONENTS`."""


def _exchanging[Function: Callable[..., Any]](distance: int) -> Callable[[Function], Function]:
    lanes = _INDICES([index ^ distance for index in range(BOARDS)])
    return instruction(
        lambda boards: _BOARDS(_BOARDS),
        lambda context, builder, signature, boards: builder.shuffle_vector(boards, boards, lanes),
    )


@_exchanging(1)
def crosswise(boards: Boards) -> Boards:
    """Ranks change places with files, and diagonals with antidiagonals."""


@_exchanging(2)
def askew(boards: Boards) -> Boards:
    """Straight lines change places with diagonal ones."""


@_exchanging(4)
def opposite(boards: Boards) -> Boards:
    """The sides change places."""


def _emit_counts(context: Any, builder: Any, signature: Any, *operands: Any) -> Any:
    array, start, boards, unit = operands
    counts = call_llvm(builder, f"llvm.ctpop.v{BOARDS}i64", boards.type, boards)
    scaled = builder.mul(builder.trunc(counts, _COUNTS), as_vector(builder, unit, _COUNTS))
    address = item_address(context, builder, signature.args[0], array, start, BOARDS)
    builder.store(scaled, builder.bitcast(address, _COUNTS.as_pointer()), align=2)
    return context.get_dummy_value()


@instruction(
    lambda array, start, boards, unit: types.none(array, types.int64, _BOARDS, types.int16),
    _emit_counts,
)
def store_counts(array: Array[int], start: int, boards: Boards, unit: int) -> None:
    """Write each lane's number of squares, times `unit`, as sixteen bits from `start` on."""


@inline
def in_any_lane(boards: Boards) -> Boards:
    """The union of each side's lanes, in all four."""
    boards |= crosswise(boards)
    return boards | askew(boards)


@inline
def in_two_lanes(boards: Boards) -> Boards:
    """What at least two of a side's lanes have, in all four."""
    either, both = boards | crosswise(boards), boards & crosswise(boards)
    return both | askew(both) | either & askew(either)


@inline
def _strides() -> Boards:
    return by_lane(1, 8, 9, 7)


@inline
def _reached_up() -> Boards:
    return by_lane(_EAST, ALL_SQUARES, _EAST, _WEST)


@inline
def _reached_down() -> Boards:
    return by_lane(_WEST, ALL_SQUARES, _WEST, _EAST)


@inline
def step_up(pieces: Boards) -> Boards:
    """One square along each lane's line, toward higher squares."""
    return pieces << _strides() & _reached_up()


@inline
def step_down(pieces: Boards) -> Boards:
    return pieces >> _strides() & _reached_down()


@inline
def slide(pieces: Boards, empty: Bitboard) -> Boards:
    """Attacks both ways along each lane's line, by steps that double (a Kogge-Stone fill)."""
    up, down, strides = pieces, pieces, _strides()
    open_up, open_down = _reached_up() & empty, _reached_down() & empty
    for _ in range(3):
        up |= up << strides & open_up
        down |= down >> strides & open_down
        open_up &= open_up << strides
        open_down &= open_down >> strides
        strides = strides << 1
    return step_up(up) | step_down(down)


@inline
def leap_up(knights: Boards) -> Boards:
    """Each lane makes one of the four knight's moves toward higher squares."""
    return knights << by_lane(6, 10, 15, 17) & by_lane(_FAR_WEST, _FAR_EAST, _WEST, _EAST)


@inline
def leap_down(knights: Boards) -> Boards:
    return knights >> by_lane(6, 10, 15, 17) & by_lane(_FAR_EAST, _FAR_WEST, _EAST, _WEST)


@inline
def leap(knights: Boards) -> Boards:
    """Each lane makes one knight's move and its reverse."""
    return leap_up(knights) | leap_down(knights)
