"""Trains a model on shards, a round at a time, with a checkpoint after each."""

import hashlib
import json
import logging
import time
from collections.abc import Callable, Collection, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from bench.progress import Progress, Report
from engine.errors import UserError
from eval.nnue.network_file import bucket_count
from kingsnake.outputs import write_atomically
from kingsnake.plots import plot_losses
from kingsnake.training.trainer.checkpoints import ADVICE, Journal, read_checkpoint, save_checkpoint
from kingsnake.training.trainer.dataset import Dataset
from kingsnake.training.trainer.descent import GradientDescent
from kingsnake.training.trainer.models import LinearModel, Model, PolicyModel
from kingsnake.training.trainer.recipe import Recipe

_log = logging.getLogger(__name__)
CHECKPOINT, REPORT, PLOT = ".checkpoint", ".json", ".png"

_FINAL_RATE_SHARE = 0.005
_STEPS_BETWEEN_REPORTS = 64


def beside(path: Path, suffix: str) -> Path:
    return path.with_name(path.name + suffix)


def _shape_of(model: Model) -> dict[str, Any]:
    buckets = bucket_count(model.king_buckets)
    kinds = {"linear": isinstance(model, LinearModel), "policy": isinstance(model, PolicyModel)}
    return {**kinds, "width": model.width, "king_buckets": buckets}


class Training:
    """One run, from a model's first values to the file `out`.

    A checkpoint goes on with its own model, recipe and shards. It is refused only if it differs in
    one of the `required` settings: the recipe's, the shape, `starting_values` or `shards`.
    `start` is the file that the model came from, before it grew or got a head.
    """

    def __init__(
        self,
        model: Model,
        shards: Sequence[Path],
        recipe: Recipe,
        out: Path,
        threads: int,
        required: Collection[str] = (),
        start: Path | None = None,
    ) -> None:
        self._out, self._checkpoint = out, beside(out, CHECKPOINT)
        start_name = hashlib.sha256(start.read_bytes() if start else model.encode()).hexdigest()
        described = {**asdict(recipe), **_shape_of(model), "starting_values": start_name[:12]}
        if self._checkpoint.exists():
            journal, self._descent = read_checkpoint(self._checkpoint, threads, model.king_buckets)
            recipe = journal.stored_recipe()
            journal.recipe |= asdict(recipe) | _shape_of(self._descent.model)
            for name in (name for name in required if name != "shards"):
                if (stored := journal.recipe.get(name)) != described[name]:
                    cause = f"is of training with {name} {stored}"
                    raise UserError(f"{self._checkpoint} {cause}: {ADVICE}")
            wanted = set(journal.shards)  # games that have arrived since wait for the next run
            if "shards" in required and (missing := wanted - {path.name for path in shards}):
                raise UserError(f"{self._checkpoint} needs {min(missing)}, which is missing")
            shards = [path for path in shards if path.name in wanted]
            self._data = Dataset(shards, recipe, threads, journal.recipe["policy"])
            _log.info(f"resuming from {self._checkpoint}, in epoch {journal.epoch + 1}")
        else:
            self._descent = GradientDescent(model, threads, recipe)
            self._data = Dataset(shards, recipe, threads, described["policy"])
            journal = Journal(described, [path.name for path in self._data.sizes])
        self._journal, self._recipe = journal, recipe
        self._total = recipe.epochs * self._data.positions
        self._seconds, self._positions_timed = 0.0, 0

    def run(
        self, progress: Progress, on_checkpoint: Callable[[], None] = lambda: None
    ) -> dict[str, Any]:
        """Write the model, and beside it the returned summary and a plot."""
        journal, data = self._journal, self._data
        with progress("positions", self._total) as report:
            while journal.epoch < self._recipe.epochs:
                rounds = data.rounds(f"{self._recipe.seed} {journal.epoch}")
                # Shards may have gone since the checkpoint, and the schedule is of those left.
                done = sum(data.sizes[path] for paths in rounds[: journal.round] for path in paths)
                journal.positions_seen = journal.epoch * data.positions + done
                for paths in rounds[journal.round :]:
                    self._train_round(paths, report)
                    journal.round += 1
                    save_checkpoint(self._checkpoint, journal, self._descent)
                    on_checkpoint()
                journal.epoch, journal.round = journal.epoch + 1, 0
        summary = {
            **journal.recipe,
            "shards": len(data.sizes) - len(data.damaged),
            "positions": data.positions - sum(data.sizes[path] for path in data.damaged),
            "positions_per_second": round(self._positions_timed / max(self._seconds, 1e-9)),
            "losses": journal.losses,
        }
        if journal.recipe["policy"] and data.validation.count:
            summary["first_choice"] = self._descent.hit_rate(data.validation)
        write_atomically(beside(self._out, REPORT), json.dumps(summary, indent=2).encode())
        write_atomically(self._out, self._descent.model.encode())
        plot_losses(journal.losses, beside(self._out, PLOT))
        self._checkpoint.unlink()
        return summary

    def _train_round(self, paths: list[Path], report: Report) -> None:
        recipe, journal, started = self._recipe, self._journal, time.perf_counter()
        samples = self._data.load(paths, f"{recipe.seed} {journal.epoch} {journal.round}")
        size, loss = sum(self._data.sizes[path] for path in paths), 0.0
        for step, start in enumerate(range(0, samples.count, recipe.batch)):
            seen = journal.positions_seen + size * start // samples.count
            share_left = 1 - seen / self._total
            if share_left < recipe.settling_share:
                self._descent.settle()
            rate = recipe.rate * max(share_left, _FINAL_RATE_SHARE)
            end = min(start + recipe.batch, samples.count)
            loss += self._descent.learn(samples, start, end, rate)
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
    latest = {name: losses[-1][name] for name in ("training", "validation")} if losses else {}
    return ", ".join(f"{name} loss {loss:.6f}" for name, loss in latest.items() if loss is not None)
