"""Draws a training run's losses, a lineage's Elo, and the paths of tuned parameters."""

import contextlib
import io
import logging
import math
from collections.abc import Iterator, Mapping, Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from bench.match.statistics import Estimate
from kingsnake.outputs import write_atomically

_log = logging.getLogger(__name__)
if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


def _can_draw(path: Path) -> bool:
    if not (is_installed := find_spec("matplotlib") is not None):
        _log.warning(f"{path} was not drawn: that needs Matplotlib (pip install matplotlib)")
    return is_installed


@contextlib.contextmanager
def _figure(path: Path, width: float, height: float) -> Iterator[Figure]:
    from matplotlib.figure import Figure

    figure, image = Figure(figsize=(width, height), layout="constrained"), io.BytesIO()
    yield figure
    figure.savefig(image, format="png", dpi=120)
    write_atomically(path, image.getvalue())


@contextlib.contextmanager
def _chart(path: Path, across: str, up: str) -> Iterator[Axes]:
    with _figure(path, 7, 4) as figure:
        axes = figure.subplots()
        axes.set(xlabel=across, ylabel=up)
        axes.grid(alpha=0.3)
        yield axes


def plot_losses(losses: Sequence[Mapping[str, float | None]], path: Path) -> None:
    if _can_draw(path):
        with _chart(path, "epoch", "mean squared error") as axes:
            for curve, label in ("training", "training"), ("validation", "held-out games"):
                if points := [(e["epoch"], e[curve]) for e in losses if e[curve] is not None]:
                    axes.plot(*zip(*points, strict=True), marker=".", label=label)
            axes.legend()


def plot_ratings(ratings: Sequence[tuple[int, Estimate]], path: Path) -> None:
    """Each rating comes with its number of positions."""
    if _can_draw(path):
        with _chart(path, "million positions", "Elo over the founder, with 95% interval") as axes:
            millions = [positions / 1e6 for positions, _ in ratings]
            axes.plot(millions, [rating.elo for _, rating in ratings], marker="o")
            axes.vlines(millions, [r.low for _, r in ratings], [r.high for _, r in ratings])


def plot_paths(names: Sequence[str], points: Sequence[tuple[int, list[float]]], path: Path) -> None:
    """A small chart for each parameter. A point is a number of pairs, and all values by then."""
    columns = math.ceil(len(names) ** 0.5)
    rows = math.ceil(len(names) / columns)
    if _can_draw(path):
        with _figure(path, 1 + 3 * columns, 1 + 2 * rows) as figure:
            figure.supxlabel("games")
            for index, name in enumerate(names):
                axes = figure.add_subplot(rows, columns, index + 1)
                axes.plot(*zip(*((2 * pairs, now[index]) for pairs, now in points), strict=True))
                axes.set_title(name, fontsize=9, parse_math=False)
