"""Runs batches of work: in local processes, or on a Dask cluster."""

import contextlib
import logging
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent import futures
from dataclasses import dataclass
from itertools import islice
from typing import Any

from bench.workers import LostWorkError, Workers
from engine.errors import UserError
from engine.resources import require_full_install

_log = logging.getLogger(__name__)

_CONNECTION_TIMEOUT = 10
_CAPACITY_CHECK_INTERVAL = 1.0
_SECONDS_TO_LEAVE = 5.0


@dataclass(frozen=True)
class Executor:
    """Somewhere to send work. Functions, jobs and outcomes must all be picklable."""

    submit: Callable[..., futures.Future[Any]]
    capacity: Callable[[], int]  # how many jobs can run at once, just now

    def run[Job, Outcome](
        self, work: Callable[[Job], Outcome], jobs: Iterable[Job]
    ) -> Iterator[Outcome]:
        """Outcomes in the order that they end. A job is drawn only once there is room for it."""
        remaining, running = iter(jobs), set[futures.Future[Outcome]]()
        while True:
            room = max(self.capacity(), 1) - len(running)
            running |= {self.submit(work, job) for job in islice(remaining, max(room, 0))}
            if not running:
                return
            done, running = futures.wait(running, _CAPACITY_CHECK_INTERVAL, futures.FIRST_COMPLETED)
            for future in sorted(done, key=lambda future: future.exception() is not None):
                yield future.result()


def give_up_if_worker_leaves() -> None:
    """For a job whose engine has died: whatever ends a Dask worker can end its engines first.

    If this worker goes too, the job never returns, and the scheduler gives it to another.
    """
    if distributed := sys.modules.get("distributed"):
        with contextlib.suppress(ValueError):  # this is no worker
            worker = distributed.get_worker()
            time.sleep(_SECONDS_TO_LEAVE)
            if worker.status.name not in ("running", "paused"):
                raise distributed.Reschedule


def open_executor(
    workers: int, scheduler: str | None = None
) -> contextlib.AbstractContextManager[Executor]:
    """`workers` local processes, or all of a cluster's. Leaving abandons unfinished work."""
    return _cluster(scheduler) if scheduler else _local(workers)


@contextlib.contextmanager
def _local(count: int) -> Iterator[Executor]:
    with contextlib.closing(Workers(count)) as workers:
        yield Executor(workers.submit, lambda: count)


@contextlib.contextmanager
def _cluster(address: str) -> Iterator[Executor]:
    require_full_install("--scheduler")
    try:
        import distributed
    except ImportError as error:
        raise UserError("--scheduler needs Dask: install kingsnake-chess[cluster]") from error
    try:
        client = distributed.Client(address, timeout=_CONNECTION_TIMEOUT, set_as_default=False)
    except (OSError, ValueError) as error:
        raise UserError(f"cannot reach the Dask scheduler at {address}: {error}") from error

    def capacity() -> int:
        if client.status != "running":
            raise UserError(f"lost the Dask scheduler at {address}; finished work is kept")
        return sum(client.nthreads().values())

    with client:
        if not capacity():
            _log.info(f"waiting for a worker to join {address}")
        try:  # the scheduler itself reruns the jobs of a worker that dies
            yield Executor(client.get_executor(pure=False).submit, capacity)
        except (distributed.KilledWorker, futures.CancelledError) as error:
            raise LostWorkError(f"the cluster gave up a job; the rest is kept: {error}") from error
