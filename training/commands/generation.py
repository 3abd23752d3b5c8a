"""`kingsnake generation`."""

import argparse
import math
from collections.abc import Sequence
from pathlib import Path

from bench.clock import TimeControl
from bench.executor import open_executor
from engine.cli import Parser, command, count_from, print_json
from engine.outputs import claim_folder
from training.catalogue import find_shards
from training.commands.lineage import describe
from training.commands.selfplay import add_self_play_flags, given_in, network_of, settings_in
from training.commands.train import add_recipe_flags
from training.lineage.files import BEST, Json
from training.lineage.generation import Generation
from training.lineage.lineage import Lineage
from training.lineage.plan import Plan
from training.recipe import Recipe


def _parser() -> Parser:
    parser = Parser(
        "generation",
        f"Play, train and match, again and again. A stronger network becomes DIR/{BEST}, and\n"
        "plays from then on in place of --network. The same command resumes. Flags are stored,\n"
        "and hold until they are given again.",
        "lineage --syzygy tables",
        "lineage --positions 5e6 --count 3",
    )
    add = parser.add_argument
    add("folder", metavar="DIR", type=Path)
    total = "generations that DIR is to hold (default: no end; with --positions, 1)"
    add("--count", type=count_from(1), help=total)
    add("--positions", type=count_from(1), help="to play in each (default: more as it grows)")
    taken_in = "learn from the games there too; may be repeated, oldest first"
    add("--earlier", type=Path, action="append", metavar="DIR", help=taken_in)
    add_self_play_flags(parser)
    add_recipe_flags(parser)
    add = parser.add_argument_group("choosing").add_argument
    add("--window", type=count_from(1), help="generations to learn from (default: all that help)")
    more = "in a match (default: more as it grows)"
    add("--games", dest="match_games", type=count_from(1), metavar="GAMES", help=more)
    add("--match-nodes", type=count_from(1), help=f"a move (default {Plan.match_nodes})")
    add("--tc", type=TimeControl.parse, help="a clock instead, for an otherwise idle machine")
    return parser


def _given_plan(flags: argparse.Namespace) -> Json:
    given = {**given_in(flags, Plan), "self_play": settings_in(flags)}
    given["recipe"] = given_in(flags, Recipe)
    if flags.earlier:
        find_shards(flags.earlier)
        given["earlier"] = [str(folder.resolve()) for folder in flags.earlier]
    if flags.epochs:
        given["has_fixed_epochs"] = True
    if flags.tc or flags.match_nodes:
        given["match_clock"] = str(flags.tc) if flags.tc else None
    return given


@command
def main(arguments: Sequence[str]) -> int:
    flags = _parser().parse_args(arguments)
    given, network = _given_plan(flags), network_of(flags)
    count = flags.count or (1 if flags.positions else math.inf)
    with claim_folder(flags.folder), open_executor(flags.workers, flags.scheduler) as executor:
        lineage = Lineage(flags.folder, given)
        lineage.found(network)
        while len(lineage.records) < count:
            record = Generation(lineage, executor, flags.workers).run()
            if not flags.json:
                print(describe(record), flush=True)
    if flags.json:
        print_json(lineage.records)
    return 0
