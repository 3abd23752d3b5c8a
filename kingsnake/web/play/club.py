"""What all tabs share: the saved games, the uploaded files and the games in progress."""

import contextlib
from collections.abc import Callable, Iterator
from functools import partial

import chess.pgn

from engine.api import Engine
from engine.errors import UserError
from kingsnake.review.notes import drop_earlier_review
from kingsnake.web.play import limits
from kingsnake.web.play.game import PlayedGame
from kingsnake.web.play.library import Library
from kingsnake.web.play.table import Listener, Table
from kingsnake.web.play.thinker import Thinker
from kingsnake.web.play.uploads import PREFIX, Upload


def nodes_of(game: chess.pgn.Game) -> list[chess.pgn.GameNode]:
    """With those of its variations, each after its parent."""
    nodes: list[chess.pgn.GameNode] = [game]
    for node in nodes:
        nodes.extend(node.variations)
    return nodes


class Club:
    """A *source* is the name of a saved game or of an upload."""

    def __init__(self, library: Library, make_engine: Callable[[], Engine], nodes: int) -> None:
        self.library, self.make_engine, self.nodes = library, make_engine, nodes
        self._uploads: dict[str, Upload] = {}
        self._tables: dict[str, Table] = {}

    def keep(self, upload: Upload) -> None:
        self._uploads.pop(upload.name, None)
        self._uploads[upload.name] = upload
        if len(self._uploads) > limits.OPEN_UPLOADS:
            del self._uploads[next(iter(self._uploads))]

    def upload(self, source: str) -> Upload:
        if source not in self._uploads:
            raise UserError("That file is no longer open. Please choose it again.")
        return self._uploads[source]

    def game(self, source: str, number: int) -> chess.pgn.Game:
        """To review or analyse."""
        is_upload = source.startswith(PREFIX)
        game = self.upload(source).game(number) if is_upload else self.library.load(source)
        if len(nodes_of(game)) - 1 > limits.GAME_MOVES:
            raise UserError(f"A game can have up to {limits.GAME_MOVES:,} plies here.")
        drop_earlier_review(game)
        return game

    def table(self, source: str) -> Table:
        if source not in self._tables:
            raise UserError("That game is not open.")
        return self._tables[source]

    @contextlib.contextmanager
    def seat(self, source: str, listener: Listener) -> Iterator[Table]:
        """A game is in progress for as long as any tab has a seat at it."""
        if source not in self._tables:
            game, save = PlayedGame(self.library.load(source)), partial(self.library.save, source)
            self._tables[source] = Table(game, save, Thinker(self.make_engine))
        table = self._tables[source]
        table.listeners.add(listener)
        try:
            yield table
        finally:
            table.listeners.remove(listener)
            if not table.listeners:
                self._tables.pop(source).close()
