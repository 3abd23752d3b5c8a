"""A game that some tab has open: its clock runs, the engine replies, and each change is saved."""

import asyncio
import time
from collections.abc import Callable

import chess

from engine.api import Control, Engine, Limit
from engine.errors import UserError
from engine.options import find_option
from kingsnake.web.content import Content, heading, legal_texts, line_texts
from kingsnake.web.play import limits
from kingsnake.web.play.game import PlayedGame
from kingsnake.web.play.thinker import Thinker

type Listener = Callable[[Content], None]

_UNTIMED_SECONDS = 1.5
_PAUSE, _PAUSING_CLOCK = 0.4, 20  # seconds; a reply at once would hide the person's own move


class Table:
    def __init__(
        self, game: PlayedGame, save: Callable[[PlayedGame], None], thinker: Thinker
    ) -> None:
        self.game, self._save, self._thinker = game, save, thinker
        self.listeners: set[Listener] = set()
        self._trouble: str | None = None
        self._since = time.monotonic() - game.spent
        self._waiting = asyncio.create_task(self._wait())

    def close(self) -> None:
        """The clock stops until the game is next opened."""
        self._waiting.cancel()
        if not self.game.ending:
            self.game.put_aside(self._spent)
            self._store()

    def state(self) -> Content:
        game, board, ending = self.game, self.game.board, self.game.ending
        clocks = [game.time_left(side, self._spent) for side in (chess.WHITE, chess.BLACK)]
        return {
            **heading(game.pgn.headers),
            "person": chess.COLOR_NAMES[game.person],
            "elo": game.elo,
            "fen": board.root().fen(),
            "moves": line_texts(board.root(), board.move_stack),
            "legal": legal_texts(board) if board.turn == game.person and not ending else [],
            "clocks": None if None in clocks else clocks,
            "ending": ending and ending.reason,
            "canTakeBack": game.can_take_back,
            "trouble": self._trouble,
        }

    def move(self, plies: int, uci: str) -> None:
        self._require(plies)
        board = self.game.board
        if self.game.ending or board.turn != self.game.person:
            raise UserError("It is not your move.")
        if not (move := board.parse_uci(uci)):
            raise UserError("You cannot pass.")
        self.game.play(move, self._spent)
        self._changed()

    def take_back(self, plies: int) -> None:
        self._require(plies)
        self.game.take_back()
        self._changed()

    def resign(self) -> None:
        if not self.game.ending:
            self.game.resign(self._spent)
            self._changed()

    def _require(self, plies: int) -> None:
        """Another tab, or a request sent twice, must not act on a position that it has not seen."""
        if plies != len(self.game.board.move_stack):
            raise UserError("The game had moved on. This is how it stands now.")

    @property
    def _spent(self) -> float:
        return self.game.spent if self.game.ending else time.monotonic() - self._since

    def _store(self) -> None:
        try:
            self._save(self.game)
            self._trouble = None
        except UserError as error:
            self._trouble = f"The game is not saved: {error}"

    def _changed(self) -> None:
        self._waiting.cancel()
        self._since = time.monotonic()
        self._store()
        self._tell_all()
        self._waiting = asyncio.create_task(self._wait())

    def _tell_all(self) -> None:
        state = self.state()
        for tell in self.listeners:
            tell(state)

    async def _wait(self) -> None:
        """For whatever happens next if the person does nothing."""
        game = self.game
        left = game.time_left(game.board.turn, self._spent)
        if game.ending or (game.board.turn == game.person and left is None):
            return
        if game.board.turn == game.person:
            await asyncio.sleep(left or 0)
            game.run_out_of_time(self._spent + 1)  # so that no rounding leaves time on the clock
            self._changed()
        elif move := await self._reply(left):
            game.play(move, self._spent)
            self._changed()

    async def _reply(self, left: float | None) -> chess.Move | None:
        board, elo, levels = self.game.board.copy(), self.game.elo, find_option("UCI_Elo")
        most = _UNTIMED_SECONDS if left is None else limits.MOVE_SECONDS
        limit = Limit(time=most, clock=left, increment=self.game.increment)

        def search(engine: Engine, control: Control) -> chess.Move | None:
            engine.configure({"UCI_LimitStrength": elo is not None, "Move Overhead": 100})
            if elo is not None:  # a stored game's may lie outside this release's range
                engine.configure({"UCI_Elo": min(max(elo, levels.low), levels.high)})
            return engine.search(board, limit, lines=1, control=control).move

        try:
            move = await self._thinker.run(search)
        except UserError as error:  # such as no memory for another engine
            self._trouble = f"Kingsnake cannot move: {error}. Reload the page to try again."
            self._tell_all()
            return None
        if left is None or left > _PAUSING_CLOCK:
            await asyncio.sleep(_PAUSE - self._spent)
        return move
