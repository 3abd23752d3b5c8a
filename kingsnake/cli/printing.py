"""Results go to standard output. Messages and progress go to standard error."""

import json
import logging
import sys
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager

from bench.progress import Report
from engine.errors import printable

_SECONDS_BETWEEN_LINES = 5.0


def print_json(results: object) -> None:
    print(json.dumps(results, indent=2, allow_nan=False))


def print_table(rows: list[list[str]]) -> None:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for label, *cells in rows:
        padded = (cell.rjust(width) for cell, width in zip(cells, widths[1:], strict=True))
        print(printable("  ".join([label.ljust(widths[0]), *padded])).rstrip())


def warn(message: object) -> None:
    print(printable(message), file=sys.stderr, flush=True)


class _Messages(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        warn(record.getMessage())


def show_logs() -> None:
    for logger in map(logging.getLogger, ("kingsnake", "bench")):
        logger.handlers = [_Messages()]
        logger.setLevel(logging.INFO)


def progress(unit: str, total: int | None) -> AbstractContextManager[Report]:
    """A bar on a terminal, and plain lines anywhere else."""
    return (_bar if sys.stderr.isatty() else _lines)(unit, total)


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
