"""`kingsnake annotate`."""

import contextlib
from collections.abc import Collection
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

import chess
import click
from click import option

from engine.api import Control, Engine
from engine.errors import UserError, printable
from engine.formats.pgn import PgnRecord, read_games, read_tags
from engine.formats.text import STANDARD_INPUT, BadRecord, TextFile, UnreadableError
from kingsnake.cli import flags as shared
from kingsnake.cli.flags import PATH, Count, engine_with
from kingsnake.cli.printing import progress, warn
from kingsnake.cli.review.batches import batch, show
from kingsnake.cli.review.habits import names_in, summary_lines
from kingsnake.outputs import Kind
from kingsnake.review.habits import Habits
from kingsnake.review.judging import Review
from kingsnake.review.notes import annotated_pgn, drop_earlier_review
from kingsnake.review.parallel import run_in_order
from kingsnake.review.players import names_meant, players_of
from kingsnake.review.puzzles import answers_to
from kingsnake.review.searching import NODES, Analyst, review_game
from kingsnake.web.content import Content, answer_contents, puzzle_contents, review_content
from kingsnake.web.report import element, page_start

_MOST_GAMES_COUNTED = 1000  # a larger file is not read twice for the sake of a progress bar


@dataclass(frozen=True)
class _Reviewed:
    review: Review
    sides: list[chess.Color]  # those that `--player` has in this game
    puzzles: list[Content]


def _can_reread(games: Path) -> bool:
    return games != STANDARD_INPUT and games.is_file()


def _count_games(games: Path, encoding: str | None) -> int | None:
    with contextlib.suppress(UnreadableError):  # it is reported when the review gets there
        count = len(list(islice(read_tags(TextFile(games, encoding)), _MOST_GAMES_COUNTED)))
        return count if count < _MOST_GAMES_COUNTED else None
    return None


@dataclass(frozen=True)
class _Work:
    nodes: int
    player: str | None
    names: Collection[str]  # the player's, if the file could be read beforehand
    has_page: bool

    def __call__(
        self, engine: Engine, record: PgnRecord, control: Control
    ) -> _Reviewed | BadRecord:
        if isinstance(record.game, BadRecord):
            return record.game
        drop_earlier_review(record.game)
        analyst, players = Analyst(engine, control, self.nodes), players_of(record.game.headers)
        try:
            review = review_game(analyst, record.game)
        except ValueError as error:  # a null move has left a king in check
            return BadRecord(record.line, str(error))
        names = self.names or names_meant(self.player or "", players.values())
        sides = [side for side, name in players.items() if name in names]
        puzzles = [puzzle for side in sides for puzzle in puzzle_contents(review, side)]
        for puzzle in puzzles if self.has_page else ():
            judged = review.judgements[puzzle["ply"] - 1]
            puzzle["answers"] = answer_contents(answers_to(analyst, judged))
        return _Reviewed(review, sides, puzzles)


def _is_game(outcome: _Reviewed | BadRecord) -> bool:
    """A lone `*`, as any text may hold, parses as a game; but it has neither moves nor tags."""
    if isinstance(outcome, BadRecord):
        return False
    tags = (value for name, value in outcome.review.game.headers.items() if name != "Result")
    return bool(outcome.review.judgements) or any(value.strip("?.") for value in tags)


def _copied(number: int, record: PgnRecord, fault: BadRecord) -> dict[str, str]:
    cause = f"line {fault.line}: {fault.cause}"
    warn(f"game {number} is copied unchanged: {cause}")
    page = element("game", {"number": number, "fault": cause})
    return {"html": page, "out": f"{record.text}\n\n", "mistakes": ""}


def _written(number: int, reviewed: _Reviewed, habits: Habits) -> dict[str, str]:
    """What each output's flag gets of a game."""
    review, puzzles = reviewed.review, reviewed.puzzles
    own = [chess.COLOR_NAMES[side] for side in reviewed.sides]
    content = review_content(review)  # before the PGN, as it shows only the user's notes
    page = element("game", {"number": number, **content, "own": own, "puzzles": puzzles})
    for side in reviewed.sides:
        habits.add(number, review, side)
    return {
        "html": page + (element("habits", habits.summary()) if own else ""),
        "out": f"{annotated_pgn(review)}\n\n",
        "mistakes": "".join(f"{puzzle['pgn']}\n\n" for puzzle in puzzles),
    }


@click.command("annotate")
@click.argument("games", type=PATH)
@option("--out", type=PATH, metavar="FILE", help="the PGN (default, with no other file: print it)")
@option("--html", type=PATH, metavar="FILE", help="a report to open in a browser")
@option("--player", metavar="NAME", help="sum up this player's habits, and make puzzles for them")
@option("--mistakes", type=PATH, metavar="FILE", help="that player's errors, as PGN")
@option("--nodes", type=Count(1), default=NODES, help="a move")
@shared.cores_flag("--workers", "games at once")
@shared.together(shared.option_flag, shared.encoding_flag)
def command(games: Path, workers: int, **flags: Any) -> None:
    """Find the errors in games; write PGN and a report.

    GAMES is a PGN file, or - for standard input. The same command resumes.

    Example: kingsnake annotate games.pgn --out annotated.pgn --html report.html
    """
    player, encoding = flags["player"], flags["encoding"]
    if flags["mistakes"] and player is None:
        raise click.UsageError("--mistakes needs --player")
    make_engine = partial(engine_with, flags["options"])
    make_engine()  # a bad option should fail before any file is touched
    names = names_in(games, encoding, player) if player is not None and _can_reread(games) else []
    total = _count_games(games, encoding) if _can_reread(games) else None
    kinds = {"out": Kind.GAMES, "html": Kind.PAGE, "mistakes": Kind.GAMES}
    paths = {flag: flags.pop(flag) for flag in kinds}
    wanted = [flag for flag in kinds if paths[flag]]
    outputs = [(paths[f], kinds[f], page_start() if f == "html" else "") for f in wanted]
    with batch(games, outputs, "game", flags) as files, progress("games", total) as report:
        habits = Habits(files.tally)

        def deliver(record: PgnRecord, outcome: _Reviewed | BadRecord) -> None:
            number, is_annotated = sum(files.counts) + 1, _is_game(outcome)
            if isinstance(outcome, BadRecord):
                texts = _copied(number, record, outcome)
            else:
                texts = _written(number, outcome, habits)
            if not outputs:
                show(texts["out"])
            files.add([texts[flag] for flag in wanted], is_annotated)
            report(number, "")

        records = read_games(TextFile(games, encoding, warn), sum(files.counts))
        work = _Work(flags["nodes"], player, names, "html" in wanted)
        run_in_order(records, work, deliver, make_engine, workers)
        if player is not None and files.counts[0] and not habits.games:
            files.abandon()
            raise UserError(f"none of those games has a player called {player!r}")
    annotated, copied = files.counts
    if not annotated:
        raise UserError(f"{games} holds no game{' that can be read' * bool(copied)}")
    warn(f"{annotated} annotated, {copied} copied unchanged")
    say = print if outputs else warn  # the PGN may have standard output
    for line in summary_lines(habits.summary()) if habits.games else ():
        say(printable(line))
