"""Practical play at the root: expectiminimax, where the opponent's reply is a chance node.

Minimax assumes the best reply, and so sets no traps. Here each of the leading moves gets a bias for
what its likely replies would lose, and the next iteration decides whether that makes up for its
score. Depth on the main line is worth more than exact values off it, so few nodes go to this.
"""

import math
from collections.abc import Callable, Mapping
from statistics import fmean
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
_WORST, _BEST = -80, 200  # the window for a reply's value, around the best move's score
_TRUST = 0.25  # of a foreseen error: most of it is a wrong guess, or the search's own noise
_SPREAD = 300  # of the curve from scores to results

_NODE_SHARE = 0.1  # once this is spent, the biases stay as they are for an iteration
_LEAST_LEAD = 3  # until we have searched this many times its nodes, it sees what we could set
_CANDIDATES, _REPLIES, _LEAST_CHANCE = 3, 4, 0.05
_REPLY_PLIES = 3  # how much less deeply a reply is searched than the main line


def _result(score: float) -> float:
    return 0.5 + 0.5 * math.tanh(score / _SPREAD)


def _score(result: float) -> float:
    return _SPREAD * math.atanh(2 * result - 1)


class ChanceNodes(NamedTuple):
    """`glance` is a table for the opponent's view, which must not profit from our deep search."""

    core: Core
    worker: Worker
    table: Table
    glance: Table
    policy: Callable[[Position], dict[Move, float]]
    opponent: Opponent

    def gain(self, move: Move, score: Score, depth: Depth) -> float:
        """What the likely replies add to a move, beside the soundest. The best move has `score`.

        Results are averaged, not scores: a huge error wins no more than one game.
        """
        chances = self._likely_replies(move)
        if len(chances) < 2:
            return 0.0
        alpha, beta, results = score + _WORST, score + _BEST, []
        for reply in chances:
            value = self.core.search_after(self.worker, move, reply, depth, alpha, beta)
            results.append(_result(max(alpha, min(value, beta))))
        return _TRUST * (_score(fmean(results, list(chances.values()))) - _score(min(results)))

    def _likely_replies(self, move: Move) -> dict[Move, float]:
        """The opponent's chance of playing the soundest reply, and each other likely one."""
        core, worker, play = self.core, self.worker, self.opponent.play
        soundest = core.likeliest_reply(worker, move)
        if soundest == NO_MOVE:
            return {}
        policy = self.policy(worker.stack[1].position)
        replies = {soundest, *sorted(policy, key=policy.__getitem__)[-_REPLIES:]}
        worker.table, depth = self.glance, self.opponent.foresight
        seen = {r: -core.search_after(worker, move, r, depth, -INFINITE, INFINITE) for r in replies}
        worker.table = self.table
        chances = play.chances(policy, seen)
        return {r: c for r, c in chances.items() if c >= _LEAST_CHANCE or r == soundest}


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
            gain, plies = self._chance_nodes.gain, best.depth - _REPLY_PLIES
            self._favour({move: gain(move, best.score, plies) for move in self._candidates()})
            self._spent += self.nodes - nodes
        return super().iterate(depth, on_bound)

    def _candidates(self) -> list[Move]:
        """The moves that were hardest to refute are the likeliest to be nearly the best."""
        best = self.findings[0].moves[0]
        return sorted(self._ranks, key=lambda m: (m != best, -self.effort(m)))[:_CANDIDATES]

    def _favour(self, gains: Mapping[Move, float]) -> None:
        """Keep the gains' differences, as far as the margin allows. Other moves are average."""
        known = list(gains.values()) or [0.0]
        floor, usual = max(min(known), max(known) - MARGIN), fmean(known)
        (variation,), bias = self._variations, self._worker.bias
        before = bias[variation.line.moves[0]]
        for move in self._ranks:
            bias[move] = round(max(gains.get(move, usual) - floor, 0))
        if abs(variation.score) < DECISIVE:
            variation.score += bias[variation.line.moves[0]] - before
