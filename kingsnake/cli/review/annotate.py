"""`kingsnake annotate`."""

import contextlib
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

import click
from click import option

from engine.api import Control, Engine, Limit
from engine.errors import UserError
from engine.formats.pgn import PgnRecord, read_games, read_tags
from engine.formats.text import STANDARD_INPUT, BadRecord, TextFile, UnreadableError
from kingsnake.cli import flags as shared
from kingsnake.cli.flags import PATH, Count, engine_with
from kingsnake.cli.printing import progress, warn
from kingsnake.cli.review.batches import batch, show
from kingsnake.outputs import Kind
from kingsnake.review.judging import Review, review_game
from kingsnake.review.notes import annotated_pgn, drop_earlier_review
from kingsnake.review.parallel import run_in_order
from kingsnake.web.report import fault_element, game_element, page_start

_MOST_GAMES_COUNTED = 1000  # a larger file is not read twice for the sake of a progress bar


def _count_games(games: Path, encoding: str | None) -> int | None:
    if games == STANDARD_INPUT or not games.is_file():
        return None
    with contextlib.suppress(UnreadableError):  # it is reported when the review gets there
        count = len(list(islice(read_tags(TextFile(games, encoding)), _MOST_GAMES_COUNTED)))
        return count if count < _MOST_GAMES_COUNTED else None
    return None


def _review(
    limit: Limit, engine: Engine, record: PgnRecord, control: Control
) -> Review | BadRecord:
    if isinstance(record.game, BadRecord):
        return record.game
    drop_earlier_review(record.game)
    try:
        return review_game(engine, record.game, limit, control)
    except ValueError as error:  # a null move has left a king in check
        return BadRecord(record.line, str(error))


def _is_game(outcome: Review | BadRecord) -> bool:
    """A lone `*`, as any text may hold, parses as a game; but it has neither moves nor tags."""
    if isinstance(outcome, BadRecord):
        return False
    tags = (value for name, value in outcome.game.headers.items() if name != "Result")
    return bool(outcome.judgements) or any(value.strip("?.") for value in tags)


def _written(number: int, record: PgnRecord, outcome: Review | BadRecord) -> dict[Kind, str]:
    if isinstance(outcome, Review):
        element = game_element(number, outcome)  # first, as it shows only the user's remarks
        return {Kind.PAGE: element, Kind.GAMES: f"{annotated_pgn(outcome)}\n\n"}
    cause = f"line {outcome.line}: {outcome.cause}"
    warn(f"game {number} is copied unchanged: {cause}")
    return {Kind.PAGE: fault_element(number, cause), Kind.GAMES: f"{record.text}\n\n"}


@click.command("annotate")
@click.argument("games", type=PATH)
@option("--out", type=PATH, metavar="FILE", help="the PGN (default, without --html: print it)")
@option("--html", type=PATH, metavar="FILE", help="a report to open in a browser")
@option("--nodes", type=Count(1), default=110_000, help="a move")
@shared.cores_flag("--workers", "games at once")
@shared.together(shared.option_flag, shared.encoding_flag)
def command(games: Path, out: Path | None, html: Path | None, workers: int, **flags: Any) -> None:
    """Find the errors in games; write PGN and a report.

    GAMES is a PGN file, or - for standard input. The same command resumes.

    Example: kingsnake annotate games.pgn --out annotated.pgn --html report.html
    """
    make_engine = partial(engine_with, flags["options"])
    make_engine()  # a bad option should fail before any file is touched
    wanted = (out, Kind.GAMES, ""), (html, Kind.PAGE, page_start())
    outputs = [(path, kind, head) for path, kind, head in wanted if path]
    total = _count_games(games, flags["encoding"])
    with batch(games, outputs, "game", flags) as files, progress("games", total) as report:

        def deliver(record: PgnRecord, outcome: Review | BadRecord) -> None:
            is_annotated = _is_game(outcome)
            texts = _written(sum(files.counts) + 1, record, outcome)
            if not outputs:
                show(texts[Kind.GAMES])
            files.add([texts[kind] for _, kind, _ in outputs], is_annotated)
            report(sum(files.counts), "")

        records = read_games(TextFile(games, flags["encoding"], warn), sum(files.counts))
        work = partial(_review, Limit(nodes=flags["nodes"]))
        run_in_order(records, work, deliver, make_engine, workers)
    annotated, copied = files.counts
    if not annotated:
        raise UserError(f"{games} holds no game{' that can be read' * bool(copied)}")
    warn(f"{annotated} annotated, {copied} copied unchanged")
