"""Turns an error into a puzzle: what every legal move would have led to, and a PGN to study."""

from dataclasses import replace

import chess
import chess.pgn

from engine.api import Line
from engine.formats.games import export_game, set_comments
from kingsnake.review.judging import Judgement, Mark
from kingsnake.review.searching import DEEPER, Analyst

_GLANCE = 0.2  # of the nodes; enough to see that most moves are bad
_NEAR_MISS = 1.5 * Mark.INACCURACY.threshold
_KEPT_TAGS = "Event", "Site", "Date", "Round", "White", "Black"


def answers_to(analyst: Analyst, error: Judgement) -> list[Judgement]:
    """Each legal move, judged as the game's own was. Those without a mark solve the puzzle."""
    analyst.engine.new_game()
    board, best = error.board, error.best

    def look(move: chess.Move, effort: float) -> Judgement:
        return replace(error, move=move, reply=analyst.with_nodes(effort).reply_to(board, move))

    def judge(move: chess.Move) -> Judgement:
        if move == error.move:
            return error
        if move == best.moves[0]:
            return replace(error, move=move, reply=Line(moves=best.moves[1:], score=-best.score))
        seen = look(move, _GLANCE)
        if seen.mark is not Mark.BLUNDER:
            seen = look(move, 1)
        return look(move, DEEPER) if seen.mark and seen.loss < _NEAR_MISS else seen

    return [judge(move) for move in list(board.legal_moves)]


def puzzle_pgn(game: chess.pgn.Game, error: Judgement) -> str:
    """The better line is the main one, and the error is a variation."""
    puzzle = chess.pgn.Game()
    puzzle.headers.update({name: game.headers.get(name, "?") for name in _KEPT_TAGS})
    puzzle.setup(error.board)
    side = chess.COLOR_NAMES[error.board.turn].title()
    set_comments(puzzle, [f"{side} played {error.label} here. Find a better move."])
    puzzle.add_line(error.better_line)
    played = puzzle.add_variation(error.move, nags=[error.mark.nag] if error.mark else [])
    set_comments(played, [error.consequence()])
    played.add_line(error.refutation[1:])
    return export_game(puzzle)
