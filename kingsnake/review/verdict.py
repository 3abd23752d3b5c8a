"""Says what decided a game, and where it turned."""

import re
from dataclasses import dataclass

import chess
import chess.pgn

from engine.formats.games import comments_of
from kingsnake.review.judging import LOST, WON, Review

_FEWEST_POINTS, _MOST_POINTS = 3, 5
_NOTICEABLE = 0.01  # a smaller loss turns nothing
_TIME_TERMINATION = re.compile(r"\btime(out)?\b", re.I)
_TIME_COMMENT = re.compile(r"\b(wins|won|loses|lost|forfeits) on time\b|\btime forfeit", re.I)


@dataclass(frozen=True)
class Verdict:
    sentence: str
    ply: int | None = None  # of the move that it names


def _loser(review: Review) -> chess.Color | None:
    """By the result; or, where the game has none, by its last position."""
    result = review.game.headers.get("Result", "*")
    if result == "*" and review.judgements:
        last = review.judgements[-1]
        if not LOST < last.chances[1] < WON:
            return last.board.turn == (last.chances[1] <= LOST)
    return {"1-0": chess.BLACK, "0-1": chess.WHITE}.get(result)


def _ended_on_time(game: chess.pgn.Game) -> bool:
    end = game.end()
    if end.board().is_checkmate() or game.headers.get("Result", "*") == "*":
        return False
    is_stated = _TIME_TERMINATION.search(game.headers.get("Termination", ""))
    is_mentioned = any(map(_TIME_COMMENT.search, comments_of(end)))
    mover_lost = game.headers["Result"] == ("1-0" if end.turn() == chess.WHITE else "0-1")
    return bool(is_stated or is_mentioned or (mover_lost and end.clock() == 0))


def _of_a_loss(review: Review, loser: chess.Color) -> Verdict:
    """The deciding move leads from the last position that the loser could have held."""
    side, is_on_time = chess.COLOR_NAMES[loser].title(), _ended_on_time(review.game)
    lost = f"{side} lost on time" if is_on_time else f"{side} lost"
    if not review.judgements:
        return Verdict(f"{lost} before any move was made.")
    last = review.judgements[-1]
    final = last.chances[1] if last.board.turn == loser else 1 - last.chances[1]
    if final > LOST:
        standing = "a winning position" if final >= WON else "a position that could still be held"
        return Verdict(f"{lost} in {standing}.")
    held = [ply for ply, judged in review.of(loser).items() if judged.chances[0] > LOST]
    if not held:
        return Verdict(f"{lost}. " * is_on_time + f"{side} was lost from the start.")
    judged = review.judgements[held[-1] - 1]
    if is_on_time:
        return Verdict(f"{lost}, but {judged.label} had already decided the game.", held[-1])
    if judged.mark:
        return Verdict(f"{judged.label} decided the game.", held[-1])
    return Verdict(f"{side}'s game slipped away: after {judged.label} it was lost.", held[-1])


def verdict_of(review: Review) -> Verdict:
    if (loser := _loser(review)) is not None:
        return _of_a_loss(review, loser)
    ending = "Time ran out, and the game was drawn. " if _ended_on_time(review.game) else ""
    slips = [
        (judged.loss, ply)
        for ply, judged in enumerate(review.judgements, 1)
        if judged.mark and judged.chances[0] >= WON > judged.chances[1]
    ]
    if not slips:
        return Verdict(f"{ending}No single move decided the game.")
    _, ply = max(slips)
    return Verdict(f"{ending}{review.judgements[ply - 1].label} let the win slip.", ply)


def turning_points(review: Review) -> list[int]:
    """The plies of the verdict's move and of the costliest others, in the game's order."""
    named, moves = verdict_of(review).ply, dict(enumerate(review.judgements, 1))
    plies = [ply for ply, j in moves.items() if ply == named or j.mark or j.loss >= _NOTICEABLE]
    plies.sort(key=lambda ply: (ply != named, not moves[ply].mark, -moves[ply].loss))
    spare = [ply for ply in plies[_FEWEST_POINTS:_MOST_POINTS] if moves[ply].mark]
    return sorted(plies[:_FEWEST_POINTS] + spare)
