"""The hard deadline, where a timed wait ends only at a tick of the timer, as on Windows."""

import math
import statistics
import threading
import time

import chess
import pytest

from engine import Control, Engine, Limit
from search import limits

TICK = 1 / 64


def next_tick(moment):
    return math.ceil(moment / TICK) * TICK


class SimulatedTime:
    """A wait is rounded up to milliseconds, and then to a tick. A sleep is up to 0.5 ms late."""

    def __init__(self, now):
        self.now, self.naps = now, 0

    def perf_counter(self):
        return self.now

    def sleep(self, seconds):
        self.now, self.naps = self.now + seconds + 0.0005, self.naps + 1

    def wait(self, timeout):
        self.now = next_tick(self.now + math.ceil(1000 * timeout) / 1000)


@pytest.mark.parametrize("timeout", [0, 0.001, 0.01, 0.016, 0.021, 0.05, 2.5])
def test_a_wait_ends_on_time_wherever_the_ticks_fall(monkeypatch, timeout):
    for start in (100 + step * TICK / 50 for step in range(50)):
        clock, control = SimulatedTime(start), Control()
        monkeypatch.setattr(limits, "time", clock)
        monkeypatch.setattr(control._changed, "wait", clock.wait)
        assert not control.wait(lambda: False, timeout)
        assert 0 <= clock.now - (start + timeout) < 0.001
        assert clock.naps < 25


def test_a_stop_is_heard_in_the_last_tick_too(monkeypatch):
    clock, control = SimulatedTime(0), Control()
    monkeypatch.setattr(limits, "time", clock)
    assert control.wait(lambda: clock.now > 0.003, 0.015)
    assert clock.now < 0.005


@pytest.mark.usefixtures("_stored_core")
def test_no_wait_of_a_real_search_reaches_past_its_deadline(monkeypatch):
    """It notes when each wait is due to end, which a busy machine does not delay."""
    engine, wait, overruns = Engine({"Move Overhead": 0, "Hash": 1}), threading.Condition.wait, []

    def ticking(condition, timeout=None):
        if timeout is not None:
            ends.append(next_tick(time.perf_counter() + timeout))
            timeout = ends[-1] - time.perf_counter()
        return wait(condition, timeout)

    monkeypatch.setattr(threading.Condition, "wait", ticking)
    for _ in range(15):
        ends, started = [0], time.perf_counter()
        assert engine.search(chess.Board(), Limit(time=0.05)).time >= 0.05
        overruns.append(max(ends) - (started + 0.05))
    assert statistics.median(overruns) < 0
