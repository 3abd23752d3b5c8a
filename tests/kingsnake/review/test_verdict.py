"""The rules of judging, on games whose scores are given."""

from itertools import pairwise

import chess
import pytest

from engine import Control, Line, Result
from engine.formats.pgn import read_games
from kingsnake.review.judging import LOST, Judgement, Mark, Review
from kingsnake.review.searching import Analyst, review_game
from kingsnake.review.verdict import turning_points, verdict_of

MOVES = "1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 4. Ba4 Nf6"


def game_of(text):
    return next(read_games(text.split("\n"))).game


def other_move(board, played):
    return next(move for move in board.legal_moves if move != played)


def scored(scores, result="1-0", tags="", end=""):
    """`scores` are White's, from the start on. No move that was played was the best."""
    game, lines = game_of(f"{tags}\n{MOVES} {end} {result}"), []
    for node, score in zip([game, *game.mainline()], scores, strict=True):
        best = other_move(node.board(), node.next() and node.next().move)
        lines.append(Line(moves=(best,), score=score if node.turn() else -score))
    return Review.from_lines(game, lines)


LOST_EARLY = 0, 0, 150, 150, 280, 280, 280, 280, 900
HELD = 0, 0, 10, 10, 80, 50, 60, 60, 60


@pytest.mark.parametrize(
    ("scores", "result", "sentence"),
    [
        (LOST_EARLY, "1-0", "2...Nc6?! decided the game."),
        (LOST_EARLY, "*", "2...Nc6?! decided the game."),
        ((0, 0, 400, 0, 0, 0, 250, 250, 250), "1-0", "3...a6?? decided the game."),
        (
            (0, 0, 50, 50, 190, 190, 230, 230, 900),
            "1-0",
            "Black's game slipped away: after 3...a6 it was lost.",
        ),
        ((500,) * 9, "1-0", "Black was lost from the start."),
        (HELD, "1-0", "Black lost in a position that could still be held."),
        (HELD, "1/2-1/2", "No single move decided the game."),
        ((0, 0, 400, 0, 0, 0, 0, 0, 0), "1/2-1/2", "2. Nf3?? let the win slip."),
    ],
)
def test_the_verdict_names_the_move_from_the_last_position_that_could_be_held(
    scores, result, sentence
):
    assert verdict_of(scored(scores, result)).sentence == sentence


@pytest.mark.parametrize(
    ("tags", "end"),
    [
        ('[Termination "Time forfeit"]', ""),
        ('[Termination "somebody won on time"]', ""),
        ("", "{ White wins on time. }"),
    ],
)
def test_a_loss_on_time_is_named(tags, end):
    def sentence(scores):
        return verdict_of(scored(scores, "1-0", tags, end)).sentence

    assert sentence(HELD) == "Black lost on time in a position that could still be held."
    assert sentence((-400,) * 9) == "Black lost on time in a winning position."
    assert sentence(LOST_EARLY) == "Black lost on time, but 2...Nc6?! had already decided the game."


def test_every_game_has_turning_points_unless_no_move_lost_anything():
    assert turning_points(scored(HELD, "1/2-1/2")) == [4, 5]
    assert turning_points(scored(LOST_EARLY)) == [2, 4, 8]
    assert turning_points(scored((0,) * 9)) == []
    wild = scored((0, -300, 310, -320, 330, -340, 350, -360, 370))
    assert turning_points(wild) == [4, 5, 6, 7, 8]


class ScriptedEngine:
    """It flatters the side to move, unless it searches deeply. After 3...a6 White really wins."""

    def __init__(self, game):
        self.played = {
            node.board().fen(): node.next() and node.next().move
            for node in [game, *game.mainline()]
        }
        self.deep = set()

    def new_game(self):
        pass

    def search(self, board, limit, **settings):
        truth = 400 * (board.piece_at(chess.A6) is not None) * (1 if board.turn else -1)
        if limit.nodes > 100:
            self.deep.add(board.fen())
        best = other_move(board, self.played.get(board.fen()))
        return Result(lines=(Line(moves=(best,), score=truth + 60 * (limit.nodes <= 100)),))


def test_a_score_that_saws_earns_no_marks_and_a_real_error_is_confirmed_on_both_moves():
    game = game_of(f"{MOVES} *")
    engine = ScriptedEngine(game)
    review = review_game(Analyst(engine, Control(), 100), game)
    (error,) = [judged for judged in review.judgements if judged.mark]
    assert error.label == "3...a6??"
    better = error.board.copy()
    better.push(error.best.moves[0])
    assert {error.board_after.fen(), better.fen()} <= engine.deep


def test_a_short_mate_that_is_missed_is_marked_even_if_the_game_stays_won(engine):
    board = chess.Board("6k1/5ppp/8/8/8/8/5PPP/R5K1 w - - 0 1")
    best = Analyst(engine, Control(), 1000).best_line(board)
    judged = Judgement(board, chess.Move.from_uci("h2h3"), best, Line(moves=(), score=-1500))
    assert judged.mark is Mark.INACCURACY
    assert judged.explanation() == "White misses a mate in 1. Ra8# was best."


def test_in_a_real_game_no_move_gains_and_the_verdict_follows_the_rule(data, engine):
    game = game_of((data / "games/kasparov-deep-blue-1997.pgn").read_text())
    review = review_game(Analyst(engine, Control(), 5000), game)
    for judged, following in pairwise(review.judgements):
        assert judged.chances[1] <= judged.chances[0] + 1e-9
        assert judged.reply == following.best
    ply = verdict_of(review).ply
    blacks = [1 - j.chances[1] if j.board.turn else j.chances[1] for j in review.judgements]
    assert blacks[ply - 2] > LOST >= max(blacks[ply - 1 :])
