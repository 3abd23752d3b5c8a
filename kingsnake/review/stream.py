"""Reviews many games at once, on threads, holding only a few of them at any time."""

import threading
from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass

from engine.api import Control, Engine, Limit
from engine.formats.pgn import PgnRecord
from engine.formats.text import BadRecord
from kingsnake.review.judging import Review, review_game
from kingsnake.review.notes import drop_earlier_review

_GAMES_PER_THREAD = 3  # so that one long game does not leave the other threads idle


@dataclass(frozen=True)
class Reviewed:
    number: int
    record: PgnRecord
    outcome: Review | BadRecord


def review_games(
    records: Iterable[PgnRecord],
    make_engine: Callable[[], Engine],
    limit: Limit,
    threads: int,
    deliver: Callable[[Reviewed], None],
) -> None:
    """Deliver each game in order. After an interrupt, those that are finished still are."""
    control, own = Control(), threading.local()

    def review(number: int, record: PgnRecord) -> Reviewed | None:
        if isinstance(record.game, BadRecord):
            return Reviewed(number, record, record.game)
        if not hasattr(own, "engine"):
            own.engine = make_engine()
        drop_earlier_review(record.game)
        try:
            outcome: Review | BadRecord = review_game(own.engine, record.game, limit, control)
        except ValueError as error:  # a null move has left a king in check
            outcome = BadRecord(record.line, str(error))
        return None if control.is_stopped else Reviewed(number, record, outcome)

    pending: deque[Future[Reviewed | None]] = deque()

    def deliver_until(remaining: int) -> None:
        while len(pending) > remaining:
            reviewed = pending[0].result()
            pending.popleft()
            if reviewed:
                deliver(reviewed)

    with ThreadPoolExecutor(threads) as pool:
        try:
            for number, record in enumerate(records, 1):
                pending.append(pool.submit(review, number, record))
                deliver_until(_GAMES_PER_THREAD * threads)
            deliver_until(0)
        except KeyboardInterrupt:
            control.stop()
            deliver_until(0)
            raise
        finally:
            control.stop()
