"""Runs batches of work: in local processes, or on a Dask cluster."""

import contextlib
import logging
import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent import futures
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass
from itertools import islice
from multiprocessing.connection import Connection
from typing import Any, TypeVar

import psutil

from engine.errors import UserError
from engine.resources import require_full_install

_log = logging.getLogger(__name__)
Job = TypeVar("Job")
Outcome = TypeVar("Outcome")

_CONNECTION_TIMEOUT = 10
_CAPACITY_CHECK_INTERVAL = 1.0
_SECONDS_TO_LEAVE = 5.0
_LARGEST_POOL = 61  # Windows allows no more workers in one


class LostWorkError(UserError):
    """A job died with its worker. Trying again may well succeed."""


@dataclass(frozen=True)
class Executor:
    """Somewhere to send work. Functions, jobs and outcomes must all be picklable."""

    submit: Callable[..., futures.Future[Any]]
    capacity: Callable[[], int]  # how many jobs can run at once, just now

    def run(self, work: Callable[[Job], Outcome], jobs: Iterable[Job]) -> Iterator[Outcome]:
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


def _follow_parent(lifeline: Connection) -> None:
    """End this worker, and the engines that it runs, when its parent lets go or is killed."""

    def watch() -> None:
        with contextlib.suppress(EOFError, OSError):
            lifeline.recv()
        for child in psutil.Process().children(recursive=True):
            with contextlib.suppress(psutil.Error):
                child.kill()
        os._exit(0)

    # Ctrl-C reaches every process. Only the parent acts on it, or engines would seem to crash.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()


@contextlib.contextmanager
def _local(workers: int) -> Iterator[Executor]:
    context = multiprocessing.get_context("spawn")
    lifeline, grip = context.Pipe(duplex=False)
    sizes = [min(left, _LARGEST_POOL) for left in range(workers, 0, -_LARGEST_POOL)]
    pools = [futures.ProcessPoolExecutor(n, context, _follow_parent, (lifeline,)) for n in sizes]
    jobs: list[list[futures.Future[Any]]] = [[] for _ in pools]

    def submit(work: Callable[..., Any], *arguments: Any) -> futures.Future[Any]:
        """To the pool that has the most idle workers."""
        jobs[:] = [[job for job in given if not job.done()] for given in jobs]
        chosen = max(range(len(pools)), key=lambda index: sizes[index] - len(jobs[index]))
        jobs[chosen].append(pools[chosen].submit(work, *arguments))
        return jobs[chosen][-1]

    try:
        yield Executor(submit, lambda: workers)
    except BrokenProcessPool as error:
        raise LostWorkError("a worker process was killed; finished work is kept") from error
    finally:
        grip.close()
        for pool in pools:
            pool.shutdown(cancel_futures=True)
        lifeline.close()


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
