"""`kingsnake generation`."""

import math
from pathlib import Path
from typing import Any

import click
from click import option

from bench.executor import open_executor
from bench.match.clock import TimeControl
from bench.workers import LostWorkError
from engine.resources import require_full_install
from kingsnake.cli.flags import PATH, Count, Flags, given_in
from kingsnake.cli.printing import print_json, progress, warn
from kingsnake.cli.training.lineage import describe
from kingsnake.cli.training.selfplay import network_in, self_play_flags, settings_in
from kingsnake.cli.training.train import recipe_flags
from kingsnake.outputs import claim_folder
from kingsnake.training.catalogue import find_shards
from kingsnake.training.lineage.files import Json
from kingsnake.training.lineage.generation import Generation
from kingsnake.training.lineage.lineage import Lineage
from kingsnake.training.lineage.plan import Plan
from kingsnake.training.trainer.recipe import Recipe

_MOST_LOSSES = 5  # of workers, in one generation


def _given_plan(flags: Flags) -> Json:
    find_shards(flags["earlier"])
    given = given_in(flags, Plan) | {"earlier": [str(path.resolve()) for path in flags["earlier"]]}
    given |= {"self_play": settings_in(flags), "recipe": given_in(flags, Recipe)}
    if flags["epochs"]:
        given["has_fixed_epochs"] = True
    if flags["rate"] is not None:
        given["inherited_positions"] = 0
    if flags["tc"] or flags["match_nodes"]:
        given["match_clock"] = flags["tc"] and str(flags["tc"])
    return given


@click.command("generation")
@click.argument("folder", metavar="DIR", type=PATH)
@option("--count", type=Count(1), help="generations in all (default: no end; with --positions, 1)")
@option("--positions", type=Count(1), help="to play in each (default: more as it grows)")
@option("--earlier", type=PATH, multiple=True, help="a folder of games to take in; may be repeated")
@self_play_flags
@recipe_flags
@option("--window", type=Count(1), help="generations to learn from (default: all that help)")
@option("--games", "match_games", type=Count(1), help="in a match (default: more as it grows)")
@option("--match-nodes", type=Count(1), help=f"a move (default {Plan.match_nodes})")
@option("--tc", type=TimeControl.parse, metavar="TC", help="a clock instead, for an idle machine")
def command(folder: Path, count: float | None, workers: int, **flags: Any) -> None:
    """Play, train, match and promote a winner, again and again.

    A network that proves stronger becomes DIR/best.nnue, and plays from then on in place of
    --network. The same command resumes. Flags are stored, and hold until they are given again.

    Example: kingsnake generation lineage --syzygy tables
    """
    require_full_install("training")
    given, network = _given_plan(flags), network_in(flags)
    count, losses = count or (1 if flags["positions"] else math.inf), 0
    with claim_folder(folder):
        lineage = Lineage(folder, given)
        lineage.begin(network)
        if len(lineage.records) >= count:
            warn(f"{folder} holds {len(lineage.records)} generations; a larger --count adds more")
        while len(lineage.records) < count:
            try:
                with open_executor(workers, flags["scheduler"]) as executor:
                    record, losses = Generation(lineage, executor, workers, progress).run(), 0
            except LostWorkError as error:
                if (losses := losses + 1) > _MOST_LOSSES:
                    raise
                warn(f"{error}; going on")
                continue
            if not flags["as_json"]:
                click.echo(describe(record))
    if flags["as_json"]:
        print_json(lineage.records)
