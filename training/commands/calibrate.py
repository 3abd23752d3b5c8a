"""`kingsnake calibrate`."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from engine.cli import Parser, UserError, command, write_atomically
from engine.outputs import Kind, claim_file
from eval.outcomes import FORMAT_VERSION, KNOTS
from training.calibration import fit_outcomes, tally
from training.catalogue import find_shards
from training.dataset import Dataset
from training.recipe import Recipe

_BUFFER_MEGABYTES = 64


@command
def main(arguments: Sequence[str]) -> int:
    parser = Parser(
        "calibrate",
        "Fit the chances of a win, a draw and a loss to the scores of self-play games.\n"
        "Of more than two million positions, a random sample is used.",
        "games --out network_outcomes.json",
    )
    parser.add_argument("folders", metavar="DIR", type=Path, nargs="+")
    parser.add_argument("--out", type=Path, required=True, metavar="FILE")
    flags = parser.parse_intermixed_args(arguments)
    shards = find_shards(flags.folders)
    with claim_file(flags.out, Kind.CHANCES, shards):
        data = Dataset(shards, Recipe(buffer_megabytes=_BUFFER_MEGABYTES))
        positions = tally(data.load(data.rounds("")[0], ""))
        if not positions:
            raise UserError("these games hold no undecided position")
        model, count = fit_outcomes(positions), sum(positions.values())
        content = {"version": FORMAT_VERSION, "positions": count, **asdict(model)}
        write_atomically(flags.out, f"{json.dumps(content)}\n".encode())
    for men, even_chance in zip(KNOTS, model.even_chances, strict=True):
        print(f"with {men} men, half of the games are won at {even_chance:.0f}")
    return 0
