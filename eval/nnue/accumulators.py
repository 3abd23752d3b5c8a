"""Keeps the accumulators, the network's hidden layer, up to date, doing as little as it can.

Making a move only notes which pieces changed. The sums follow when a position is evaluated, from
the nearest ply that has them. A king that changes view invalidates its side's sums, and those
are rebuilt from the last position that had the new view (an accumulator cache, or "Finny table").
"""

from bitboards.basics import (
    colour_of,
    is_promotion,
    kind_of,
    make_piece,
    opponent,
    origin_of,
    placement,
    promoted_type,
    squares,
    target_of,
    type_of,
)
from bitboards.layout import (
    BLACK,
    CASTLING,
    EN_PASSANT,
    KING,
    NO_MOVE,
    NO_PIECE,
    PAWN,
    WHITE,
    Colour,
    Move,
    Position,
)
from bitboards.moves.castling import castled_king_square, castled_rook_square
from bitboards.position import moving_piece, passed_pawn_square, pieces_of
from compiler.jit import inline, kernel
from eval.layout import LANES, MAX_KING_BUCKETS, NO_PLACEMENT, Accumulator, Evaluator, Network, Step
from eval.nnue.inputs import input_index, view_of
from eval.nnue.vectors import load, store


@inline
def _note_changes(step: Step, before: Position, move: Move) -> None:
    origin, target = origin_of(move), target_of(move)
    piece, victim = moving_piece(before, move), before.board[target]
    step.removed[0] = placement(piece, origin)
    step.removed[1] = NO_PLACEMENT if victim == NO_PIECE else placement(victim, target)
    step.added[0] = placement(piece, target)
    step.added[1] = NO_PLACEMENT
    if kind_of(move) < CASTLING:
        return
    if is_promotion(move):
        step.added[0] = placement(make_piece(before.side, promoted_type(move)), target)
    elif kind_of(move) == EN_PASSANT:
        pawn = make_piece(opponent(before.side), PAWN)
        step.removed[1] = placement(pawn, passed_pawn_square(target))
    else:
        step.added[0] = placement(piece, castled_king_square(origin, target))
        step.added[1] = placement(victim, castled_rook_square(origin, target))


@inline
def note_move(
    evaluator: Evaluator, ply: int, before: Position, after: Position, move: Move
) -> None:
    """Record that `move`, or a pass if it is `NO_MOVE`, has led to `ply`."""
    if not evaluator.uses_network:
        return
    step, previous = evaluator.steps[ply], evaluator.steps[ply - 1]
    for side in range(2):
        step.accumulators[side].is_current = False
        step.accumulators[side].king_view = previous.accumulators[side].king_view
    if move == NO_MOVE:
        step.removed[0] = NO_PLACEMENT
        return
    _note_changes(step, before, move)
    if type_of(moving_piece(before, move)) == KING:
        step.accumulators[before.side].king_view = view_of(evaluator.network, after, before.side)


@inline
def _row(network: Network, side: Colour, view: int, placed: int) -> int:
    return network.width * input_index(side, view, placed)


@inline
def _copy_sums(network: Network, target: Accumulator, source: Accumulator) -> None:
    for lane in range(0, network.width, LANES):
        store(target.sums, lane, load(source.sums, lane))


@kernel
def _add_row(network: Network, accumulator: Accumulator, row: int) -> None:
    sums = accumulator.sums
    for lane in range(0, network.width, LANES):
        store(sums, lane, load(sums, lane) + load(network.hidden_weights, row + lane))


@kernel
def _subtract_row(network: Network, accumulator: Accumulator, row: int) -> None:
    sums = accumulator.sums
    for lane in range(0, network.width, LANES):
        store(sums, lane, load(sums, lane) - load(network.hidden_weights, row + lane))


@inline
def _advance(network: Network, step: Step, previous: Step, side: Colour) -> None:
    """Derive a step's sums from those before it. The common moves take one pass."""
    new, old, weights = step.accumulators[side], previous.accumulators[side], network.hidden_weights
    new.is_current = True
    if step.removed[0] == NO_PLACEMENT:
        _copy_sums(network, new, old)
        return
    left = _row(network, side, new.king_view, step.removed[0])
    arrived = _row(network, side, new.king_view, step.added[0])
    if step.removed[1] == NO_PLACEMENT:
        for lane in range(0, network.width, LANES):
            moved = load(weights, arrived + lane) - load(weights, left + lane)
            store(new.sums, lane, load(old.sums, lane) + moved)
        return
    taken = _row(network, side, new.king_view, step.removed[1])
    for lane in range(0, network.width, LANES):
        moved = load(weights, arrived + lane) - load(weights, left + lane)
        store(new.sums, lane, load(old.sums, lane) + moved - load(weights, taken + lane))
    if step.added[1] != NO_PLACEMENT:
        _add_row(network, new, _row(network, side, new.king_view, step.added[1]))


@kernel
def _rebuild(
    evaluator: Evaluator, accumulator: Accumulator, position: Position, side: Colour
) -> None:
    network, view = evaluator.network, accumulator.king_view
    cached = evaluator.cache[side][view]
    for piece in range(NO_PIECE):
        now, then = pieces_of(position, colour_of(piece), type_of(piece)), cached.pieces[piece]
        for square in squares(now & ~then):
            row = _row(network, side, view, placement(piece, square))
            _add_row(network, cached.accumulator, row)
        for square in squares(then & ~now):
            row = _row(network, side, view, placement(piece, square))
            _subtract_row(network, cached.accumulator, row)
        cached.pieces[piece] = now
    _copy_sums(network, accumulator, cached.accumulator)
    accumulator.is_current = True


@inline
def catch_up(evaluator: Evaluator, position: Position, ply: int, side: Colour) -> None:
    """Make `side`'s sums at `ply` current. The root's always are, which ends the walk back."""
    steps, known = evaluator.steps, ply
    accumulator = steps[ply].accumulators[side]
    while not steps[known].accumulators[side].is_current:
        known -= 1
        if steps[known].accumulators[side].king_view != accumulator.king_view:
            _rebuild(evaluator, accumulator, position, side)
            return
    for later in range(known + 1, ply + 1):
        _advance(evaluator.network, steps[later], steps[later - 1], side)


@kernel
def start_from(evaluator: Evaluator, root: Position) -> None:
    """Make `root` the position at ply zero."""
    if evaluator.uses_network:
        for side in (WHITE, BLACK):
            accumulator = evaluator.steps[0].accumulators[side]
            accumulator.king_view = view_of(evaluator.network, root, side)
            _rebuild(evaluator, accumulator, root, side)


@kernel
def clear_accumulator_cache(evaluator: Evaluator) -> None:
    """Reset every entry to an empty board. A new network needs this before its first use."""
    network = evaluator.network
    for side in range(2):
        for view in range(2 * MAX_KING_BUCKETS):
            cached = evaluator.cache[side][view]
            for piece in range(NO_PIECE):
                cached.pieces[piece] = 0
            for lane in range(0, network.width, LANES):
                store(cached.accumulator.sums, lane, load(network.hidden_biases, lane))
