"""What engines and their runner have said to each other, as lines of a log."""

import datetime
from collections.abc import Mapping

from bench.engines.connection import Traffic
from engine.errors import printable

_LINES_BESIDE_A_FAULT, _THEIR_WIDTH = 8, 160


def log_lines(traffic: Mapping[str, Traffic]) -> list[str]:
    """The traffic of several engines, by their names, in the order of time."""
    lines = [(at, f"{name} {line}") for name, own in traffic.items() for at, line in own]
    return [
        f"{datetime.datetime.fromtimestamp(at):%H:%M:%S.%f} {printable(line)}"
        for at, line in sorted(lines, key=lambda timed: timed[0])
    ]


def last_lines(traffic: Traffic) -> list[str]:
    """A long line loses its middle: the end of a `position` is what matters."""
    half, lines = (
        _THEIR_WIDTH // 2,
        (printable(line) for _, line in traffic[-_LINES_BESIDE_A_FAULT:]),
    )
    return [f"{s[:half]} ... {s[-half:]}" if len(s) > _THEIR_WIDTH else s for s in lines]
