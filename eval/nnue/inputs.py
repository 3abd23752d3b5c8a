"""Which input of the network a piece switches on, and which output a position uses.

Each side sees the board from its own end, mirrored so that its king stands on files a to d. The
king's square also picks a bucket: a separate set of weights for all 768 inputs.
"""

from bitboards.basics import file_of, seen_by
from bitboards.layout import Bitboard, Colour, Position, Square
from bitboards.position import king_square
from compiler.intrinsics import count_bits
from compiler.jit import inline
from eval.layout import INPUTS, OUTPUT_BUCKETS, KingBuckets, Network

_MIRROR_FILES, _SWAP_COLOURS_AND_RANKS = 7, 64 + 56


@inline
def view_from(king_buckets: KingBuckets, side: Colour, king: Square) -> int:
    """Twice the bucket of `side`'s king, plus one if the board is mirrored."""
    is_mirrored = file_of(king) >= 4
    return 2 * king_buckets[seen_by(side, king) ^ (_MIRROR_FILES * is_mirrored)] + is_mirrored


@inline
def view_of(network: Network, position: Position, side: Colour) -> int:
    return view_from(network.king_buckets, side, king_square(position, side))


@inline
def input_index(side: Colour, view: int, placed: int) -> int:
    """The input for a `placement`."""
    orientation = (_SWAP_COLOURS_AND_RANKS * side) ^ (_MIRROR_FILES * (view & 1))
    return INPUTS * (view >> 1) + (placed ^ orientation)


@inline
def output_bucket(occupied: Bitboard) -> int:
    """One bucket for every four pieces on the board."""
    return min((count_bits(occupied) - 1) >> 2, OUTPUT_BUCKETS - 1)
