"""`kingsnake tune`."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import click
from click import option

from bench.engines.players import OWN_COMMAND, Player, make_players
from bench.executor import open_executor
from bench.tuning.parameters import (
    Parameter,
    own_parameters,
    read_parameters,
    texts_of,
    with_defaults,
)
from bench.tuning.tuner import Tuner, TuningPlan
from engine.formats.text import TextFile
from kingsnake.cli import flags as shared
from kingsnake.cli.flags import PATH, Count, Flags
from kingsnake.cli.measuring.match import conditions_in, game_flags, openings_in, pace_in
from kingsnake.cli.printing import print_json, print_table, progress, warn
from kingsnake.outputs import Kind, check_output, claim_file, write_atomically
from kingsnake.plots import plot_paths


def _subject(names: list[str], flags: Flags) -> tuple[Player, list[Parameter]]:
    (engine,) = make_players([Player.running(flags["engine"])], flags["options"], [])
    is_own = engine.command == (OWN_COMMAND,)
    if flags["parameters"] and names:
        raise click.UsageError("give names or --parameters, not both")
    if not (flags["parameters"] or is_own):
        raise click.UsageError("another engine needs --parameters")
    file = flags["parameters"] and TextFile(flags["parameters"], flags["encoding"], warn)
    engine = replace(engine, command=(OWN_COMMAND, "--tuning")) if is_own else engine
    has_clock = pace_in(flags).control is not None
    return engine, read_parameters(file) if file else own_parameters(names, has_clock)


def _print_results(tuner: Tuner, as_json: bool) -> None:
    rows = list(zip(tuner.parameters, tuner.values, strict=True))
    if as_json:
        values = {p.name: {"start": p.start, "value": value} for p, value in rows}
        print_json({"games": 2 * tuner.pairs_played, "parameters": values})
    else:
        cells = (
            [p.name, p.text(p.start), p.text(v), f"{(v - p.start) / p.step:+.2f}"] for p, v in rows
        )
        print_table([["", "Start", "Now", "Steps moved"], *cells])


@click.command("tune", epilog=shared.ENGINE_HELP)
@click.argument("names", nargs=-1)
@option(
    "--out", type=PATH, required=True, metavar="FILE", help="its state; FILE.png gets the paths"
)
@option("--games", type=Count(2), default=20_000, help="in all, which fixes the schedule")
@option("--engine", default=OWN_COMMAND)
@option("--parameters", type=PATH, metavar="FILE", help="what to tune, as OpenBench lists it")
@option("--write", type=PATH, metavar="TABLE", help="put the result into this search/tuning.py")
@shared.together(shared.option_flag, game_flags)
def command(names: list[str], out: Path, games: int, write: Path | None, **flags: Any) -> None:
    """Tune numeric options by self-play, with SPSA.

    NAMES are numbers of Kingsnake's search, or patterns such as 'null_move_*'; by default, all
    of alpha-beta's, and with a clock those of time management. The same command resumes.

    Example: kingsnake tune 'odds_*' --nodes 25000 --out odds.spsa
    """
    engine, parameters = _subject(names, flags)
    pairs, plot = (games + 1) // 2, out.with_name(f"{out.name}.png")
    if write:  # a mistake should not wait for the end
        with_defaults(write.read_text("utf-8"), {p.name: "0" for p in parameters})
    plan = TuningPlan(
        engine=engine,
        parameters=parameters,
        pairs=pairs,
        seed=flags["seed"],
        pace=pace_in(flags),
        openings=openings_in(flags, pairs),
        conditions=conditions_in(flags),
    )
    with claim_file(out, Kind.TUNING, [flags["parameters"], flags["openings"]]):
        check_output(plot, Kind.PICTURE)
        tuner = Tuner(plan, out)
        try:
            with open_executor(flags["concurrency"], flags["scheduler"]) as executor:
                tuner.run(executor, progress)
        finally:
            if tuner.pairs_played:
                _print_results(tuner, flags["as_json"])
                plot_paths([p.name for p in tuner.parameters], tuner.path, plot)
            else:
                out.unlink()
    if write:
        table = with_defaults(write.read_text("utf-8"), texts_of(tuner.parameters, tuner.values))
        write_atomically(write, table.encode())
