"""Reads one value out of a compressed table.

The values are cut into blocks of Huffman codes. A code names a symbol, which stands for one value
or for a pair of other symbols. Every step is checked, so a damaged file cannot crash the engine.
"""

from compiler.intrinsics import shift_down
from compiler.jit import inline, kernel
from search.syzygy.layout import IS_CONSTANT, LONGEST_CODE, UNKNOWN, Bytes, Part

_NO_SYMBOL = 0xFFF
_LARGEST_SYMBOL = 256
_LANDMARK_SIZE = 6


@inline
def read_short(content: Bytes, at: int) -> int:
    return content[at] | content[at + 1] << 8


@inline
def _read_bits(content: Bytes, start: int, bit_offset: int) -> int:
    """The next `LONGEST_CODE` bits. A file ends in a checksum, so looking ahead is safe."""
    at, word = start + (bit_offset >> 3), 0
    for offset in range(8):
        word = word << 8 | content[at + offset]
    return shift_down(word << (bit_offset & 7), 64 - LONGEST_CODE)


@inline
def _left(content: Bytes, part: Part, symbol: int) -> int:
    """The first of a pair; or the value, if there is no second."""
    return read_short(content, part.pairs + 3 * symbol) & _NO_SYMBOL


@inline
def _right(content: Bytes, part: Part, symbol: int) -> int:
    return read_short(content, part.pairs + 3 * symbol + 1) >> 4


@kernel
def _measure(content: Bytes, part: Part, symbol: int, nesting: int) -> int:
    if symbol >= part.symbol_count or nesting > _LARGEST_SYMBOL:
        return UNKNOWN
    if part.symbol_sizes[symbol] == 0:
        size = 1
        if _right(content, part, symbol) != _NO_SYMBOL:
            size = _measure(content, part, _left(content, part, symbol), nesting + 1)
            if size != UNKNOWN:
                size += _measure(content, part, _right(content, part, symbol), nesting + 1)
        if size > _LARGEST_SYMBOL:
            return UNKNOWN
        part.symbol_sizes[symbol] = size
    return part.symbol_sizes[symbol]


@kernel
def measure_symbols(content: Bytes, part: Part) -> bool:
    """Fill in the part's zeroed `symbol_sizes`. Return whether every symbol makes sense."""
    symbol = 0
    while symbol < part.symbol_count and _measure(content, part, symbol, 0) != UNKNOWN:
        symbol += 1
    return symbol == part.symbol_count


@inline
def _value_in_symbol(content: Bytes, part: Part, symbol: int, place: int) -> int:
    while part.symbol_sizes[symbol] > 1:
        left = _left(content, part, symbol)
        if place < part.symbol_sizes[left]:
            symbol = left
        else:
            symbol, place = _right(content, part, symbol), place - part.symbol_sizes[left]
    return _left(content, part, symbol)


@inline
def _value_in_block(content: Bytes, part: Part, block: int, place: int) -> int:
    start, bits_read = part.blocks + (block << part.block_bits), 0
    while bits_read < 8 << part.block_bits:
        bits, length = _read_bits(content, start, bits_read), part.shortest_code
        while bits < part.lowest_codes[length]:  # the longer a code, the lower it is
            length += 1
        symbol = read_short(content, part.lowest_symbols + 2 * (length - part.shortest_code))
        symbol += (bits - part.lowest_codes[length]) >> (LONGEST_CODE - length)
        if symbol >= part.symbol_count:
            break
        if place < part.symbol_sizes[symbol]:
            return _value_in_symbol(content, part, symbol, place)
        place, bits_read = place - part.symbol_sizes[symbol], bits_read + length
    return UNKNOWN


@inline
def _block_length(content: Bytes, part: Part, block: int) -> int:
    return read_short(content, part.block_lengths + 2 * block) + 1


@kernel
def value_at(content: Bytes, part: Part, index: int) -> int:
    """A landmark gives the block and the place of the middle value of each span of indices."""
    if part.flags & IS_CONSTANT:
        return part.constant
    span = 1 << part.span_bits
    landmark = part.landmarks + _LANDMARK_SIZE * (index >> part.span_bits)
    block = read_short(content, landmark) | read_short(content, landmark + 2) << 16
    place = read_short(content, landmark + 4) + (index & (span - 1)) - span // 2
    while place < 0 and 0 < block <= part.length_count:
        block -= 1
        place += _block_length(content, part, block)
    while block < part.block_count and place >= _block_length(content, part, block):
        place -= _block_length(content, part, block)
        block += 1
    if place < 0 or block >= part.block_count:
        return UNKNOWN
    return _value_in_block(content, part, block, place)
