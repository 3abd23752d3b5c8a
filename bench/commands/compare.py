"""`kingsnake compare`."""

from collections.abc import Sequence
from dataclasses import asdict, astuple

from bench.compare import METRICS, Figures, Workload, compare
from bench.players import ENGINE_HELP, OWN_COMMAND, add_player_flags, make_players, split_command
from bench.tree_sizes import tree_sizes
from engine.cli import Parser, command, count_from, number_from, print_json, printable


def _ratios(own: Figures, other: Figures) -> Figures:
    pairs = ((name, own[name], other[name]) for name in METRICS)
    return {name: ours / theirs if ours and theirs else None for name, ours, theirs in pairs}


def _cell(value: float | None) -> str:
    if value is None:
        return "-"
    return f"{value:,.0f}" if value >= 100 or isinstance(value, int) else f"{value:.3g}"


def _print_table(rows: list[list[str]]) -> None:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for label, *cells in rows:
        padded = (cell.rjust(width) for cell, width in zip(cells, widths[1:], strict=True))
        print(printable("  ".join([label.ljust(widths[0]), *padded])))


@command
def main(arguments: Sequence[str]) -> int:
    parser = Parser(
        "compare",
        "Measure Kingsnake, as engine 1, beside other engines: medians, and its ratio to each.",
        "stockfish ethereal-chess --rounds 5",
    )
    add = parser.add_argument
    add("engines", metavar="ENGINE", nargs="*", help=ENGINE_HELP)
    add_player_flags(parser)
    add("--rounds", type=count_from(1), default=3, help="turns for each engine (default 3)")
    add("--movetime", type=number_from(0.001), default=0.3, metavar="SECONDS", help="(default 0.3)")
    add("--depth", type=count_from(1, 100), default=12, help="for time to depth (default 12)")
    add("--no-perft", action="store_true", help="leave out perft")
    parser.add_json_flag()
    flags = parser.parse_intermixed_args(arguments)

    commands = [split_command(text) for text in flags.engines]
    if commands[:1] != [(OWN_COMMAND,)]:
        commands.insert(0, (OWN_COMMAND,))
    players = make_players(commands, flags.option, flags.name)
    workload = Workload(
        rounds=flags.rounds,
        move_time=flags.movetime,
        depth=flags.depth,
        includes_perft=not flags.no_perft,
    )
    medians = dict(
        zip((player.name for player in players), compare(players, workload), strict=True)
    )
    own, *others = medians
    ratios = {name: _ratios(medians[own], medians[name]) for name in others}
    sizes = tree_sizes(flags.depth)
    if flags.json:
        print_json({"medians": medians, "ratios": ratios, "tree_sizes": [*map(asdict, sizes)]})
        return 0

    columns = {**medians, **{f"ratio to {name}": figures for name, figures in ratios.items()}}
    rows = [[label, *(_cell(c[name]) for c in columns.values())] for name, label in METRICS.items()]
    _print_table([["", *columns], *rows])
    print("\nNodes to search the start position")
    heading = ["Depth", "Minimax", "Alpha-beta", "Full search"]
    _print_table([heading, *([*map(_cell, astuple(size))] for size in sizes)])
    return 0
