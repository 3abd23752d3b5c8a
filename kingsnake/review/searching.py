"""Searches every position of a game, and looks deeper at each move that seems to be an error."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import chess
import chess.pgn

from engine.api import Control, Engine, Limit, Line
from kingsnake.review.judging import LINE_PLIES, Judgement, Mark, Review, recent_copy

NODES = 110_000  # a position, by default
DEEPER = 4  # times the nodes, for a second look

_SUSPECT = 0.75 * Mark.INACCURACY.threshold
_COUNTS_PLIES = 19_000  # a score beyond this is a mate or a tablebase win, less the plies to it


def line_through(move: chess.Move, reply: Line) -> Line:
    """What a move is worth to its player, given the best line after it."""
    further = (reply.score > _COUNTS_PLIES) - (reply.score < -_COUNTS_PLIES)
    return Line(moves=(move, *reply.moves)[:LINE_PLIES], score=further - reply.score)


@dataclass(frozen=True)
class Analyst:
    engine: Engine
    control: Control
    nodes: int

    def with_nodes(self, factor: float) -> Analyst:
        return replace(self, nodes=max(round(factor * self.nodes), 1))

    def best_line(self, board: chess.Board) -> Line:
        if board.is_insufficient_material():
            return Line(moves=(), score=0)
        limit = Limit(nodes=self.nodes)
        return self.engine.search(board, limit, is_analysis=True, control=self.control).lines[0]

    def last_line(self, board: chess.Board) -> Line:
        """Where the game goes no further, a draw that can be claimed is a draw."""
        is_drawn = not board.is_checkmate() and (board.is_repetition() or board.is_fifty_moves())
        return Line(moves=(), score=0) if is_drawn else self.best_line(board)

    def reply_to(self, board: chess.Board, move: chess.Move) -> Line:
        after = recent_copy(board)
        after.push(move)
        return self.last_line(after)


class _Reviewer:
    """Keeps one line for each position, so a move's `after` is always the next move's `before`."""

    def __init__(self, analyst: Analyst, game: chess.pgn.Game) -> None:
        self._analyst, self._deeper = analyst, analyst.with_nodes(DEEPER)
        self.moves, board = list(game.mainline_moves()), game.board()
        self._boards = [board.copy()]
        for move in self.moves:
            board.push(move)
            self._boards.append(recent_copy(board))
        self._found: dict[int, Line] = {}  # by each position's own search
        self._deepened: set[int] = set()
        self._confirmed: set[int] = set()
        self.lines: dict[int, Line] = {}  # with what the later positions have shown

    def look_at(self, index: int) -> None:
        """All later positions have been looked at."""
        self._search(self._analyst, index)
        self._back_up(index, index)
        reach = index  # a deeper look changes a score, which may put the next move in doubt
        while suspects := [at for at in range(index, reach + 1) if self._is_suspect(at)]:
            self._confirm(suspects[-1])
            self._back_up(suspects[-1] + 1, index)
            reach = max(reach, suspects[-1] + 1)

    def _search(self, analyst: Analyst, index: int) -> None:
        search = analyst.last_line if index == len(self.moves) else analyst.best_line
        self._found[index] = search(self._boards[index])

    def _back_up(self, last: int, first: int) -> None:
        """A position is worth at least what the game's move got from it, so no move gains."""
        for index in range(last, first - 1, -1):
            line = self._found[index]
            if index < len(self.moves) and self.moves[index]:
                played = line_through(self.moves[index], self.lines[index + 1])
                if line.moves[:1] == played.moves[:1] or played.score >= line.score:
                    line = played
            self.lines[index] = line

    def _is_suspect(self, index: int) -> bool:
        if index == len(self.moves) or index in self._confirmed:
            return False
        board, move = self._boards[index], self.moves[index]
        judged = Judgement(board, move, self.lines[index], self.lines[index + 1])
        return judged.loss >= _SUSPECT or judged.misses_mate

    def _confirm(self, index: int) -> None:
        """Both moves get the same search, from the opponent's side, so neither is flattered."""
        self._confirmed.add(index)
        for position in index + 1, index:
            if position not in self._deepened:
                self._deepened.add(position)
                self._search(self._deeper, position)
        if (rival := self._found[index].moves[0]) != self.moves[index]:
            reply = self._deeper.reply_to(self._boards[index], rival)
            self._found[index] = line_through(rival, reply)


def review_game(
    analyst: Analyst,
    game: chess.pgn.Game,
    on_progress: Callable[[int, int], None] = lambda done, total: None,
) -> Review:
    """It works backward, so that each search knows what the later ones have found.

    Raises InterruptedError if the analyst is stopped.
    """
    analyst.engine.new_game()
    reviewer = _Reviewer(analyst, game)
    total = len(reviewer.moves) + 1
    for index in reversed(range(total)):
        reviewer.look_at(index)
        if analyst.control.is_stopped:
            raise InterruptedError
        on_progress(total - index, total)
    return Review.from_lines(game, [reviewer.lines[index] for index in range(total)])
