"""Practical play at the root: expectiminimax, where the opponent's reply is a chance node.

Minimax assumes the best reply, and so sets no traps. Here each of the leading moves gets a bias for
what its likely replies would lose, and the next iteration decides whether that makes up for its
score. Depth on the main line is worth more than exact values off it, so few nodes go to this, and
each question is put as a null window.
"""

import math
from collections.abc import Callable, Mapping
from typing import NamedTuple

from bitboards.layout import NO_MOVE, Move, Position
from eval.layout import Score
from search.alphabeta.deepening import IterativeDeepening
from search.alphabeta.layout import Table, Worker
from search.core import Core
from search.handicap import Opponent
from search.layout import DECISIVE, INFINITE, Depth
from search.results import Finding

MARGIN = 20  # the largest bias
_HOPELESS, _AHEAD = -1000, 200  # outside these, the best move is played
_ERRORS = (40, 100, 250)  # a smaller one could be the search's own noise
_SPREAD = 300  # of the curve from scores to results

_NODE_SHARE = 0.05  # once this is spent, the biases stay as they are for an iteration
_LEAST_LEAD = 10  # until we have searched this many times its nodes, it sees what we could set
_CANDIDATES, _REPLIES, _LEAST_CHANCE = 3, 4, 0.1
_REPLY_PLIES = 3  # how much less deeply a reply is searched than the main line


def _result(score: float) -> float:
    return 0.5 + 0.5 * math.tanh(score / _SPREAD)


def _score(result: float) -> float:
    return _SPREAD * math.atanh(2 * result - 1)


class ChanceNodes(NamedTuple):
    """`glance` is a table for the opponent's view, which must not profit from our deep search."""

    core: Core
    worker: Worker
    glance: Table
    policy: Callable[[Position], dict[Move, float]]
    opponent: Opponent

    def gain(self, move: Move, score: Score, depth: Depth) -> float:
        """What the likely replies add to a move, if the soundest holds it to `score`.

        Results are averaged, not scores: a huge error wins no more than one game.
        """
        expected = _result(score)
        for reply, chance in self._doubtful_replies(move).items():
            reached = score
            for error in _ERRORS:
                if not self._reaches(move, reply, depth - _REPLY_PLIES, score + error):
                    break
                reached = score + error
            expected += chance * (_result(reached) - _result(score))
        return _score(expected) - score

    def _reaches(self, move: Move, reply: Move, depth: Depth, score: Score) -> bool:
        return self.core.search_after(self.worker, move, reply, depth, score - 1, score) >= score

    def _doubtful_replies(self, move: Move) -> dict[Move, float]:
        """The opponent's chance of playing each likely reply, other than the soundest."""
        core, worker, play = self.core, self.worker, self.opponent.play
        soundest = core.likeliest_reply(worker, move)
        if soundest == NO_MOVE:
            return {}
        policy = self.policy(worker.stack[1].position)
        replies = {soundest, *sorted(policy, key=policy.__getitem__)[-_REPLIES:]}
        table, worker.table = worker.table, self.glance
        depth = self.opponent.foresight
        seen = {r: -core.search_after(worker, move, r, depth, -INFINITE, INFINITE) for r in replies}
        worker.table = table
        chances = play.chances(policy, seen)
        return {r: chances[r] for r in replies - {soundest} if chances[r] >= _LEAST_CHANCE}


class TrapSetting(IterativeDeepening):
    """Iterative deepening of one line, which looks for traps between the iterations."""

    def __init__(self, chance_nodes: ChanceNodes, ranks: Mapping[Move, int]) -> None:
        super().__init__(chance_nodes.core, chance_nodes.worker, ranks, 1)
        self._chance_nodes, self._spent = chance_nodes, 0

    def iterate(self, depth: int, on_bound: Callable[[Finding], None]) -> bool:
        best, nodes = self.findings[0], self.nodes
        has_lead = nodes >= _LEAST_LEAD * self._chance_nodes.opponent.play.nodes
        if not _HOPELESS < best.score < _AHEAD:
            self._favour({})
        elif has_lead and best.depth > _REPLY_PLIES and self._spent <= _NODE_SHARE * nodes:
            gain = self._chance_nodes.gain
            self._favour({move: gain(move, best.score, best.depth) for move in self._candidates()})
            self._spent += self.nodes - nodes
        return super().iterate(depth, on_bound)

    def _candidates(self) -> list[Move]:
        """The moves that were hardest to refute are the likeliest to be nearly the best."""
        best = self.findings[0].moves[0]
        return sorted(self._ranks, key=lambda m: (m != best, -self.effort(m)))[:_CANDIDATES]

    def _favour(self, gains: Mapping[Move, float]) -> None:
        """Keep the gains' differences, as far as the margin allows."""
        floor = max(min(gains.values()), max(gains.values()) - MARGIN) if gains else 0
        (variation,), bias = self._variations, self._worker.bias
        before = bias[variation.line.moves[0]]
        for move in self._ranks:
            bias[move] = round(max(gains.get(move, floor) - floor, 0))
        if abs(variation.score) < DECISIVE:
            variation.score += bias[variation.line.moves[0]] - before
