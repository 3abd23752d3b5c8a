"""Reads the header of a Syzygy file, and checks that all it points at lies inside the file."""

import ctypes
from collections import Counter
from itertools import groupby
from math import comb
from mmap import mmap
from typing import Any, cast

from bitboards.layout import KING, PAWN, Piece
from search.syzygy.layout import (
    COUNT_BITS,
    DISTANCES,
    HAS_WIDE_MAP,
    IS_CONSTANT,
    IS_MAPPED,
    LONGEST_CODE,
    OUTCOMES,
    SIDE_BITS,
    Part,
    TableFile,
)
from search.syzygy.numbering import KING_PAIR_COUNT, PAWN_STARTS, TRIO_COUNT

_MAGICS = {OUTCOMES: b"\x71\xe8\x23\x5d", DISTANCES: b"\xd7\x66\x0c\xa5"}
_CHECKSUM_SIZE, _ALIGNMENT = 16, 64
_LARGEST_BLOCK_BITS, _LARGEST_SPAN_BITS = 16, 32
_KINGS = [2 * KING, 2 * KING + 1]


class TablebaseError(ValueError):
    """A file is not a whole and sound Syzygy table."""


def _require(is_sound: bool) -> None:
    if not is_sound:
        raise TablebaseError("its header is damaged")


class _Cursor:
    def __init__(self, content: bytes | mmap, at: int) -> None:
        self._content, self.at = content, at

    def skip(self, size: int) -> int:
        """Pass over `size` bytes, and return where they start."""
        self.at += size
        if self.at > len(self._content) - _CHECKSUM_SIZE:
            raise TablebaseError("it is truncated")
        return self.at - size

    def number(self, size: int) -> int:
        return int.from_bytes(self._content[self.skip(size) : self.at], "little")

    def nibbles(self, count: int) -> list[list[int]]:
        """Each byte holds White's value below Black's."""
        values = [self.number(1) for _ in range(count)]
        return [[value & 15 for value in values], [value >> 4 for value in values]]

    def align(self, size: int) -> None:
        self.skip(-self.at % size)


def _group_sizes(pieces: list[Piece]) -> list[int]:
    """Like pieces form a group. Without pawns the first is three unlike ones, or else the kings."""
    counts = Counter(pieces)
    unlike = [piece for piece in pieces if counts[piece] == 1]
    leaders = 0 if min(pieces) // 2 == PAWN else min(len(unlike), 3)
    runs = [(piece, len(list(run))) for piece, run in groupby(pieces[leaders:])]
    _require(all(size == counts[piece] for piece, size in runs))
    _require(unlike[:leaders] == pieces[:leaders])
    pawns = [piece for piece in pieces if piece // 2 == PAWN]
    _require(pawns == pieces[: len(pawns)])
    return [leaders] * bool(leaders) + [size for _, size in runs]


def _number_positions(part: Part, pieces: list[Piece], places: list[int], column: int) -> None:
    """`places` says which digits the first group and the second side's pawns are."""
    sizes, has_pawns = _group_sizes(pieces), pieces[0] // 2 == PAWN
    pawnless = TRIO_COUNT if sizes[0] == 3 else KING_PAIR_COUNT
    radices = [PAWN_STARTS[sizes[0] - 1][column][-1] if has_pawns else pawnless]
    for group in range(1, len(sizes)):
        room = (48 if group < len(places) else 64) - sum(sizes[:group])
        radices.append(comb(room, sizes[group]))
    _require(len(set(places)) == len(places) and max(places) < len(sizes))
    others = iter(range(len(places), len(sizes)))
    part.group_count, part.positions = len(sizes), 1
    for place in range(len(sizes)):
        group = places.index(place) if place in places else next(others)
        part.group_sizes[group], part.place_values[group] = sizes[group], part.positions
        part.positions *= radices[group]
    for index, piece in enumerate(pieces):
        part.pieces[index] = piece


def _read_pieces(cursor: _Cursor, file: TableFile, kind: int, named: list[Piece]) -> list[Part]:
    swapped = sorted(piece ^ 1 for piece in named)
    sides = 2 if kind == OUTCOMES and swapped != named else 1
    pawn_colours = len({piece for piece in named if piece // 2 == PAWN})
    file.has_pawns = pawn_colours > 0
    parts, first_pieces = [], None
    for column in range(4 if file.has_pawns else 1):
        places, codes = cursor.nibbles(max(pawn_colours, 1)), cursor.nibbles(len(named))
        for side in range(sides):
            pieces = [2 * (code % 8 - 1) + code // 8 for code in codes[side]]
            first_pieces = first_pieces or pieces
            _require(sorted(pieces) == sorted(first_pieces) and sorted(pieces) in (named, swapped))
            _require(not file.has_pawns or pieces[0] == first_pieces[0])
            _number_positions(file.parts[column][side], pieces, places[side], column)
            parts.append(file.parts[column][side])
    file.key = kind << 2 * SIDE_BITS
    for piece in first_pieces or ():
        if piece not in _KINGS:
            file.key += 1 << (COUNT_BITS * (piece // 2) + SIDE_BITS * (1 - piece % 2))
    return parts


def _read_codes(cursor: _Cursor, part: Part, kind: int) -> None:
    part.flags = cursor.number(1)
    if part.flags & IS_CONSTANT:
        part.constant = cursor.number(1) * (kind == OUTCOMES)
        return
    part.block_bits, part.span_bits, padding = cursor.number(1), cursor.number(1), cursor.number(1)
    part.block_count = cursor.number(4)
    part.length_count = part.block_count + padding
    longest, part.shortest_code = cursor.number(1), cursor.number(1)
    _require(part.block_bits <= _LARGEST_BLOCK_BITS and part.span_bits <= _LARGEST_SPAN_BITS)
    _require(0 < part.shortest_code <= longest <= LONGEST_CODE)

    part.lowest_symbols, code = cursor.at, 0
    lowest = {length: cursor.number(2) for length in range(part.shortest_code, longest + 1)}
    for length in range(longest - 1, part.shortest_code - 1, -1):
        code = (code + lowest[length] - lowest[length + 1]) // 2
        _require(0 <= code <= 1 << length)
        part.lowest_codes[length] = code << (LONGEST_CODE - length)
    part.symbol_count = cursor.number(2)
    part.symbol_sizes = cast(Any, (ctypes.c_int16 * part.symbol_count)())
    part.pairs = cursor.skip(3 * part.symbol_count + part.symbol_count % 2)


def _read_maps(cursor: _Cursor, part: Part) -> None:
    width = 2 if part.flags & HAS_WIDE_MAP else 1
    cursor.align(width)
    for which in range(4):
        part.map_sizes[which] = cursor.number(width)
        part.maps[which] = cursor.skip(width * part.map_sizes[which])


def read_header(
    content: bytes | mmap, kind: int, pieces: list[Piece], file: TableFile
) -> list[Part]:
    """Describe in `file` the table of these pieces, and return the parts that it has."""
    if content[:4] != _MAGICS[kind]:
        raise TablebaseError("it is not a Syzygy table")
    if len(content) % _ALIGNMENT != _CHECKSUM_SIZE:
        raise TablebaseError("it is truncated")
    cursor = _Cursor(content, 5)
    parts = _read_pieces(cursor, file, kind, sorted(pieces))
    cursor.align(2)
    for part in parts:
        _read_codes(cursor, part, kind)
    for part in parts:
        if kind == DISTANCES and part.flags & IS_MAPPED:
            _read_maps(cursor, part)
    cursor.align(2)
    compressed = [part for part in parts if not part.flags & IS_CONSTANT]
    for part in compressed:
        part.landmarks = cursor.skip(6 * -(-part.positions >> part.span_bits))
    for part in compressed:
        part.block_lengths = cursor.skip(2 * part.length_count)
    for part in compressed:
        cursor.align(_ALIGNMENT)
        part.blocks = cursor.skip(part.block_count << part.block_bits)
    return parts
