"""`kingsnake generation`."""

from collections.abc import Sequence
from pathlib import Path

from bench.clock import Pace, TimeControl
from bench.executor import open_executor
from engine.cli import Parser, command, count_from, print_json
from training.commands.selfplay import add_self_play_flags, network_of, settings_of
from training.commands.train import DEFAULT_WIDTH, add_recipe_flags, recipe_of
from training.generations import BEST_NETWORK, Lineage, Plan


@command
def main(arguments: Sequence[str]) -> int:
    parser = Parser(
        "generation",
        f"Play, train and match. A network that proves stronger becomes DIR/{BEST_NETWORK},\n"
        "and plays from then on in place of --network. The same command resumes.",
        "lineage --positions 5e6 --count 3",
    )
    parser.add_argument("folder", metavar="DIR", type=Path)
    total = "generations that DIR is to hold, finished ones included (default 1)"
    parser.add_argument("--count", type=count_from(1), default=1, help=total)
    add_self_play_flags(parser)
    add_recipe_flags(parser)
    add = parser.add_argument_group("choosing").add_argument
    add("--window", type=count_from(1), default=8, help="generations to learn from (default 8)")
    add("--games", type=count_from(1), default=400, help="in the match (default 400)")
    add("--match-nodes", type=count_from(1), default=5000, help="a move (default 5000)")
    add("--tc", type=TimeControl.parse, help="a clock instead, which is fair across widths")
    flags = parser.parse_args(arguments)

    lineage = Lineage(flags.folder, network_of(flags))
    plan = Plan(
        positions=flags.positions,
        settings=settings_of(flags),
        recipe=recipe_of(flags),
        width=flags.width or (lineage.best.width if lineage.best else DEFAULT_WIDTH),
        window=flags.window,
        match_games=flags.games,
        match_pace=Pace(control=flags.tc) if flags.tc else Pace(nodes=flags.match_nodes),
        threads=flags.workers,
    )
    with open_executor(flags.workers, flags.scheduler) as executor:
        while len(lineage.records) < flags.count:
            record = lineage.advance(plan, executor)
            verdict = "promoted" if record["promoted"] else "not promoted"
            if not flags.json:
                print(
                    f"generation {record['generation']}: {record['summary']}; {verdict}", flush=True
                )
    if flags.json:
        print_json(lineage.records)
    return 0
