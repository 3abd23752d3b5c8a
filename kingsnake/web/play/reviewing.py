"""The requests of a page that lists, reviews or practises games."""

import asyncio
import contextlib
from itertools import islice

import chess

from engine.api import Control, Engine
from engine.errors import UserError
from engine.formats.text import BadRecord
from kingsnake.review.judging import Review
from kingsnake.review.notes import annotated_pgn
from kingsnake.review.puzzles import answers_to
from kingsnake.review.searching import Analyst, review_game
from kingsnake.web.content import (
    Content,
    answer_contents,
    heading,
    legal_texts,
    puzzle_contents,
    review_content,
)
from kingsnake.web.play import limits
from kingsnake.web.play.asking import Asking
from kingsnake.web.play.club import Club
from kingsnake.web.play.game import VERSION_TAG, person_in


def _listed(tags: dict[str, str] | BadRecord) -> Content:
    if isinstance(tags, BadRecord):
        return {"fault": f"line {tags.line}: {tags.cause}"}
    return heading(tags)


async def saved_games(asking: Asking) -> Content:
    games, library = [], asking.club.library
    for source, tags in (await asyncio.to_thread(library.tags)).items():
        entry = {"source": source, **_listed(tags)}
        if not isinstance(tags, BadRecord) and VERSION_TAG in tags:
            entry |= {"time": tags.get("Time", "")[:5], "canResume": entry["result"] == "*"}
        games.append(entry)
    return {"games": games, "folder": str(library.games)}


async def games_in(asking: Asking, source: str) -> list[Content]:
    numbered = enumerate(asking.club.upload(source).tags, 1)
    return [{"source": source, "number": number, **_listed(tags)} for number, tags in numbered]


async def _review(asking: Asking, source: str, number: int) -> Review:
    """Tells its progress, unless it was made before."""
    club = asking.club

    def work(engine: Engine, control: Control) -> Review:
        game = club.game(source, number)
        if not (made := club.library.review_of(game)):
            analyst = Analyst(engine, control, club.nodes)
            made = review_game(analyst, game, lambda n, of: asking.tell({"done": n, "total": of}))
            club.library.keep_review(made)
        return made

    return await asking.thinker.run(work)


def _puzzles(made: Review, side: chess.Color, source: str, number: int) -> list[Content]:
    """With their legal moves, so that one can be tried while the answers are being searched."""
    puzzles = puzzle_contents(made, side)
    for puzzle in puzzles:
        legal = legal_texts(made.judgements[puzzle["ply"] - 1].board)
        puzzle.update(source=source, game=number, legal=legal)
    return puzzles


async def review(asking: Asking, source: str, number: int = 1) -> Content:
    """In a game that was played here, only the person's errors are puzzles."""
    made = await _review(asking, source, number)
    tags = made.game.headers
    own = [person_in(tags)] if VERSION_TAG in tags else []
    puzzles = [p for side in own or chess.COLORS for p in _puzzles(made, side, source, number)]
    content = review_content(made)  # before the PGN, as it shows only the user's notes
    colours = [chess.COLOR_NAMES[side] for side in own]
    return {**content, "own": colours, "puzzles": puzzles, "pgn": annotated_pgn(made)}


def _own_puzzles(club: Club) -> Content:
    puzzles, unreviewed = [], []
    for source, tags in islice(club.library.tags().items(), limits.PRACTISED_GAMES):
        if isinstance(tags, BadRecord) or VERSION_TAG not in tags:
            continue
        with contextlib.suppress(UserError):  # the list of games says what is wrong with it
            game = club.game(source, 1)
            if made := club.library.review_of(game):
                puzzles += _puzzles(made, person_in(tags), source, 1)
            elif game.variations and tags["Result"] != "*":
                unreviewed.append(source)
    return {"puzzles": puzzles, "unreviewed": unreviewed}


async def own_puzzles(asking: Asking) -> Content:
    """Those of the reviewed games, the latest first; and the finished games that await review."""
    return await asyncio.to_thread(_own_puzzles, asking.club)


async def answers(asking: Asking, source: str, number: int, ply: int) -> list[Content]:
    judged = dict(enumerate((await _review(asking, source, number)).judgements, 1)).get(ply)
    if not (judged and judged.mark):
        raise UserError("That move is not an error.")
    return await asking.thinker.run(
        lambda engine, control: answer_contents(
            answers_to(Analyst(engine, control, asking.club.nodes), judged)
        )
    )


REQUESTS = saved_games, games_in, review, own_puzzles, answers
