"""`kingsnake suite`."""

import statistics
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path

import chess.engine

from bench.executor import open_executor
from bench.players import ENGINE_HELP, OWN_COMMAND, add_player_flags, make_players, split_command
from bench.suite import Attempt, Problem, attempt, read_problems
from engine.cli import (
    Parser,
    UserError,
    command,
    count_from,
    number_from,
    print_json,
    printable,
    warn,
)
from engine.progress import progress
from engine.text_files import BadRecord


def _parser() -> Parser:
    parser = Parser(
        "suite",
        "Set an engine the problems of an EPD file: bm, am, dm and bm #N.",
        "win-at-chess.epd --movetime 1",
        "mates.epd --engine stockfish --nodes 1e6 --json",
    )
    add = parser.add_argument
    add("file", metavar="FILE", type=Path)
    add("--engine", default=OWN_COMMAND, help=f"{ENGINE_HELP} (default {OWN_COMMAND})")
    add_player_flags(parser)
    add("--movetime", type=number_from(0.001), metavar="SECONDS", help="a position (default 1)")
    add("--nodes", type=count_from(1))
    add("--depth", type=count_from(1))
    add(
        "--timeout",
        type=number_from(0.1),
        default=60,
        metavar="SECONDS",
        help="a hang (default 60)",
    )
    add("--concurrency", type=count_from(1, 1024), default=1, help="positions at once (default 1)")
    parser.add_json_flag()
    return parser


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


@command
def main(arguments: Sequence[str]) -> int:
    flags = _parser().parse_args(arguments)
    (player,) = make_players([split_command(flags.engine)], flags.option, flags.name)
    records = list(read_problems(flags.file))
    problems = [record for record in records if isinstance(record, Problem)]
    bad_records = [record for record in records if isinstance(record, BadRecord)]
    if not problems:
        first_fault = "".join(f" ({bad.describe(flags.file)})" for bad in bad_records[:1])
        raise UserError(f"{flags.file} holds no usable problem{first_fault}")
    for bad in bad_records:
        warn(f"{bad.describe(flags.file)}; skipped")

    seconds = flags.movetime or (None if flags.nodes or flags.depth else 1.0)
    limit = chess.engine.Limit(time=seconds, nodes=flags.nodes, depth=flags.depth)
    jobs = [(player, problem, limit, flags.timeout + (seconds or 0)) for problem in problems]
    attempts, solved = list[Attempt](), 0
    try:
        with (
            open_executor(flags.concurrency) as executor,
            progress("positions", len(jobs)) as report,
        ):
            for tried in executor.run(attempt, jobs):
                attempts.append(tried)
                solved += tried.seconds is not None
                report(len(attempts), f"{solved} solved")
    finally:  # an interrupted run still shows what it has found
        attempts.sort(key=lambda tried: tried.line)
        if attempts and flags.json:
            details = {
                "attempts": [*map(asdict, attempts)],
                "bad_records": [*map(asdict, bad_records)],
            }
            print_json({"engine": player.name, "solved": solved, "total": len(attempts), **details})
        elif attempts:
            print(*_lines(attempts, len(bad_records)), sep="\n")
    return 0
