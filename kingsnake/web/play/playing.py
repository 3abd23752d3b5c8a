"""The requests of a page that plays a game."""

import asyncio
import random

import chess

from engine.api import Limit
from engine.errors import UserError
from engine.options import find_option
from kingsnake.web.content import Content, move_text
from kingsnake.web.play.asking import Asking
from kingsnake.web.play.game import PlayedGame
from kingsnake.web.play.starts import ODDS, board_from_fen, chess960_board, odds_board

_HINT = Limit(nodes=500_000, time=2.0)


async def choices(asking: Asking) -> Content:
    levels = find_option("UCI_Elo")
    return {"lowest": levels.low, "highest": levels.high, "odds": list(ODDS)}


def _start(kind: str, detail: str, person: chess.Color) -> chess.Board:
    match kind:
        case "standard":
            return chess.Board()
        case "chess960":
            number = int(detail) if detail.isdecimal() else -1
            return chess960_board(number if detail else None)
        case "odds-taken" | "odds-given":
            return odds_board(detail, person == (kind == "odds-given"))
        case "fen":
            return board_from_fen(detail)
    raise UserError(f"There is no start called {kind!r}.")


async def preview(asking: Asking, side: str, start: str, detail: str) -> str:
    return _start(start, detail.strip(), side != "black").fen()


async def begin(
    asking: Asking,
    side: str = "white",
    elo: int | None = None,
    minutes: float | None = None,
    increment: float = 0,
    start: str = "standard",
    detail: str = "",
    name: str = "",
) -> str:
    """The `detail` of a `start` is its FEN, its odds or its number."""
    person = random.choice(chess.COLORS) if side == "random" else side == "white"
    board = _start(start, detail.strip(), person)
    return asking.club.library.add(PlayedGame.begin(board, person, name, elo, (minutes, increment)))


async def watch(asking: Asking, source: str) -> None:
    """Tells the game's state now and at each change, until the page cancels it."""
    with asking.club.seat(source, asking.tell) as table:
        asking.tell(table.state())
        await asyncio.Event().wait()


async def move(asking: Asking, source: str, plies: int, uci: str) -> None:
    asking.club.table(source).move(plies, uci)


async def take_back(asking: Asking, source: str, plies: int) -> None:
    asking.club.table(source).take_back(plies)


async def resign(asking: Asking, source: str) -> None:
    asking.club.table(source).resign()


async def hint(asking: Asking, source: str) -> str | None:
    board = asking.club.table(source).game.board.copy()
    result = await asking.thinker.run(
        lambda engine, control: engine.search(board, _HINT, is_analysis=True, control=control)
    )
    return move_text(board, result.move) if result.move else None


REQUESTS = choices, preview, begin, watch, move, take_back, resign, hint
