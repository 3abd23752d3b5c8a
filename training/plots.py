"""Draws the loss curves of a training run."""

import io
from pathlib import Path

from engine.cli import warn, write_atomically
from training.checkpoints import Journal


def plot_losses(journal: Journal, path: Path) -> None:
    try:
        from matplotlib.figure import Figure
    except ImportError:
        warn("the loss curves were not drawn: that needs kingsnake-chess[plots]")
        return
    figure = Figure(figsize=(7, 4), layout="constrained")
    axes = figure.subplots()
    for curve, label in ("training", "training"), ("validation", "held-out games"):
        points = [(e["epoch"], e[curve]) for e in journal.losses if e[curve] is not None]
        if points:
            axes.plot(*zip(*points, strict=True), marker=".", label=label)
    axes.set(xlabel="epoch", ylabel="mean squared error")
    axes.grid(alpha=0.3)
    axes.legend()
    image = io.BytesIO()
    figure.savefig(image, format="png", dpi=120)
    write_atomically(path, image.getvalue())
