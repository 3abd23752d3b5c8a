"""Counts the CPU time that work takes, here and in the executor's workers."""

import contextlib
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial

import psutil

from bench.executor import Executor


def _children_seconds() -> dict[int, float]:
    seconds = {}
    for child in psutil.Process().children(recursive=True):
        with contextlib.suppress(psutil.Error):
            seconds[child.pid] = sum(child.cpu_times()[:2])
    return seconds


def _timed[Job, Outcome](work: Callable[[Job], Outcome], job: Job) -> tuple[Outcome, float]:
    """The time includes that of the engines which the job runs."""
    before, started = _children_seconds(), time.thread_time()
    outcome = work(job)
    engines = sum(now - before.get(pid, 0) for pid, now in _children_seconds().items())
    return outcome, time.thread_time() - started + engines


class Meter:
    """Passes this process's own time on to `charge`, with any that is reported to it."""

    def __init__(self, charge: Callable[[float], None]) -> None:
        self._charge, self._charged_until = charge, time.process_time()

    def update(self, seconds_elsewhere: float = 0.0) -> None:
        since, self._charged_until = self._charged_until, time.process_time()
        self._charge(self._charged_until - since + seconds_elsewhere)


@dataclass(frozen=True)
class MeteredExecutor(Executor):
    meter: Meter

    def run[Job, Outcome](
        self, work: Callable[[Job], Outcome], jobs: Iterable[Job]
    ) -> Iterator[Outcome]:
        for outcome, seconds in super().run(partial(_timed, work), jobs):
            yield outcome
            self.meter.update(seconds)
