"""`kingsnake selfplay`."""

import argparse
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from bench.executor import add_scheduler_flag, open_executor
from engine.cli import Parser, command, core_count, count_from, print_json
from eval.network_file import SHIPPED_NETWORK, NetworkFile, read_network
from training.selfplay import LINEAR, Run, Settings, play_games


def add_self_play_flags(parser: Parser) -> None:
    add, usual = parser.add_argument, Settings()
    add("--positions", type=count_from(1), required=True, help="how many to keep for training")
    add(
        "--nodes",
        type=count_from(1, 1e12),
        default=usual.nodes,
        help="a move's soft limit (default 400)",
    )
    add(
        "--network", metavar="FILE", help=f"a network file or `{LINEAR}` (default: the shipped one)"
    )
    percent: dict[str, Any] = {"type": count_from(0, 100), "metavar": "PERCENT"}
    add("--chess960", **percent, default=usual.chess960_percent, help="of games (default 10)")
    add(
        "--played-out",
        **percent,
        default=usual.played_out_percent,
        help="never adjudicated (default 15)",
    )
    add("--seed", type=count_from(0), default=usual.seed, help="(default 1)")
    add("--workers", type=count_from(1, 1024), default=core_count(), help="(default: one a core)")
    add_scheduler_flag(parser)
    parser.add_json_flag()


def settings_of(flags: argparse.Namespace) -> Settings:
    return Settings(
        nodes=flags.nodes,
        seed=flags.seed,
        chess960_percent=flags.chess960,
        played_out_percent=flags.played_out,
    )


def network_of(flags: argparse.Namespace) -> NetworkFile | None:
    return None if flags.network == LINEAR else read_network(Path(flags.network or SHIPPED_NETWORK))


@command
def main(arguments: Sequence[str]) -> int:
    parser = Parser(
        "selfplay",
        "Play the engine against itself, and store the games. The same command resumes.",
        "--positions 1000000 --nodes 400 --workers 2 --out games",
    )
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="for the shards")
    add_self_play_flags(parser)
    parser.add_argument(
        "--shard-positions",
        type=count_from(1, 1e7),
        default=Run.shard_positions,
        metavar="N",
        help="in each file: the most that a worker can lose to a kill (default 50000)",
    )
    flags = parser.parse_args(arguments)
    run = Run(settings_of(flags), network_of(flags), flags.shard_positions)
    with open_executor(flags.workers, flags.scheduler) as executor:
        held, rate = play_games(run, flags.positions, flags.out, executor)
    if flags.json:
        print_json({"positions": held, "positions_per_second": round(rate), "run": run.identity})
    else:
        print(f"{flags.out} holds {held} positions of this run; played {rate:.0f} a second")
    return 0
