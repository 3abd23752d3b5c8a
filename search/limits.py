"""What ends a search: limits that are fixed beforehand, and signals that come while it runs."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass

_TICK = 0.02  # seconds; on Windows a timed wait ends at the next tick, up to 15.6 ms late
_NAP = 0.0005


@dataclass(frozen=True, kw_only=True)
class Limit:
    """The search ends at the first of these that it reaches. Times are in seconds."""

    time: float | None = None  # answer within this long, which includes the move overhead
    depth: int | None = None
    nodes: int | None = None
    mate: int | None = None  # stop on finding a mate in this many moves or fewer
    clock: float | None = None  # the mover's remaining time, of which the engine picks a share
    increment: float = 0.0
    moves_to_go: int | None = None  # until the clock is next refilled


def limit_for(turn: bool, given: object) -> Limit:
    """Our limit or python-chess's, which has both sides' clocks."""
    if isinstance(given, Limit):
        return given
    import chess.engine  # which is slow to import

    if not isinstance(given, chess.engine.Limit):
        raise TypeError(f"the limit must be a Limit, like Limit(time=1.0), not {given!r}")
    return Limit(
        time=given.time,
        depth=given.depth,
        nodes=given.nodes,
        mate=given.mate,
        clock=given.white_clock if turn else given.black_clock,
        increment=(given.white_inc if turn else given.black_inc) or 0.0,
        moves_to_go=given.remaining_moves,
    )


class Control:
    """Lets another thread steer one search. While it ponders, no time limit applies."""

    def __init__(self, *, ponder: bool = False) -> None:
        self.is_stopped = False
        self.is_pondering = ponder
        self._changed = threading.Condition()

    def stop(self) -> None:
        """End the search now, or as soon as it starts. It still returns a move."""
        self.is_stopped = True
        self.wake()

    def ponder_hit(self) -> None:
        """The opponent played the expected move, so the clock now runs."""
        self.is_pondering = False
        self.wake()

    def wake(self) -> None:
        """Make whoever is in `wait` test their condition again."""
        with self._changed:
            self._changed.notify_all()

    def wait(self, condition: Callable[[], bool], timeout: float | None = None) -> bool:
        """Sleep until the search is stopped or `condition` holds; False if `timeout` came first.

        The hard deadline is such a timeout. So its last tick is spent in naps of `time.sleep`,
        which has a high-resolution timer even on Windows, and it is read from `perf_counter`,
        since `monotonic` ticks there too.
        """
        deadline = None if timeout is None else time.perf_counter() + timeout
        while True:
            with self._changed:
                if self.is_stopped or condition():
                    return True
                left = None if deadline is None else deadline - time.perf_counter()
                if left is None or left > _TICK:
                    self._changed.wait(left and left - _TICK)
                    continue
            if left <= 0:
                return False
            time.sleep(min(left, _NAP))
