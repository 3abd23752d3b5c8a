"""Judges each move of a game by the winning chances that it gave away."""

import math
from dataclasses import dataclass
from enum import Enum
from statistics import fmean

import chess
import chess.pgn

from engine.api import Control, Engine, Limit, Line

# People convert an advantage far less surely than the engine does, so this curve is flatter than
# its own. At this many centipawns a player expects 73% of the points.
_HUMAN_SPREAD = 250
_ACCURACY_DECAY = 5
_LOST = 0.3  # the expected score at which a game counts as lost
_LINE_PLIES = 8
_KNOWN_ENDINGS, _WINNING = 4, 100  # up to so many pieces, the network has learned from tablebases


class Mark(Enum):
    """The least loss that earns each, its glyph, and its number in PGN."""

    BLUNDER = 0.20, "??", chess.pgn.NAG_BLUNDER
    MISTAKE = 0.12, "?", chess.pgn.NAG_MISTAKE
    INACCURACY = 0.06, "?!", chess.pgn.NAG_DUBIOUS_MOVE

    def __init__(self, threshold: float, glyph: str, nag: int) -> None:
        self.threshold, self.glyph, self.nag = threshold, glyph, nag


def expected_score(line: Line) -> float:
    """For the side to move, from 0 to 1."""
    return 0.5 + 0.5 * math.tanh(line.score / _HUMAN_SPREAD / 2)


@dataclass(frozen=True)
class Judgement:
    """A move, with the engine's best lines from before it and from after it."""

    board: chess.Board
    move: chess.Move
    best: Line
    reply: Line

    @property
    def chances(self) -> tuple[float, float]:
        """The mover's expected score, before and after."""
        return expected_score(self.best), 1 - expected_score(self.reply)

    @property
    def loss(self) -> float:
        before, after = self.chances
        is_excused = not self.move or self.best.moves[:1] in ((), (self.move,))
        return 0.0 if is_excused or self._keeps_known_result else max(before - after, 0.0)

    @property
    def _keeps_known_result(self) -> bool:
        """In the smallest endings a score tells a win from a draw; its size only shows how near."""
        before, after = self.best.score, -self.reply.score
        is_small = chess.popcount(self.board.occupied) <= _KNOWN_ENDINGS
        return is_small and (min(before, after) > _WINNING or max(before, after) < -_WINNING)

    @property
    def mark(self) -> Mark | None:
        return next((mark for mark in Mark if self.loss >= mark.threshold), None)

    @property
    def label(self) -> str:
        """Such as 12...Nf6."""
        dots = ". " if self.board.turn == chess.WHITE else "..."
        return f"{self.board.fullmove_number}{dots}{self.board.san(self.move)}"

    @property
    def better_line(self) -> tuple[chess.Move, ...]:
        return self.best.moves[:_LINE_PLIES]

    @property
    def board_after(self) -> chess.Board:
        board = self.board.copy(stack=False)
        board.push(self.move)
        return board

    def explanation(self) -> str:
        """Why a marked move is bad."""
        before, after = self.chances
        side, answer = chess.COLOR_NAMES[self.board.turn].title(), self.reply.moves[:3]
        sentence = f"{side}'s chances fall from {before:.0%} to {after:.0%}"
        if answer:
            sentence += f" after {self.board_after.variation_san(answer)}"
        if (self.reply.mate or 0) > 0:
            sentence += f", with mate in {self.reply.mate}"
        return f"{sentence}. {self.board.san(self.best.moves[0])} was best."


@dataclass(frozen=True)
class Review:
    game: chess.pgn.Game
    judgements: list[Judgement]

    def of(self, side: chess.Color) -> list[Judgement]:
        return [judged for judged in self.judgements if judged.board.turn == side]

    def accuracy(self, side: chess.Color) -> float | None:
        """From 0 to 100: a best move scores 100, and one that loses a fifth of a point 37."""
        scores = [100 * math.exp(-_ACCURACY_DECAY * judged.loss) for judged in self.of(side)]
        return fmean(scores) if scores else None

    def deciding_move(self) -> Judgement | None:
        """The loser's worst move since last standing tolerably; in a draw, the worst missed win."""
        candidates = [judged for judged in self.judgements if judged.chances[0] >= 1 - _LOST]
        candidates = [judged for judged in candidates if judged.chances[1] < 1 - _LOST]
        if (loser := self._loser()) is not None:
            own = self.of(loser)
            held = [index for index, judged in enumerate(own) if judged.chances[1] > _LOST]
            candidates = own[held[-1] :] if held else own
            if own and own[-1].chances[1] > _LOST:  # it was lost on time, or given up too soon
                return None
        worst = max(candidates, key=lambda judged: judged.loss, default=None)
        return worst if worst and worst.mark else None

    def verdict(self) -> str:
        deciding = self.deciding_move()
        if deciding is None or deciding.mark is None:
            return "No single move decided the game."
        effect = "let the win slip" if self._loser() is None else "decided the game"
        return f"{deciding.label}{deciding.mark.glyph} {effect}."

    def _loser(self) -> chess.Color | None:
        """By the result; or, where the game has none, by its last position."""
        result = self.game.headers.get("Result", "*")
        if result == "*" and self.judgements:
            last = self.judgements[-1]
            if not _LOST < last.chances[1] < 1 - _LOST:
                return last.board.turn == (last.chances[1] <= _LOST)
        return {"1-0": chess.BLACK, "0-1": chess.WHITE}.get(result)


def _best_line(engine: Engine, board: chess.Board, limit: Limit, control: Control) -> Line:
    if board.is_insufficient_material():
        return Line(moves=(), score=0)
    return engine.search(board, limit, is_analysis=True, control=control).lines[0]


def review_game(engine: Engine, game: chess.pgn.Game, limit: Limit, control: Control) -> Review:
    """It works backward, so that each search knows what the later ones have found."""
    engine.new_game()
    board, judgements = game.end().board(), []
    is_drawn = not board.is_checkmate() and (board.is_repetition() or board.is_fifty_moves())
    reply = Line(moves=(), score=0) if is_drawn else _best_line(engine, board, limit, control)
    while board.move_stack and not control.is_stopped:
        move = board.pop()
        best = _best_line(engine, board, limit, control)
        judgements.append(Judgement(board.copy(stack=False), move, best, reply))
        reply = best
    return Review(game, judgements[::-1])
