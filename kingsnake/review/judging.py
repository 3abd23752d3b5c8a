"""Judges each move of a game by the winning chances that it gave away."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum
from itertools import pairwise
from statistics import fmean

import chess
import chess.pgn

from bitboards.layout import FIFTY_MOVES
from engine.api import Line

LOST, WON = 0.3, 0.7  # the expected scores at which a game counts as that
LINE_PLIES = 8  # how much of a line is shown

# People convert an advantage far less surely than the engine does, so this curve is flatter than
# its own. At this many centipawns a player expects 73% of the points.
_HUMAN_SPREAD = 250
_ACCURACY_DECAY = 5
_SHORT_MATE = 3  # moves; a player can be expected to see it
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


def recent_copy(board: chess.Board) -> chess.Board:
    """With only those moves that could bear on a repetition."""
    return board.copy(stack=min(board.halfmove_clock, FIFTY_MOVES))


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
        return 0.0 if self._is_excused else max(before - after, 0.0)

    @property
    def accuracy(self) -> float:
        """From 0 to 100: a best move scores 100, and one that loses a fifth of a point 37."""
        return 100 * math.exp(-_ACCURACY_DECAY * self.loss)

    @property
    def misses_mate(self) -> bool:
        is_short = 0 < (self.best.mate or 0) <= _SHORT_MATE
        still_mates = self.reply.mate is not None and self.reply.mate <= 0
        return is_short and not still_mates and not self._is_excused

    @property
    def _is_excused(self) -> bool:
        is_best = self.best.moves[:1] in ((), (self.move,))
        return not self.move or is_best or self._keeps_known_result

    @property
    def _keeps_known_result(self) -> bool:
        """In the smallest endings a score tells a win from a draw; its size only shows how near."""
        before, after = self.best.score, -self.reply.score
        is_small = chess.popcount(self.board.occupied) <= _KNOWN_ENDINGS
        return is_small and (min(before, after) > _WINNING or max(before, after) < -_WINNING)

    @property
    def mark(self) -> Mark | None:
        least = Mark.INACCURACY if self.misses_mate else None
        return next((mark for mark in Mark if self.loss >= mark.threshold), least)

    @property
    def label(self) -> str:
        """Such as 12...Nf6?!"""
        dots, glyph = ". " if self.board.turn else "...", self.mark.glyph if self.mark else ""
        return f"{self.board.fullmove_number}{dots}{self.board.san(self.move)}{glyph}"

    @property
    def better_line(self) -> tuple[chess.Move, ...]:
        return self.best.moves[:LINE_PLIES]

    @property
    def refutation(self) -> tuple[chess.Move, ...]:
        """The move itself, and the best play after it."""
        return (self.move, *self.reply.moves)[:LINE_PLIES]

    @property
    def board_after(self) -> chess.Board:
        board = self.board.copy(stack=False)
        board.push(self.move)
        return board

    def consequence(self) -> str:
        """Why a marked move is bad, without giving the better one away."""
        before, after = self.chances
        side, answer = chess.COLOR_NAMES[self.board.turn].title(), self.reply.moves[:3]
        sentence = f"{side}'s chances fall from {before:.0%} to {after:.0%}"
        if self.misses_mate and self.loss < Mark.INACCURACY.threshold:
            sentence = f"{side} misses a mate in {self.best.mate}"
        elif answer:
            sentence += f" after {self.board_after.variation_san(answer)}"
        if (self.reply.mate or 0) > 0:
            sentence += f", with mate in {self.reply.mate}"
        return f"{sentence}."

    def explanation(self) -> str:
        return f"{self.consequence()} {self.board.san(self.best.moves[0])} was best."


@dataclass(frozen=True)
class Review:
    game: chess.pgn.Game
    judgements: list[Judgement]
    lines: Sequence[Line]  # the best from each position, from the first to the last

    @classmethod
    def from_lines(cls, game: chess.pgn.Game, lines: Sequence[Line]) -> Review:
        board, judgements = game.board(), []
        for move, (best, reply) in zip(game.mainline_moves(), pairwise(lines), strict=True):
            judgements.append(Judgement(recent_copy(board), move, best, reply))
            board.push(move)
        return cls(game, judgements, lines)

    def of(self, side: chess.Color) -> dict[int, Judgement]:
        """That side's moves, by ply. The game's first move is ply 1."""
        plies = enumerate(self.judgements, 1)
        return {ply: judged for ply, judged in plies if judged.board.turn == side}

    def errors(self, side: chess.Color) -> dict[int, Judgement]:
        return {ply: judged for ply, judged in self.of(side).items() if judged.mark}

    def accuracy(self, side: chess.Color) -> float | None:
        scores = [judged.accuracy for judged in self.of(side).values()]
        return fmean(scores) if scores else None
