"""`kingsnake annotate`."""

import argparse
import contextlib
import os
import sys
from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from typing import BinaryIO

from engine.api import Limit
from engine.cli import Parser, UserError, command, core_count, count_from, warn
from engine.commands.engines import add_option_flag, engine_with
from engine.outputs import Kind, claim_file
from engine.pgn_files import count_games, read_games
from engine.progress import Report, progress
from engine.review.notes import annotated_pgn
from engine.review.report import fault_element, game_element, page_start
from engine.review.stream import Reviewed, review_games
from engine.text_files import STANDARD_INPUT, BadRecord, read_lines

_DEFAULT_NODES = 110_000


def _parser() -> Parser:
    parser = Parser(
        "annotate",
        "Evaluate every move of some games, mark the errors, and name the move that decided each.",
        "games.pgn --out annotated.pgn --html report.html",
    )
    add = parser.add_argument
    add("games", metavar="GAMES", type=Path, help="a PGN file, or - for standard input")
    add("--out", type=Path, metavar="FILE", help="the PGN (default, without --html: print it)")
    add("--html", type=Path, metavar="FILE", help="a report to open in a browser")
    add("--nodes", type=count_from(1), default=_DEFAULT_NODES, help="a move (default %(default)s)")
    add("--workers", type=count_from(1, 1024), default=core_count(), help="games at once")
    add_option_flag(parser)
    return parser


def _protect_input(flags: argparse.Namespace) -> None:
    is_piped = flags.games == STANDARD_INPUT
    source = os.fstat(sys.stdin.fileno()) if is_piped else flags.games.stat()
    for path in flags.out, flags.html:
        if path and path.is_file() and os.path.samestat(source, path.stat()):
            raise UserError(f"{path} is the input, which is never overwritten")
    if flags.out and flags.html and flags.out.resolve() == flags.html.resolve():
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


@command
def main(arguments: Sequence[str]) -> int:
    flags = _parser().parse_args(arguments)
    _protect_input(flags)
    engine_with(flags.option)  # a bad option should fail before any file is touched
    is_rereadable = flags.games != STANDARD_INPUT and flags.games.is_file()
    total = count_games(read_lines(flags.games)) if is_rereadable else None
    records = read_games(read_lines(flags.games))
    if not (first := next(records, None)):
        raise UserError(f"{flags.games} holds no game")
    with contextlib.ExitStack() as stack:
        for path, kind in (flags.out, Kind.GAMES), (flags.html, Kind.PAGE):
            if path:
                stack.enter_context(claim_file(path, kind))
        pgn, html = (
            path and stack.enter_context(path.open("wb")) for path in (flags.out, flags.html)
        )
        if html:
            html.write(page_start().encode())
        report = stack.enter_context(progress("games", total))
        writer = _Writer(pgn if pgn or html else sys.stdout.buffer, html, report)
        games, limit = chain([first], records), Limit(nodes=flags.nodes)
        review_games(games, lambda: engine_with(flags.option), limit, flags.workers, writer.add)
    warn(f"{writer.annotated} annotated, {writer.copied} copied unchanged")
    return 0 if writer.annotated else 1
