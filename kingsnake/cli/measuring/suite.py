"""`kingsnake suite`."""

import statistics
from collections.abc import Iterator
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import chess.engine
import click
from click import option

from bench.engines.players import OWN_COMMAND, Player, make_players
from bench.executor import open_executor
from bench.measure.suite import Attempt, Problem, attempt, read_problems
from engine.errors import UserError, printable
from engine.formats.text import BadRecord, TextFile
from kingsnake.cli.flags import (
    ENGINE_HELP,
    PATH,
    concurrency_flag,
    encoding_flag,
    json_flag,
    limit_flags,
    player_flags,
    together,
)
from kingsnake.cli.printing import print_json, progress, warn


def _lines(attempts: list[Attempt], bad_records: int) -> Iterator[str]:
    for tried in attempts:
        outcome = "unsolved" if tried.seconds is None else f"{tried.seconds:.3f} s"
        mate = f"mate {tried.mate}" if tried.mate else ""
        row = f"{tried.name:<24} {outcome:>9}  {tried.move or '':<8}{mate:<9}{tried.fault or ''}"
        yield printable(row.rstrip())
    times = [tried.seconds for tried in attempts if tried.seconds is not None]
    timing = f" in {sum(times):.2f} s, median {statistics.median(times):.3f} s" if times else ""
    faults = sum(tried.fault is not None for tried in attempts)
    solved = f"Solved {len(times)} of {len(attempts)}{timing}"
    yield f"{solved}; faults {faults}; bad records {bad_records}"


@click.command("suite", epilog=ENGINE_HELP)
@click.argument("file", type=PATH)
@option("--engine", default=OWN_COMMAND)
@option("--go-mate", is_flag=True, help="tell the engine each mate's length, with `go mate`")
@together(player_flags, limit_flags, concurrency_flag, encoding_flag, json_flag)
def command(file: Path, engine: str, as_json: bool, **flags: Any) -> None:
    """Set an engine the problems of an EPD file.

    It knows bm, am, dm and bm #N. Without another limit, each gets one second.

    Example: kingsnake suite mates.epd --engine stockfish --nodes 1e6 --json
    """
    (player,) = make_players([Player.running(engine)], flags["options"], flags["names"])
    records = list(read_problems(TextFile(file, flags["encoding"], warn)))
    problems = [record for record in records if isinstance(record, Problem)]
    bad_records = [record for record in records if isinstance(record, BadRecord)]
    if not problems:
        first_fault = "".join(f" ({bad.describe(file)})" for bad in bad_records[:1])
        raise UserError(f"{file} holds no usable problem{first_fault}")
    for bad in bad_records:
        warn(f"{bad.describe(file)}; skipped")

    seconds = flags["movetime"] or (None if flags["nodes"] or flags["depth"] else 1.0)
    limit = chess.engine.Limit(time=seconds, nodes=flags["nodes"], depth=flags["depth"])
    timeout = flags["timeout"] + (seconds or 0)
    mates = [p.mate if flags["go_mate"] and p.mate and p.mate > 0 else None for p in problems]
    jobs = [
        (player, p, replace(limit, mate=m), timeout) for p, m in zip(problems, mates, strict=True)
    ]
    attempts, solved = list[Attempt](), 0
    try:
        with (
            open_executor(flags["concurrency"]) as executor,
            progress("positions", len(jobs)) as report,
        ):
            for tried in executor.run(attempt, jobs):
                attempts.append(tried)
                solved += tried.seconds is not None
                report(len(attempts), f"{solved} solved")
    finally:  # an interrupted run still shows what it has found
        attempts.sort(key=lambda tried: tried.line)
        if attempts and as_json:
            details = {"attempts": [*map(asdict, attempts)]}
            details["bad_records"] = [*map(asdict, bad_records)]
            print_json({"engine": player.name, "solved": solved, "total": len(attempts), **details})
        elif attempts:
            print(*_lines(attempts, len(bad_records)), sep="\n")
