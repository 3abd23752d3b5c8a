"""Ranks the root's moves by the tablebases, so that a won ending is always won.

While there is time to spare, all wins rank alike and the search chooses among them, which looks
natural. Once the fifty-move clock runs short or a position repeats, only the fastest is allowed.
"""

from collections.abc import Sequence
from typing import NamedTuple

from bitboards.layout import FIFTY_MOVES, MAX_PLY, NO_PIECE, KeyHistory, Move, Position
from compiler.records import first, raw_bytes
from eval.layout import Score
from search.core import Core
from search.layout import DRAW, TABLEBASE_WIN
from search.syzygy.layout import UNKNOWN, WIN, Distance, Prober

_LEISURELY_PLIES = 70
_BEST = 10_000
_RESULTS = "loss", "blessed loss", "draw", "cursed win", "win"


class Root(NamedTuple):
    """The position that is to be searched, with the means to probe it."""

    core: Core
    prober: Prober
    position: Position
    key_history: KeyHistory
    moves: list[Move]  # all that are legal

    @property
    def pieces(self) -> int:
        return sum(piece != NO_PIECE for piece in first(self.position.board, 64))


class Probe(NamedTuple):
    """For the side to move. A cursed win and a blessed loss are drawn by the fifty-move rule."""

    result: str
    dtz: Distance | None  # None without the DTZ file


class Verdict(NamedTuple):
    """The search may choose only among the moves of the highest rank."""

    rank: int
    score: Score | None  # None where the tables cannot tell if a win beats the fifty-move rule


def _verdict(distance: Distance, clock: int, has_repeated: bool, obeys_clock: bool) -> Verdict:
    if distance == 0:
        return Verdict(0, DRAW)
    plies, sign = clock + abs(distance), 1 if distance > 0 else -1
    is_leisurely = plies <= _LEISURELY_PLIES and not has_repeated
    is_in_time = plies <= FIFTY_MOVES or not obeys_clock
    rank = _BEST if is_leisurely else _BEST - plies
    score = sign * (TABLEBASE_WIN - min(abs(distance), MAX_PLY))
    if plies == FIFTY_MOVES and clock and obeys_clock:  # a stored distance may be one ply short
        return Verdict(sign * rank, None)
    return Verdict(sign * rank, score if is_in_time else DRAW)


def _by_distance(root: Root, moves: Sequence[Move]) -> dict[Move, Verdict]:
    core, prober, position, history, _ = root
    past = list(first(history.keys, history.root + 1))[-1 - position.reversible_plies :]
    has_repeated, verdicts = len(set(past)) < len(past), {}
    for move in moves:
        distance, after = core.distance_of_move(prober, 0, move), prober.positions[1]
        if distance == UNKNOWN:
            return {}
        clock = position.halfmove_clock if after.halfmove_clock and distance != 1 else 0  # 1: mate
        distance = 0 if past.count(after.key) > 1 else distance
        verdicts[move] = _verdict(distance, clock, has_repeated, prober.obeys_fifty_moves)
    return verdicts


def _by_outcome(root: Root, moves: Sequence[Move]) -> dict[Move, Verdict]:
    verdicts = {}
    for move in moves:
        outcome = root.core.outcome_of_move(root.prober, 0, move)
        if outcome == UNKNOWN:
            return {}
        counts = abs(outcome) == WIN or not root.prober.obeys_fifty_moves
        sign = (outcome > 0) - (outcome < 0)
        is_clock_running = root.position.halfmove_clock and root.prober.positions[1].halfmove_clock
        is_in_doubt = abs(outcome) == WIN and is_clock_running and root.prober.obeys_fifty_moves
        score = sign * counts * (TABLEBASE_WIN - FIFTY_MOVES)
        verdicts[move] = Verdict(outcome, None if is_in_doubt else score)
    return verdicts


def _load(root: Root) -> bool:
    """Give the prober the root. Return whether a table could hold it."""
    raw_bytes(root.prober.positions[0])[:] = raw_bytes(root.position)
    return root.pieces <= root.prober.max_pieces and not root.position.castling_rooks


def _unrounded(distance: Distance) -> int:
    """The plies up to a zeroing move of the winner's, which a table may have rounded down."""
    return abs(distance) + (distance % 2 == (distance < 0))


def probe_root(root: Root) -> Probe | None:
    if not _load(root) or (outcome := root.core.probe_outcome(root.prober, 0)) == UNKNOWN:
        return None
    distance = root.core.probe_distance(root.prober, 0)
    clock = root.position.halfmove_clock
    is_too_slow = distance != UNKNOWN and clock and clock + _unrounded(distance) > FIFTY_MOVES
    if abs(outcome) == WIN and is_too_slow and root.moves:
        outcome //= 2
    return Probe(_RESULTS[outcome + WIN], None if distance == UNKNOWN else distance)


def rank_moves(root: Root, moves: Sequence[Move]) -> tuple[dict[Move, Verdict], bool]:
    """Verdicts, if the tables cover the root, and whether they rest on distances.

    Without distances only the search can make progress, for which it must go on probing.
    """
    if not _load(root):
        return {}, False
    if verdicts := _by_distance(root, moves):
        return verdicts, True
    return _by_outcome(root, moves), False
