"""Practical play: expectiminimax at the root, where the opponent's reply is a chance node.

Minimax assumes the best reply, and so sets no traps. Here, among moves that are nearly the best,
the one is played whose likely replies lose the most. Depth on the main line is worth more than
exact values off it, so each question is put as a null window.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from bitboards.layout import NO_MOVE, Move, Position
from eval.layout import Score
from eval.outcomes import Scale
from search.alphabeta.layout import Table, Worker
from search.core import Core
from search.handicap import Opponent
from search.layout import DECISIVE, EXACT, INFINITE, LOWER, Depth
from search.results import Finding

# These are in the centipawns that are shown.
MARGIN = 20  # the most true value that is given up
_COST = 12  # what an alternative is taken to give up
_GUESSWORK = 1
_AHEAD = 50  # from here on, the best move is played
_ERRORS = (30, 80, 200)  # a smaller one could be the search's own noise
_SPREAD = 150  # of the curve from scores to results

_LEAST_DEPTH, _SCREENING_PLIES, _REPLY_PLIES = 8, 4, 4
_GLANCE = 3
_ALTERNATIVES, _REPLIES, _LEAST_CHANCE = 3, 6, 0.1


class PracticalPlay(NamedTuple):
    """`glance` is a table for the opponent's view, which must not profit from our deep search."""

    core: Core
    worker: Worker
    glance: Table
    policy: Callable[[Position], dict[Move, float]]
    opponent: Opponent
    scale: Scale

    def choose(self, best: Finding, moves: Sequence[Move]) -> Finding:
        is_open = -DECISIVE < best.score < self._units(_AHEAD)
        if not is_open or best.bound != EXACT or best.depth < _LEAST_DEPTH:
            return best
        floor = best.score - self._units(MARGIN)
        cost = self._result(best.score) - self._result(best.score - self._units(_COST))
        hopes = {
            move: self._expected(move, best.score, best.depth) - cost
            for move in self._alternatives(best, moves, floor)
        }
        to_beat = self._expected(best.moves[0], best.score, best.depth) if hopes else math.inf
        for move in sorted(hopes, key=hopes.__getitem__, reverse=True):
            if hopes[move] > to_beat and self._reaches(move, NO_MOVE, best.depth - 1, floor):
                return Finding((move,), floor, LOWER, best.depth, best.selective_depth)
        return best

    def _units(self, centipawns: int) -> Score:
        return round(centipawns * self.scale.even_chance / 100)

    def _reaches(self, move: Move, reply: Move, depth: Depth, score: Score) -> bool:
        found = self.core.search_after(self.worker, move, reply, depth, score - 1, score)
        return found >= score and self.worker.nodes < self.worker.node_limit

    def _alternatives(self, best: Finding, moves: Sequence[Move], floor: Score) -> Iterator[Move]:
        """The moves that were hardest to refute are the likeliest to be nearly as good."""
        others = [move for move in moves if move != best.moves[0]]
        others.sort(key=lambda move: -self.worker.effort[move % len(self.worker.effort)])
        for move in others[:_ALTERNATIVES]:
            if self._reaches(move, NO_MOVE, best.depth - _SCREENING_PLIES, floor):
                yield move

    def _replies(self, move: Move, our_depth: Depth) -> dict[Move, float]:
        """How likely the opponent is to play the best reply, and each of the natural ones."""
        core, worker, play = self.core, self.worker, self.opponent.play
        play = replace(play, sway=max(play.sway, _GUESSWORK))
        soundest = core.likeliest_reply(worker, move)
        if soundest == NO_MOVE:
            return {}
        policy = self.policy(worker.stack[1].position)
        replies = {soundest, *sorted(policy, key=policy.__getitem__)[-_REPLIES:]}
        depth = min(round(math.log2(play.nodes / 20) * 0.6), our_depth // _GLANCE)
        table, worker.table = worker.table, self.glance
        scores = {
            r: -core.search_after(worker, move, r, depth, -INFINITE, INFINITE) for r in replies
        }
        worker.table = table
        return {r: chance for r, chance in play.chances(policy, scores).items() if r != soundest}

    def _result(self, score: Score) -> float:
        lead = self.scale.centipawns(score) + self.opponent.weakness
        return 0.5 + 0.5 * math.tanh(lead / _SPREAD / 2)

    def _expected(self, move: Move, score: Score, depth: Depth) -> float:
        """Results are averaged, not scores: a huge error wins no more than one game."""
        expected = self._result(score)
        for reply, chance in self._replies(move, depth).items():
            reached = score
            for error in map(self._units, _ERRORS if chance >= _LEAST_CHANCE else ()):
                if not self._reaches(move, reply, depth - _REPLY_PLIES, score + error):
                    break
                reached = score + error * 3 // 2
            expected += chance * (self._result(reached) - self._result(score))
        return expected
