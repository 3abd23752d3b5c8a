"""`annotate --player`, and the puzzles that it makes."""

import gzip
import json
import re

import chess
import pytest

from engine import Control
from engine.formats.pgn import read_games
from kingsnake.review.causes import Cause, causes_of
from kingsnake.review.players import names_meant
from kingsnake.review.puzzles import answers_to
from kingsnake.review.searching import Analyst, review_game
from tests.support import assert_refused, kingsnake

pytestmark = pytest.mark.usefixtures("_stored_core")

GAMES = """\
[White "Réti, Anna"]\n[Black "Other"]\n[Result "0-1"]\n\n1. e4 e5 2. Ba6 Nxa6 0-1\n
[White "Other"]\n[Black "Third"]\n[Result "*"]\n\n1. e4 e5 2. Ba6 *\n
[White "Other"]\n[Black "Réti, Anna"]\n[Result "1-0"]\n
1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qxf7# 1-0
"""
QUICK = "--nodes", 3000, "--workers", 1


def reviewed(engine, text):
    analyst = Analyst(engine, Control(), 10_000)
    return analyst, review_game(analyst, next(read_games(text.split("\n"))).game)


@pytest.mark.parametrize(
    ("fen", "moves", "causes"),
    [
        (chess.STARTING_FEN, "1. e4 e5 2. Ba6", [Cause.HANGING]),
        (chess.STARTING_FEN, "1. f3 e5 2. g4", [Cause.MATE_ALLOWED]),
        (chess.STARTING_FEN, "1. e4 e5 2. Nf3 Qh4 3. a3", [Cause.TACTIC_MISSED]),
        (chess.STARTING_FEN, "1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qf3", [Cause.MATE_MISSED]),
        (chess.STARTING_FEN, "1. e4 e5 2. Ke2", [Cause.POSITIONAL]),
        ("6k1/ppp2ppp/4p3/8/3n4/8/PP3PPP/R3K3 w - - 0 30", "30. h3", [Cause.TACTIC_ALLOWED]),
        ("7k/8/5K2/8/8/8/8/6Q1 w - - 0 60", "60. Qg6", [Cause.MATE_MISSED, Cause.ENDING_SLIPPED]),
        (
            chess.STARTING_FEN,
            "1. e4 {[%clk 0:03:00]} e5 2. Ba6 {[%clk 0:00:09]}",
            [Cause.HANGING, Cause.TIME_TROUBLE],
        ),
    ],
)
def test_an_error_s_kinds_are_named(engine, fen, moves, causes):
    _, review = reviewed(engine, f'[FEN "{fen}"]\n\n{moves} *')
    assert causes_of(review, chess.WHITE)[len(review.judgements)] == causes


def test_every_good_move_solves_a_puzzle_and_each_bad_one_has_its_refutation(engine):
    analyst, review = reviewed(engine, "1. e4 e5 2. Ba6 *")
    error = review.judgements[-1]
    answers = {error.board.san(judged.move): judged for judged in answers_to(analyst, error)}
    assert len(answers) == error.board.legal_moves.count()
    good = {san for san, judged in answers.items() if not judged.mark}
    assert {"Nf3", "Nc3", "Bc4"} <= good
    assert not good & {"Ba6", "Ke2", "g4"}
    assert answers["Ba6"].refutation[1].to_square == chess.A6


def test_a_move_that_repeats_for_the_third_time_solves_no_puzzle(engine):
    moves = "1... Kh8 2. Kh1 Kg8 3. Kg1 Kh8 4. Kh1 Kg8 5. Qxf7+"
    analyst, review = reviewed(engine, f'[FEN "6k1/5ppp/8/8/8/8/Q4PPP/6K1 b - - 0 1"]\n\n{moves} *')
    answers = {judged.move.uci(): judged for judged in answers_to(analyst, review.judgements[-1])}
    assert (answers["h1g1"].reply.score, answers["h1g1"].mark.name) == (0, "BLUNDER")


def test_a_name_is_found_as_people_type_it():
    names = ["Réti, Anna", "Anna", "Bob Reti", "bobby_77"]
    assert names_meant("anna reti", names) == ["Réti, Anna"]
    assert names_meant("ANNA", names) == ["Anna"]
    assert names_meant("Reti", names) == ["Réti, Anna", "Bob Reti"]
    assert names_meant("Bobby_77", names) == ["bobby_77"]
    assert names_meant("bo", names) == names_meant("", names) == []
    assert names_meant("bjorn lukasz berg", ["Bjørn-Łukasz Berg"]) == ["Bjørn-Łukasz Berg"]


def test_a_player_is_summed_up_and_their_errors_are_exported(tmp_path):
    (tmp_path / "in.pgn").write_text(GAMES, "utf-8")
    outputs = "--html", "report.html", "--mistakes", "mistakes.pgn"
    done = kingsnake("annotate", "in.pgn", "--player", "reti", *outputs, *QUICK, cwd=tmp_path)
    assert done.stdout.startswith("Réti, Anna, 2 games: 0 won, 0 drawn, 2 lost")
    white, black, both = map(int, re.search(r"Opening" + r" +(\d+)%" * 3, done.stdout).groups())
    assert both == pytest.approx((2 * white + 3 * black) / 5, abs=1)
    assert re.search(r"Endgame +- +- +-", done.stdout)
    assert re.search(r"1 +A piece left hanging +game 1, 2\. Ba6\?\?", done.stdout)
    assert re.search(r"1 +A mate allowed +game 3, 3\.\.\.Nf6\?\?", done.stdout)
    exported = (tmp_path / "mistakes.pgn").read_text("utf-8").splitlines()
    errors = [record.game.variations[1] for record in read_games(exported)]
    assert [(error.san(), error.nags) for error in errors] == [("Ba6", {4}), ("Nf6", {4})]


def test_with_no_file_the_pgn_has_standard_output_to_itself():
    done = kingsnake("annotate", "-", "--player", "Third", *QUICK, input=GAMES)
    assert "Third, 1 game" in done.stderr
    assert "Accuracy" not in done.stdout


def test_a_name_that_is_not_there_is_refused_with_those_that_are(tmp_path):
    (tmp_path / "in.pgn").write_text(GAMES, "utf-8")
    assert_refused(kingsnake("annotate", tmp_path / "in.pgn", "--player", "X"), "Other; Réti")
    (tmp_path / "m.pgn").write_text("1. e4 *")
    flags = "--player", "X", "--mistakes", tmp_path / "m.pgn", *QUICK
    assert_refused(kingsnake("annotate", "-", *flags, input=GAMES), "'X'")
    assert ((tmp_path / "m.pgn").read_text(), len(list(tmp_path.iterdir()))) == ("1. e4 *", 2)
    assert_refused(kingsnake("annotate", "-", "--mistakes", tmp_path / "m.pgn"), "--player")


def test_a_resumed_run_still_counts_the_earlier_games(tmp_path):
    """The file is cut short, so each run stops at the same place, and the second resumes there."""
    padding = "".join(f"{number**7}\n" for number in range(20_000))
    (tmp_path / "cut.gz").write_bytes(gzip.compress(f"{GAMES}\n1. d4 {{{padding}".encode())[:-99])
    command = "annotate", "cut.gz", "--player", "reti", "--html", "report.html", *QUICK
    assert_refused(kingsnake(*command, cwd=tmp_path), "cannot read")
    note = tmp_path / ".report.html.resume"
    state = json.loads(note.read_text())
    assert state["tally"]["games"] == 2
    note.write_text(json.dumps(state | {"good": 2}))  # as if the third game were still to do
    reordered = *command[:2], *QUICK, *command[2:-2]
    assert "resuming after game 2" in kingsnake(*reordered, cwd=tmp_path).stderr
    assert json.loads(note.read_text())["tally"]["games"] == 3
