"""Time management: how long to think.

The hard limit interrupts a search wherever it is. The soft limit is consulted between iterations,
and stretches or shrinks with how sure the search is of its move.
"""

import math
from dataclasses import dataclass, field

from bitboards.layout import Move
from eval.layout import Score
from search.limits import Limit
from search.tuning import Tuning

_FORCED_MOVE_TIME = 0.002  # enough for a score and a reply to ponder on


@dataclass
class Budget:
    """The time for one move, in seconds, and the iterations that it has paid for so far."""

    tuning: Tuning
    soft: float = math.inf
    hard: float = math.inf
    scale: float = 1.0
    _moves: list[Move] = field(default_factory=list)
    _scores: list[Score] = field(default_factory=list)

    def note_iteration(self, move: Move, score: Score, effort: float) -> None:
        """Adapt to an iteration in which the best move took the share `effort` of all nodes."""
        self._moves.append(move)
        self._scores.append(score)
        if self.tuning.adaptive_time and len(self._moves) > self.tuning.falling_score_iterations:
            self.scale = self._instability() * self._score_drop() * self._node_share(effort)

    def is_spent(self, elapsed: float) -> bool:
        """Whether to play now instead of starting another iteration."""
        return elapsed >= self.soft * self.scale

    def _instability(self) -> float:
        """A move that has only just become the best deserves a second, deeper look."""
        tuning, streak = self.tuning, 0
        for earlier in reversed(self._moves[-tuning.stable_iterations - 1 : -1]):
            if earlier != self._moves[-1]:
                break
            streak += 1
        relief = (tuning.unstable_percent - tuning.stable_percent) / tuning.stable_iterations
        return (tuning.unstable_percent - relief * streak) / 100

    def _score_drop(self) -> float:
        """A falling score means trouble, which more time may still avoid."""
        tuning = self.tuning
        fall = self._scores[-1 - tuning.falling_score_iterations] - self._scores[-1]
        percent = 100 + 100 * fall / tuning.falling_score_span
        return min(max(percent, tuning.rising_score_percent), tuning.falling_score_percent) / 100

    def _node_share(self, effort: float) -> float:
        """When the other moves are refuted with hardly any nodes, the choice is clear."""
        return (self.tuning.effort_base_percent - self.tuning.effort_slope_percent * effort) / 100


def plan_budget(
    tuning: Tuning,
    limit: Limit,
    overhead: float,
    pieces: int,
    is_forced: bool = False,
    may_ponder: bool = False,
) -> Budget:
    """`overhead` is what each move loses between the engine and the clock.

    The fewer `pieces` are on the board, the fewer moves are left that can change the result.
    """
    budget = Budget(tuning)
    if limit.clock is not None:
        moves = tuning.planned_moves + pieces * tuning.planned_moves_percent / 100
        if limit.increment <= 0:
            moves += tuning.sudden_death_moves
        horizon = tuning.reserved_moves
        if limit.moves_to_go is not None and limit.moves_to_go > 0:
            moves = min(moves, limit.moves_to_go)
            horizon = min(horizon, limit.moves_to_go)
        surplus = max(limit.increment, 0.0) - overhead
        reserve = (1 + tuning.spare_moves) * overhead + horizon * max(-surplus, 0.0)
        usable = max(limit.clock - reserve, 0.0)
        planned = usable / moves + max(surplus, 0.0) * tuning.increment_percent / 100
        if may_ponder:
            planned *= tuning.ponder_percent / 100
        most = usable * tuning.largest_clock_percent
        budget.hard = min(planned * tuning.hard_limit_percent, most) / 100
        budget.soft = min(planned, budget.hard) * 100 / tuning.overshoot_percent
        if is_forced:
            budget.soft = min(budget.soft, _FORCED_MOVE_TIME)
    if limit.time is not None:
        budget.hard = min(budget.hard, max(limit.time - overhead, limit.time / 2, 0.0))
    return budget
