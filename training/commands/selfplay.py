"""`kingsnake selfplay`."""

import argparse
import os
from collections.abc import Sequence
from dataclasses import fields
from pathlib import Path
from typing import Any

from bench.executor import add_scheduler_flag, open_executor
from engine.cli import Parser, command, core_count, count_from, print_json
from engine.outputs import claim_folder
from eval.network_file import SHIPPED_NETWORK, NetworkFile, read_network
from training.runs import LINEAR, SHARD_POSITIONS, Settings, find_run
from training.selfplay import open_tables, play_games

_PERCENTS = {
    "--chess960": ("chess960_percent", "of the openings"),
    "--played-out": ("played_out_percent", "of games are never adjudicated"),
    "--endings": ("ending_percent", "of games start from an ending"),
    "--unequal": ("unequal_percent", "with other men missing on each side"),
    "--odds": ("odds_percent", "with one man missing"),
    "--initial": ("initial_percent", "from the initial position, with varied moves"),
}


def _absolute_folders(text: str) -> str:
    return os.pathsep.join(str(Path(folder).absolute()) for folder in text.split(os.pathsep))


def add_self_play_flags(parser: Parser) -> None:
    add, usual = parser.add_argument, Settings()
    add("--nodes", type=count_from(1, 1e12), help=f"a move's soft limit (default {usual.nodes})")
    add(
        "--network", metavar="FILE", help=f"a network file or `{LINEAR}` (default: the shipped one)"
    )
    add("--syzygy", type=_absolute_folders, metavar="DIR", help="label endings by these tablebases")
    for flag, (name, meaning) in _PERCENTS.items():
        text = f"{meaning} (default {getattr(usual, name)})"
        add(flag, dest=name, type=count_from(0, 100), metavar="PERCENT", help=text)
    add("--seed", type=count_from(0), help=f"(default {usual.seed})")
    add("--workers", type=count_from(1, 1024), default=core_count(), help="(default: one a core)")
    add_scheduler_flag(parser)
    parser.add_json_flag()


def given_in(flags: argparse.Namespace, settings: type) -> dict[str, Any]:
    """The fields of a dataclass that the command line states."""
    values = {field.name: getattr(flags, field.name, None) for field in fields(settings)}
    return {name: value for name, value in values.items() if value is not None}


def settings_in(flags: argparse.Namespace) -> dict[str, Any]:
    tables = {"table_men": open_tables(flags.syzygy).most_men} if flags.syzygy else {}
    return given_in(flags, Settings) | tables


def network_of(flags: argparse.Namespace) -> NetworkFile | None:
    return None if flags.network == LINEAR else read_network(Path(flags.network or SHIPPED_NETWORK))


@command
def main(arguments: Sequence[str]) -> int:
    parser = Parser(
        "selfplay",
        "Play the engine against itself, and store the games. The same command resumes.",
        "--positions 1e6 --syzygy tables --out games",
    )
    add = parser.add_argument
    add("--out", type=Path, required=True, metavar="DIR", help="for the shards")
    add("--positions", type=count_from(1), required=True, help="how many to keep for training")
    add_self_play_flags(parser)
    add(
        "--shard-positions",
        type=count_from(1, 1e7),
        default=SHARD_POSITIONS,
        metavar="N",
        help="in each file: the most that a worker can lose to a kill (default %(default)s)",
    )
    flags = parser.parse_args(arguments)
    others = {"syzygy": flags.syzygy, "shard_positions": flags.shard_positions}
    run = find_run(flags.out, settings_in(flags), network_of(flags), **others)
    with claim_folder(flags.out), open_executor(flags.workers, flags.scheduler) as executor:
        held, rate = play_games(run, flags.positions, flags.out, executor)
    if flags.json:
        print_json({"positions": held, "positions_per_second": round(rate), "run": run.identity})
    else:
        print(f"{flags.out} holds {held} positions of this run; played {rate:.0f} a second")
    return 0
