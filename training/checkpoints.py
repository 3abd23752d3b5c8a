"""The state of unfinished training, as a NumPy archive. `docs/formats.md` lists its members."""

import io
import json
import zipfile
import zlib
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from engine.cli import UserError, write_atomically
from training.descent import Descent
from training.models import Parameters

FORMAT_VERSION = 1

_WHERE_UNSTATED = {"spread": 400, "hindsight": 0.0}  # a recipe may lack these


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


def _arrays(descent: Descent) -> dict[str, Parameters]:
    return {
        "values": descent.model.values,
        "momenta": descent.momenta,
        "variances": descent.variances,
    }


def save_checkpoint(path: Path, journal: Journal, descent: Descent) -> None:
    journal.steps, archive = descent.steps, io.BytesIO()
    members: dict[str, Any] = {"version": FORMAT_VERSION, "journal": json.dumps(asdict(journal))}
    members.update(_arrays(descent))
    np.savez(archive, **members)
    write_atomically(path, archive.getvalue())


def restore_checkpoint(path: Path, recipe: dict[str, Any], descent: Descent) -> Journal:
    """Put `descent` back where it was, if the checkpoint is of the same recipe."""
    advice = "delete it to start afresh, or choose another --out"
    try:
        with path.open("rb") as file, np.load(file) as archive:
            if (version := int(archive["version"])) != FORMAT_VERSION:
                raise UserError(f"{path} has format version {version}, not {FORMAT_VERSION}")
            journal = Journal(**json.loads(str(archive["journal"])))
            for name, value in (_WHERE_UNSTATED | journal.recipe).items():
                if recipe.get(name) != value:
                    raise UserError(f"{path} is of training with {name} {value}: {advice}")
            for name, array in _arrays(descent).items():
                array[:] = archive[name]
    except (
        OSError,
        ValueError,
        KeyError,
        TypeError,
        EOFError,
        zipfile.BadZipFile,
        zlib.error,
    ) as error:
        raise UserError(f"{path} is damaged ({type(error).__name__}): {advice}") from error
    descent.steps = journal.steps
    return journal
