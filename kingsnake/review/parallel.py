"""Runs an engine on many jobs at once, on threads, holding only a few of them at any time."""

import threading
from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor

from engine.api import Control, Engine
from engine.formats.text import UnreadableError

_JOBS_PER_THREAD = 3  # so that one long job does not leave the other threads idle


def run_in_order[Job, Outcome](
    jobs: Iterable[Job],
    work: Callable[[Engine, Job, Control], Outcome],
    deliver: Callable[[Job, Outcome], None],
    make_engine: Callable[[], Engine],
    threads: int,
) -> None:
    """Deliver each outcome in its job's turn. After an interrupt, none follows."""
    control, own = Control(), threading.local()
    pending: deque[tuple[Job, Future[Outcome]]] = deque()

    def run(job: Job) -> Outcome:
        if not hasattr(own, "engine"):
            own.engine = make_engine()
        return work(own.engine, job, control)

    def deliver_until(remaining: int) -> None:
        while len(pending) > remaining or (pending and pending[0][1].done()):
            job, future = pending.popleft()
            deliver(job, future.result())

    pool = ThreadPoolExecutor(threads)
    try:
        try:
            for job in jobs:
                pending.append((job, pool.submit(run, job)))
                deliver_until(_JOBS_PER_THREAD * threads)
        except UnreadableError:  # what came before the damage is still done
            deliver_until(0)
            raise
        deliver_until(0)
    finally:
        control.stop()
        pool.shutdown(cancel_futures=True)
