"""The inputs in which a sample differs from the one before it.

The shuffle keeps short stretches of each game together. So the trainer, like the search, updates
its accumulators by a few inputs at a time, where summing them afresh would take some twenty.
"""

from bitboards.basics import bit, placement, squares
from bitboards.layout import Bitboard, Colour
from compiler.intrinsics import count_bits
from compiler.jit import inline
from eval.nnue.inputs import input_index, view_from
from kingsnake.training.kernels.layout import Learner, PackedPieces, Sample, Switches
from kingsnake.training.kernels.packing import piece_on


@inline
def _changed_squares(before: PackedPieces, now: PackedPieces) -> Bitboard:
    changed = before.occupied ^ now.occupied
    for square in squares(before.occupied & now.occupied):
        changed |= bit(square) * (piece_on(before, square) != piece_on(now, square))
    return changed


@inline
def _switch(
    switches: Switches, colour: Colour, view: int, pieces: PackedPieces, where: Bitboard, sign: int
) -> None:
    for square in squares(where):
        placed = placement(piece_on(pieces, square), square)
        switches.rows[switches.count] = input_index(colour, view, placed)
        switches.signs[switches.count] = sign
        switches.count += 1


@inline
def find_switches(learner: Learner, index: int, sample: Sample, before: Sample) -> None:
    """Start from the sample `before`, unless the empty board is nearer or the view has changed."""
    changed, occupied = _changed_squares(before.pieces, sample.pieces), sample.pieces.occupied
    left, arrived = changed & before.pieces.occupied, changed & occupied
    is_far = index == 0 or count_bits(left) + count_bits(arrived) >= count_bits(occupied)
    for colour in range(2):
        switches = learner.switches[colour]
        view = view_from(learner.king_buckets, colour, sample.kings[colour])
        is_new_view = view != view_from(learner.king_buckets, colour, before.kings[colour])
        switches.count, switches.starts_afresh[index] = switches.first[index], is_far or is_new_view
        if switches.starts_afresh[index]:
            _switch(switches, colour, view, sample.pieces, occupied, 1)
        else:
            _switch(switches, colour, view, before.pieces, left, -1)
            _switch(switches, colour, view, sample.pieces, arrived, 1)
        switches.first[index + 1] = switches.count
