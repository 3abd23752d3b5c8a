"""`kingsnake calibrate`."""

import json
from dataclasses import asdict
from pathlib import Path

import click
from click import option

from engine.errors import UserError
from engine.resources import require_full_install
from eval.outcomes import KNOTS
from eval.versions import Format
from kingsnake.cli.flags import PATH
from kingsnake.outputs import Kind, claim_file, write_atomically
from kingsnake.training.calibration import fit_outcomes, tally
from kingsnake.training.catalogue import find_shards
from kingsnake.training.trainer.dataset import Dataset
from kingsnake.training.trainer.recipe import Recipe

_BUFFER_MEGABYTES = 64


@click.command("calibrate")
@click.argument("folders", metavar="DIR...", type=PATH, nargs=-1, required=True)
@option("--out", type=PATH, required=True, metavar="FILE")
def command(folders: list[Path], out: Path) -> None:
    """Fit winning chances to the scores of self-play games.

    Of more than two million positions, a random sample is used.

    Example: kingsnake calibrate games --out network_outcomes.json
    """
    require_full_install("calibrating")
    shards = find_shards(folders)
    with claim_file(out, Kind.CHANCES, shards):
        data = Dataset(shards, Recipe(buffer_megabytes=_BUFFER_MEGABYTES))
        positions = tally(data.load(data.rounds("")[0], ""))
        if not positions:
            raise UserError("these games hold no undecided position")
        model, count = fit_outcomes(positions), sum(positions.values())
        content = {"version": Format.CHANCES.version, "positions": count, **asdict(model)}
        write_atomically(out, f"{json.dumps(content)}\n".encode())
    for pieces, even_chance in zip(KNOTS, model.even_chances, strict=True):
        print(f"with {pieces} pieces, half of the games are won at {even_chance:.0f}")
