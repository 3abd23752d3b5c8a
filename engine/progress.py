"""Shows how long work is going: a bar on a terminal, and plain lines anywhere else."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from engine.cli import printable, warn

Report = Callable[[int, str], None]  # how much is done, and the result so far

_SECONDS_BETWEEN_LINES = 5.0


@contextmanager
def progress(unit: str, total: int | None) -> Iterator[Report]:
    """All of it goes to standard error, which leaves standard output to the results."""
    with (_bar if sys.stderr.isatty() else _lines)(unit, total) as report:
        yield report


@contextmanager
def _lines(unit: str, total: int | None) -> Iterator[Report]:
    next_line = 0.0

    def report(done: int, status: str) -> None:
        nonlocal next_line
        if (total is not None and done >= total) or time.monotonic() >= next_line:
            next_line = time.monotonic() + _SECONDS_BETWEEN_LINES
            warn(f"{done}/{total or '?'} {unit}  {status}".rstrip())

    yield report


@contextmanager
def _bar(unit: str, total: int | None) -> Iterator[Report]:
    from rich import progress as bars
    from rich.console import Console

    columns = (
        bars.BarColumn(bar_width=16),
        bars.MofNCompleteColumn(),
        bars.TextColumn(unit),
        bars.TimeRemainingColumn(),
        bars.TextColumn("{task.description}", markup=False),
    )
    with bars.Progress(
        *columns, console=Console(stderr=True), refresh_per_second=2, redirect_stdout=False
    ) as bar:
        task = bar.add_task("", total=total)
        yield lambda done, status: bar.update(task, completed=done, description=printable(status))
