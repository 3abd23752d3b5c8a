"""The state of unfinished training, as a NumPy archive. `docs/formats.md` lists its members."""

import io
import json
import zipfile
import zlib
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from engine.errors import UserError
from eval.layout import INPUTS, LANES, OUTPUT_BUCKETS
from eval.linear.weights import read_weights
from eval.nnue.network_file import HEAD_INPUTS_BY_VERSION, bucket_count
from eval.versions import Format, FormatError
from kingsnake.outputs import write_atomically
from kingsnake.training.trainer.descent import GradientDescent
from kingsnake.training.trainer.models import (
    LinearModel,
    Model,
    NetworkModel,
    Parameters,
    PolicyModel,
)
from kingsnake.training.trainer.recipe import UNSTATED_RECIPE, Recipe

ADVICE = "delete it to start afresh, or choose another --out"

_DAMAGE = OSError, ValueError, KeyError, TypeError, EOFError, zipfile.BadZipFile, zlib.error


@dataclass
class Journal:
    """What is being trained on what, and how far it has come."""

    recipe: dict[str, Any]
    shards: list[str]
    steps: int = 0
    epoch: int = 0
    round: int = 0
    positions_seen: int = 0
    losses: list[dict[str, float | None]] = field(default_factory=list)  # one entry a round

    def stored_recipe(self) -> Recipe:
        return Recipe(**{n: self.recipe.get(n, value) for n, value in UNSTATED_RECIPE.items()})


def _arrays(descent: GradientDescent) -> dict[str, Parameters]:
    return {
        "values": descent.model.values,
        "momenta": descent.momenta,
        "variances": descent.variances,
    }


def save_checkpoint(path: Path, journal: Journal, descent: GradientDescent) -> None:
    journal.steps, archive, model = descent.steps, io.BytesIO(), descent.model
    members: dict[str, Any] = {"version": Format.CHECKPOINT.version}
    members["journal"] = json.dumps(asdict(journal))
    members["king_buckets"] = np.frombuffer(model.king_buckets, np.uint8)
    members.update({name: model.in_file_order(flat) for name, flat in _arrays(descent).items()})
    np.savez(archive, **members)
    write_atomically(path, archive.getvalue())


def _model_with(size: int, king_buckets: bytes) -> Model:
    per_neuron = INPUTS * bucket_count(king_buckets) + 1 + 2 * OUTPUT_BUCKETS
    width = size // (LANES * per_neuron) * LANES  # the other parameters are less than a slice
    networks = (NetworkModel(width, king_buckets, inputs) for inputs in HEAD_INPUTS_BY_VERSION)
    models: list[Model] = [LinearModel(read_weights()), PolicyModel(), *networks]
    return {len(model.values): model for model in models}[size]


def read_checkpoint(
    path: Path, threads: int, king_buckets: bytes
) -> tuple[Journal, GradientDescent]:
    """Training as it was left. `king_buckets` are the starting network's, which version 1 lacks."""
    try:
        with path.open("rb") as file, np.load(file) as archive:
            Format.CHECKPOINT.check(version := int(archive["version"]), path)
            journal = Journal(**json.loads(str(archive["journal"])))
            layout = archive["king_buckets"].tobytes() if version > 1 else king_buckets
            model = _model_with(len(archive["values"]), layout)
            descent = GradientDescent(model, threads, journal.stored_recipe())
            for name, array in _arrays(descent).items():
                array[:] = model.in_file_order(archive[name], is_undone=True)
    except FormatError:
        raise
    except _DAMAGE as error:
        raise UserError(f"{path} is damaged ({type(error).__name__}): {ADVICE}") from error
    descent.steps = journal.steps
    return journal, descent
