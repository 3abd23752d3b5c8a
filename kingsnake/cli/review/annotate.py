"""`kingsnake annotate`."""

import contextlib
import os
import sys
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO

import click
from click import option

from bench.progress import Report
from engine.api import Limit
from engine.errors import UserError
from engine.formats.pgn import count_games, read_games
from engine.formats.text import STANDARD_INPUT, BadRecord, read_lines
from kingsnake.cli.flags import PATH, Count, cores_flag, engine_with, option_flag
from kingsnake.cli.printing import progress, warn
from kingsnake.outputs import Kind, claim_file
from kingsnake.review.notes import annotated_pgn
from kingsnake.review.stream import Reviewed, review_games
from kingsnake.web.report import fault_element, game_element, page_start


def _protect_input(games: Path, outputs: list[Path]) -> None:
    source = os.fstat(sys.stdin.fileno()) if games == STANDARD_INPUT else games.stat()
    for path in outputs:
        if path.is_file() and os.path.samestat(source, path.stat()):
            raise UserError(f"{path} is the input, which is never overwritten")
    if len({path.resolve() for path in outputs}) < len(outputs):
        raise UserError("--out and --html need different files")


class _Writer:
    """Each game reaches the files as soon as it is done."""

    def __init__(self, pgn: BinaryIO | None, html: BinaryIO | None, report: Report) -> None:
        self._pgn, self._html, self._report = pgn, html, report
        self.annotated = self.copied = 0

    def add(self, reviewed: Reviewed) -> None:
        number, outcome = reviewed.number, reviewed.outcome
        if isinstance(outcome, BadRecord):
            cause = f"line {outcome.line}: {outcome.cause}"
            warn(f"game {number} is copied unchanged: {cause}")
            element, text = fault_element(number, cause), reviewed.record.text
            self.copied += 1
        else:
            element, text = game_element(number, outcome), annotated_pgn(outcome)
            self.annotated += 1
        for file, content in (self._pgn, f"{text}\n\n"), (self._html, element):
            if file:
                file.write(content.encode(errors="replace"))
                file.flush()
        self._report(self.annotated + self.copied, "")


@click.command("annotate")
@click.argument("games", type=PATH)
@option("--out", type=PATH, metavar="FILE", help="the PGN (default, without --html: print it)")
@option("--html", type=PATH, metavar="FILE", help="a report to open in a browser")
@option("--nodes", type=Count(1), default=110_000, help="a move")
@cores_flag("--workers", "games at once")
@option_flag
def command(games: Path, out: Path | None, html: Path | None, **flags: Any) -> int:
    """Find the errors in games, and the move that decided each; write PGN and a report.

    GAMES is a PGN file, or - for standard input.

    Example: kingsnake annotate games.pgn --out annotated.pgn --html report.html
    """
    _protect_input(games, [path for path in (out, html) if path])
    make_engine = partial(engine_with, flags["options"])
    make_engine()  # a bad option should fail before any file is touched
    is_rereadable = games != STANDARD_INPUT and games.is_file()
    total = count_games(read_lines(games)) if is_rereadable else None
    records = read_games(read_lines(games))
    if not (first := next(records, None)):
        raise UserError(f"{games} holds no game")
    with contextlib.ExitStack() as stack:
        for path, kind in (out, Kind.GAMES), (html, Kind.PAGE):
            if path:
                stack.enter_context(claim_file(path, kind))
        pgn, page = (stack.enter_context(p.open("wb")) if p else None for p in (out, html))
        if page:
            page.write(page_start().encode())
        report = stack.enter_context(progress("games", total))
        writer = _Writer(pgn if pgn or page else sys.stdout.buffer, page, report)
        limit = Limit(nodes=flags["nodes"])
        review_games(chain([first], records), make_engine, limit, flags["workers"], writer.add)
    warn(f"{writer.annotated} annotated, {writer.copied} copied unchanged")
    return 0 if writer.annotated else 1
