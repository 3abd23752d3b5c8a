"""`kingsnake selfplay`."""

import os
from pathlib import Path
from typing import Any

import click
from click import option

from bench.executor import open_executor
from engine.resources import require_full_install
from eval.nnue.network_file import SHIPPED_NETWORK, NetworkFile, read_network
from kingsnake.cli import flags as shared
from kingsnake.cli.flags import PATH, Count, Flags, given_in
from kingsnake.cli.printing import print_json, progress
from kingsnake.outputs import claim_folder
from kingsnake.training.runs import LINEAR, Run, Settings, find_run
from kingsnake.training.selfplay import open_tables, play_games


def _absolute(folders: str) -> str:
    return os.pathsep.join(str(Path(folder).absolute()) for folder in folders.split(os.pathsep))


def _setting(flag: str, name: str, meaning: str, kind: Count = Count(0, 100)) -> Any:  # noqa: B008
    """Click is not told the default, since a stored run has its own."""
    return option(flag, name, type=kind, help=f"{meaning} (default {getattr(Settings, name)})")


self_play_flags = shared.together(
    _setting("--nodes", "nodes", "about so many for a move", Count(1, 10**12)),
    option("--network", metavar="FILE", help=f"or `{LINEAR}` (default: the shipped network)"),
    option("--syzygy", type=_absolute, metavar="DIR", help="label endings by these tablebases"),
    _setting("--chess960", "chess960_percent", "percent of the openings"),
    _setting("--played-out", "played_out_percent", "percent of games are never adjudicated"),
    _setting("--endings", "ending_percent", "percent start from an ending"),
    _setting("--unequal", "unequal_percent", "percent with pieces missing on both sides"),
    _setting("--odds", "odds_percent", "percent with one piece missing"),
    _setting("--initial", "initial_percent", "percent from the initial position"),
    _setting("--seed", "seed", "other seeds play other games", Count(0)),
    *(shared.cores_flag("--workers", "processes"), shared.scheduler_flag, shared.json_flag),
)


def settings_in(flags: Flags) -> dict[str, Any]:
    tables = {"table_pieces": open_tables(flags["syzygy"]).max_pieces} if flags["syzygy"] else {}
    return given_in(flags, Settings) | tables


def network_in(flags: Flags) -> NetworkFile | None:
    name = flags["network"]
    return None if name == LINEAR else read_network(Path(name or SHIPPED_NETWORK))


@click.command("selfplay")
@option("--out", type=PATH, required=True, metavar="DIR", help="for the shards")
@option("--positions", type=Count(1), required=True, help="how many to keep for training")
@self_play_flags
@option("--shard-positions", type=Count(1, 10**7), default=Run.shard_positions, help="in a file")
def command(out: Path, positions: int, **flags: Any) -> None:
    """Play the engine against itself, and store the games. The same command resumes.

    Example: kingsnake selfplay --positions 1e6 --syzygy tables --out games
    """
    require_full_install("self-play")
    others = {name: flags[name] for name in ("syzygy", "shard_positions")}
    run = find_run(out, settings_in(flags), network_in(flags), **others)
    with claim_folder(out), open_executor(flags["workers"], flags["scheduler"]) as executor:
        held, rate = play_games(run, positions, out, executor, progress)
    if flags["as_json"]:
        print_json({"positions": held, "positions_per_second": round(rate), "run": run.identity})
    else:
        print(f"{out} holds {held} positions of this run; played {rate:.0f} a second")
