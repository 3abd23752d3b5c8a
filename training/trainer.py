"""Trains a model on shards, a round at a time, with a checkpoint after each."""

import hashlib
import json
import time
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from engine.cli import UserError, require_file_path, warn, write_atomically
from engine.progress import Report, progress
from training.checkpoints import Journal, restore_checkpoint, save_checkpoint
from training.dataset import Aim, Dataset
from training.descent import Descent
from training.models import Model
from training.plots import plot_losses
from training.shards import find_shards

_FINAL_RATE_SHARE = 0.005
_STEPS_BETWEEN_REPORTS = 64


@dataclass(frozen=True, kw_only=True)
class Recipe:
    """The learning rate falls in a straight line, from `rate` to almost nothing."""

    epochs: int = 8
    rate: float = 0.002
    batch: int = 4096
    result_share: float = 0.05  # more needs more games, or their results are learned by heart
    spread: int = 400
    hindsight: float = 0.0
    seed: int = 1
    buffer_megabytes: int = 1024


def beside(path: Path, suffix: str) -> Path:
    return path.with_name(path.name + suffix)


class Training:
    """One run, from a model's first values to the file `out`. It resumes from a checkpoint."""

    def __init__(
        self, model: Model, folders: Sequence[Path], recipe: Recipe, out: Path, threads: int
    ) -> None:
        require_file_path(out)
        self._recipe, self._out, self._checkpoint = recipe, out, beside(out, ".checkpoint")
        self._descent = Descent(model, threads, recipe.result_share)
        start = hashlib.sha256(model.encode()).hexdigest()[:12]
        described = {**asdict(recipe), "starting_values": start}
        shards = find_shards(folders)
        self._journal = Journal(described, [path.name for path in shards])
        if self._checkpoint.exists():
            self._journal = restore_checkpoint(self._checkpoint, described, self._descent)
            shards = self._same_shards(shards)
            warn(f"resuming from {self._checkpoint}, in epoch {self._journal.epoch + 1}")
        self._data = Dataset(shards, recipe.buffer_megabytes, Aim(recipe.spread, recipe.hindsight))
        self._total = recipe.epochs * self._data.positions
        self._seconds, self._positions_timed = 0.0, 0

    def _same_shards(self, found: list[Path]) -> list[Path]:
        """Games that have arrived since the checkpoint wait for the next run."""
        wanted = set(self._journal.shards)
        if missing := wanted - {path.name for path in found}:
            raise UserError(f"{self._checkpoint} was trained on {min(missing)}, which is missing")
        return [path for path in found if path.name in wanted]

    def run(self) -> dict[str, Any]:
        """Write the model, and beside it the returned summary and a plot."""
        journal = self._journal
        with progress("positions", self._total) as report:
            while journal.epoch < self._recipe.epochs:
                rounds = self._data.rounds(f"{self._recipe.seed} {journal.epoch}")
                for paths in rounds[journal.round :]:
                    self._train_round(paths, report)
                    journal.round += 1
                    save_checkpoint(self._checkpoint, journal, self._descent)
                journal.epoch, journal.round = journal.epoch + 1, 0
        summary = {
            **journal.recipe,
            "shards": len(self._data.sizes),
            "positions": self._data.positions,
            "positions_per_second": round(self._positions_timed / max(self._seconds, 1e-9)),
            "losses": journal.losses,
        }
        write_atomically(self._out, self._descent.model.encode())
        write_atomically(beside(self._out, ".json"), json.dumps(summary, indent=2).encode())
        plot_losses(journal, beside(self._out, ".png"))
        self._checkpoint.unlink()
        return summary

    def _train_round(self, paths: list[Path], report: Report) -> None:
        recipe, journal, started = self._recipe, self._journal, time.perf_counter()
        samples = self._data.load(paths, f"{recipe.seed} {journal.epoch} {journal.round}")
        size, loss = sum(self._data.sizes[path] for path in paths), 0.0
        for step, start in enumerate(range(0, samples.count, recipe.batch)):
            seen = journal.positions_seen + size * start // samples.count
            rate = recipe.rate * max(1 - seen / self._total, _FINAL_RATE_SHARE)
            loss += self._descent.learn(
                samples, start, min(start + recipe.batch, samples.count), rate
            )
            if step % _STEPS_BETWEEN_REPORTS == 0:
                report(seen, describe_losses(journal.losses))
        self._seconds += time.perf_counter() - started
        self._positions_timed += samples.count

        journal.positions_seen += size
        held_out = self._data.validation
        held_out_loss = self._descent.loss(held_out, 0, held_out.count)
        journal.losses.append(
            {
                "epoch": journal.positions_seen / self._data.positions,
                "training": loss / samples.count if samples.count else None,
                "validation": held_out_loss / held_out.count if held_out.count else None,
            }
        )
        report(journal.positions_seen, describe_losses(journal.losses))


def describe_losses(losses: list[dict[str, float | None]]) -> str:
    latest = {
        name: loss for entry in losses[-1:] for name, loss in entry.items() if name != "epoch"
    }
    return ", ".join(f"{name} loss {loss:.6f}" for name, loss in latest.items() if loss is not None)
