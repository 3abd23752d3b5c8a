"""How self-play chooses a move, and the score that it labels the position with."""

from bitboards.layout import FIFTY_MOVES, KING, MoveList, Position
from bitboards.position import occupancy, pieces_of
from compiler.intrinsics import copy_into, count_bits
from compiler.jit import inline, kernel
from eval.exchange import EXCHANGE_VALUES
from eval.layout import Score
from kingsnake.training.kernels.layout import SelfPlay, StoredMove
from kingsnake.training.kernels.random_numbers import random_below
from search.alphabeta.layout import Variation, Worker
from search.alphabeta.root import begin_variation, open_window, search_window
from search.alphabeta.table import age_table, stored_score
from search.alphabeta.tree import is_stopped
from search.layout import DRAW, MATING, MAX_DEPTH, UNLIMITED_NODES
from search.scores import is_decisive
from search.syzygy.layout import UNKNOWN, WIN, Outcome, Prober
from search.syzygy.probing import outcome_of_move, probe_distance, probe_outcome

_HARD_NODES_PER_SOFT = 8  # seldom reached, since an interrupted iteration is wasted
_CALM_PERCENT, _NEW_MOVE_PERCENT, _SWING_PERCENT = 30, 45, 90
_LARGE_SWING = 60
_NEAR_BEST = 30
_TABLE_HASTE = 4  # a search whose score the tables overrule gets this many times fewer nodes
_TABLE_WIN, _PLY_COST = 1000, 5  # what a won ending scores, less so much for each ply to progress


@inline
def _percent_due(before: StoredMove, variation: Variation) -> int:
    """Of the soft limit: little after an iteration that changed nothing, more after a surprise."""
    is_new_move = variation.line.moves[0] != before.move
    swing = min(abs(variation.score - before.score), _LARGE_SWING)
    return _CALM_PERCENT + _NEW_MOVE_PERCENT * is_new_move + _SWING_PERCENT * swing // _LARGE_SWING


@kernel
def _search(play: SelfPlay, worker: Worker, turn: StoredMove, nodes: int) -> None:
    """Deepen until an iteration ends past the nodes due. The first is never interrupted."""
    variation = play.variation
    age_table(worker.table)
    begin_variation(worker, variation)
    turn.move, turn.score = variation.line.moves[0], stored_score(worker.stack[0].entry, 0)
    worker.nodes, worker.node_limit = 0, UNLIMITED_NODES
    for depth in range(1, MAX_DEPTH):
        open_window(worker, variation, depth)
        while not search_window(worker, variation):
            pass
        if is_stopped(worker):
            return
        due = nodes * _percent_due(turn, variation) // 100
        turn.move, turn.score = variation.line.moves[0], variation.score
        if is_decisive(turn.score) and abs(turn.score) < MATING:  # it sees a way into the tables
            turn.score = _TABLE_WIN if turn.score > DRAW else -_TABLE_WIN
        if worker.nodes >= due:
            return
        worker.node_limit = _HARD_NODES_PER_SOFT * nodes


@inline
def choose_best(play: SelfPlay, worker: Worker, turn: StoredMove) -> None:
    _search(play, worker, turn, play.soft_nodes)


@inline
def _drop_move(moves: MoveList, index: int) -> None:
    moves.count -= 1
    moves.moves[index] = moves.moves[moves.count]


@kernel
def choose_near_best(play: SelfPlay, worker: Worker, turn: StoredMove) -> None:
    """Each move within a margin is half as likely as the one before. The score stays the best's."""
    moves = worker.root_moves
    choose_best(play, worker, turn)
    best = turn.score
    while moves.count > 1 and random_below(play.rng, 2):
        chosen, index = turn.move, 0
        while moves.moves[index] != chosen:
            index += 1
        _drop_move(moves, index)
        choose_best(play, worker, turn)
        if turn.score < best - _NEAR_BEST:
            turn.move = chosen
            break
    turn.score = best


@inline
def _by_the_rules(outcome: Outcome) -> int:
    """1, 0 or -1: a win that takes over fifty moves is a draw."""
    return (outcome == WIN) - (outcome == -WIN)


@kernel
def table_verdict(prober: Prober, position: Position) -> int:
    """1, 0 or -1 for the side to move; `UNKNOWN` if no table has the position."""
    if count_bits(occupancy(position)) > prober.max_pieces or position.castling_rooks:
        return UNKNOWN
    copy_into(prober.positions[0], position)
    outcome = probe_outcome(prober, 0)
    return UNKNOWN if outcome == UNKNOWN else _by_the_rules(outcome)


@inline
def _winning_score(prober: Prober, verdict: int) -> Score:
    """If all wins scored alike, a network without the tables would not know how to go on."""
    position, distance, lead = prober.positions[0], probe_distance(prober, 0), 0
    for piece_type in range(KING):
        ours = count_bits(pieces_of(position, position.side, piece_type))
        lead += EXCHANGE_VALUES[piece_type] * (2 * ours - count_bits(position.by_type[piece_type]))
    plies = 0 if distance == UNKNOWN else min(abs(distance), FIFTY_MOVES)
    return _TABLE_WIN + max(verdict * lead, 0) // 4 - _PLY_COST * plies


@kernel
def choose_by_tables(play: SelfPlay, worker: Worker, turn: StoredMove, verdict: int) -> None:
    """After `table_verdict`: the search picks among the moves that keep it, without probing."""
    prober, moves = worker.prober, worker.root_moves
    for index in range(moves.count - 1, -1, -1):
        if (
            moves.count > 1
            and _by_the_rules(outcome_of_move(prober, 0, moves.moves[index])) < verdict
        ):
            _drop_move(moves, index)
    max_pieces, prober.max_pieces = prober.max_pieces, 0
    _search(play, worker, turn, play.soft_nodes // _TABLE_HASTE)
    prober.max_pieces = max_pieces
    turn.score = verdict * _winning_score(prober, verdict) if verdict else DRAW
