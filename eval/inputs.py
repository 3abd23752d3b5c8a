"""Which input of the network a man switches on, and which output a position uses.

Each side sees the board from its own end, mirrored so that its king stands on files a to d. The
king's square also picks a bucket: a separate set of weights for all 768 inputs.
"""

from bitboards.basics import file_of, seen_by
from bitboards.intrinsics import count_bits
from bitboards.jit import inline
from bitboards.layout import Colour, Position
from bitboards.position import king_square, occupancy
from eval.layout import INPUTS, OUTPUT_BUCKETS, Network

_MIRROR_FILES, _SWAP_COLOURS_AND_RANKS = 7, 64 + 56


@inline
def view_of(network: Network, position: Position, side: Colour) -> int:
    """Twice the bucket of `side`'s king, plus one if the board is mirrored."""
    king = seen_by(side, king_square(position, side))
    is_mirrored = file_of(king) >= 4
    return 2 * network.king_buckets[king ^ (_MIRROR_FILES * is_mirrored)] + is_mirrored


@inline
def input_index(side: Colour, view: int, placed: int) -> int:
    """The input for a `placement`."""
    orientation = (_SWAP_COLOURS_AND_RANKS * side) ^ (_MIRROR_FILES * (view & 1))
    return INPUTS * (view >> 1) + (placed ^ orientation)


@inline
def output_bucket(position: Position) -> int:
    """One bucket for every four men on the board."""
    return min((count_bits(occupancy(position)) - 1) >> 2, OUTPUT_BUCKETS - 1)
