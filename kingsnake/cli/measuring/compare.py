"""`kingsnake compare`."""

from dataclasses import asdict, astuple
from typing import Any

import click
from click import option

from bench.engines.players import OWN_COMMAND, Player, make_players
from bench.measure.compare import METRICS, Figures, Workload, compare
from bench.measure.tree_sizes import tree_sizes
from kingsnake.cli.flags import ENGINE_HELP, Count, Number, given_in, json_flag, player_flags
from kingsnake.cli.printing import print_json, print_table, progress


def _ratios(own: Figures, other: Figures) -> Figures:
    pairs = ((name, own[name], other[name]) for name in METRICS)
    return {name: ours / theirs if ours and theirs else None for name, ours, theirs in pairs}


def _cell(value: float | None) -> str:
    if value is None:
        return "-"
    return f"{value:,.0f}" if value >= 100 or isinstance(value, int) else f"{value:.3g}"


@click.command("compare", epilog=ENGINE_HELP)
@click.argument("engines", nargs=-1)
@player_flags
@option("--rounds", type=Count(1), default=3, help="turns for each engine")
@option("--movetime", "move_time", type=Number(0.001), default=0.3, help="seconds a position")
@option("--depth", type=Count(1, 100), default=12, help="for time to depth, and tree sizes")
@option("--no-perft", "skips_perft", is_flag=True, help="leave out perft")
@json_flag
def command(engines: list[str], as_json: bool, **flags: Any) -> None:
    """Measure speed and memory beside other engines.

    It gives medians, and ratios to each. Kingsnake is engine 1.

    Example: kingsnake compare stockfish ethereal-chess --rounds 5
    """
    listed = [Player.running(text) for text in engines]
    if not listed or listed[0].command != (OWN_COMMAND,):
        listed.insert(0, Player.running(OWN_COMMAND))
    players = make_players(listed, flags["options"], flags["names"])
    figures = compare(players, Workload(**given_in(flags, Workload)), progress)
    medians = dict(zip((player.name for player in players), figures, strict=True))
    own, *others = medians
    ratios = {name: _ratios(medians[own], medians[name]) for name in others}
    sizes = tree_sizes(flags["depth"])
    if as_json:
        print_json({"medians": medians, "ratios": ratios, "tree_sizes": [*map(asdict, sizes)]})
        return

    columns = {**medians, **{f"ratio to {name}": figures for name, figures in ratios.items()}}
    rows = [[label, *(_cell(c[name]) for c in columns.values())] for name, label in METRICS.items()]
    print_table([["", *columns], *rows])
    print("\nNodes to search the start position")
    heading = ["Depth", "Minimax", "Alpha-beta", "Full search"]
    print_table([heading, *([*map(_cell, astuple(size))] for size in sizes)])
