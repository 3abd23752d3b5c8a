import gzip
import io
import random
import re
import signal
import subprocess
import sys
import time
from functools import partial

import chess
import chess.pgn
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine import Control
from engine.formats.games import export_game, set_comments
from engine.formats.pgn import read_games
from kingsnake.review.notes import annotated_pgn, drop_earlier_review, remarks_on
from kingsnake.review.parallel import run_in_order
from kingsnake.review.searching import Analyst, review_game
from tests.support import KINGSNAKE, PATIENCE, assert_refused, games, kingsnake, random_game

pytestmark = pytest.mark.usefixtures("_stored_core")

SCHOLAR = """\
[White "R\xe9ti </script><img src=x onerror=alert(1)>"]
[Black "B"]
[Result "1-0"]
[Custom "kept"]

1. e4 { [%clk 0:02:59] best by <b>test</b> } e5 (1... c5 += { sharp }) 2. Bc4 $1 ; early
Nc6 3. Qh5 Nf6 4. Qxf7# 1-0
"""
ILLEGAL = '[White "Nobody"]\n\n1. e4   e5 { as\n\n  typed } 2. Ke3 *'
VARIANT = '[Variant "Atomic"]\n\n1. e4 *'
QUICK = "--nodes", 5000


def annotate(tmp_path, text, *flags, encoding="utf-8"):
    source, out = tmp_path / "in.pgn", tmp_path / "out.pgn"
    source.write_bytes(text.encode(encoding))
    done = kingsnake("annotate", source, "--out", out, *QUICK, *flags)
    assert done.returncode == 0, done.stderr
    return out.read_text("utf-8"), done.stderr


def games_of(text):
    stream = io.StringIO(text)
    return list(iter(lambda: chess.pgn.read_game(stream), None))


@pytest.mark.parametrize("encoding", ["latin-1", "utf-8-sig", "utf-16"])
def test_the_losing_move_is_marked_and_explained_and_all_notes_survive(tmp_path, encoding):
    text, _ = annotate(tmp_path, SCHOLAR.replace("\n", "\r\n"), encoding=encoding)
    (game,) = games_of(text)
    first, reply, bishop, *_, blunder, mate = game.mainline()
    assert (blunder.nags, blunder.eval().white().mate()) == ({chess.pgn.NAG_BLUNDER}, 1)
    assert len(blunder.parent.variations) == 2
    for said in "3...Nf6?? decided the game.", "after 4. Qxf7#", "best by <b>test</b>", "early":
        assert said in text
    assert all(node.eval() for node in game.mainline() if node is not mate)
    assert (first.clock(), first.variations[1].nags, bishop.nags) == (179, {14}, {1})
    assert (game.headers["White"][:4], game.headers["Custom"]) == ("R\xe9ti", "kept")
    assert not reply.nags
    assert annotate(tmp_path, text)[0] == text
    stale = text.replace("was best", "or Ke7 was best").replace(
        "3...Nf6?? decided", "1...e5? decided"
    )
    assert annotate(tmp_path, stale)[0] == text


def test_a_bad_game_is_reported_and_copied_and_the_rest_are_annotated(tmp_path):
    text, errors = annotate(tmp_path, "\n\n".join([ILLEGAL, SCHOLAR, VARIANT]))
    assert text.startswith(f"{ILLEGAL}\n\n[")
    assert text.endswith(f"\n\n{VARIANT}\n\n")
    assert "decided the game" in text
    assert re.search(r"game 1 .*Ke3", errors)
    assert re.search(r"game 3 .*atomic", errors)


def test_bare_moves_a_set_up_position_and_chess960_come_through_standard_input():
    text = (
        "1. e4 e5 2. Nf3 Nf6 3. Bc4 Bc5 4. 0-0 0-0\n\n"
        '[FEN "7k/8/5K2/8/8/8/8/6Q1 w - - 0 60"]\n[Result "1/2-1/2"]\n\n60. Qg6 1/2-1/2\n\n'
        '[Variant "Chess960"]\n[FEN "1k5r/8/8/8/8/8/8/1K4R1 w Gh - 0 1"]\n\n1. O-O *\n'
    )
    done = kingsnake("annotate", "-", *QUICK, input=text)
    assert [game.end().ply() for game in games_of(done.stdout)] == [8, 119, 1]
    assert "60. Qg6?? let the win slip." in done.stdout
    assert "3 annotated" in done.stderr


def test_the_public_samples_keep_their_moves_and_tags(data, tmp_path):
    for path in (data / "games").glob("*.pgn"):
        before = [record.game for record in read_games(path.read_text("utf-8-sig").splitlines())]
        after = games_of(annotate(tmp_path, path.read_text("utf-8"), "--nodes", 200)[0])
        for old, new in zip(before, after, strict=True):
            assert [*old.mainline_moves()] == [*new.mainline_moves()]
            assert dict(old.headers).items() <= dict(new.headers).items()
            assert "Annotator" in new.headers


def test_the_input_is_never_overwritten_and_mistakes_are_named(tmp_path):
    source, alias = tmp_path / "in.pgn", tmp_path / "alias.pgn"
    source.write_text(SCHOLAR)
    alias.hardlink_to(source)
    assert_refused(kingsnake("annotate", source, "--out", alias), "never overwritten")
    with source.open() as piped:
        assert_refused(kingsnake("annotate", "-", "--html", source, stdin=piped), "never")
    assert_refused(kingsnake("annotate", tmp_path / "gone.pgn", "--out", source), "gone.pgn")
    assert_refused(kingsnake("annotate", "-", "--out", source, input=""), "no game")
    assert_refused(kingsnake("annotate", source, "-o", "Hash=0"), "Hash")
    assert source.read_text() == SCHOLAR


def test_only_a_few_jobs_are_held_at_a_time_and_none_overtakes_another():
    taken, delivered = [], []

    def jobs():
        for number in range(100):
            taken.append(number)
            yield number

    def work(engine, number, control):
        time.sleep(0.01 * (number % 5 == 0))
        return -number

    def deliver(number, outcome):
        assert (outcome, len(taken) - number < 10) == (-number, True)
        delivered.append(number)

    run_in_order(jobs(), work, deliver, object, 2)
    assert delivered == taken


@pytest.mark.skipif(sys.platform == "win32", reason="it uses a POSIX signal")
@pytest.mark.parametrize("before", [None, "1. d4 *"])
@pytest.mark.full
def test_an_interrupt_leaves_no_gap_and_the_same_command_resumes(tmp_path, before):
    source, out, page = tmp_path / "in.pgn", tmp_path / "out.pgn", tmp_path / "out.html"
    long_game = chess.Board().variation_san(random_game(2, 60).move_stack)
    texts = (f'[Round "{n}"]\n\n{"1. e4" if n % 4 else long_game} *\n\n' for n in range(1, 25))
    source.write_text("".join(texts))
    growing = tmp_path / ("out.pgn.partial" if before else "out.pgn")
    if before:
        out.write_text(before)
    flags = source, "--nodes", "1000", "--workers", "3"
    command = [*KINGSNAKE, "annotate", *flags, "--out", out, "--html", page]
    heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # background jobs ignore it
    with subprocess.Popen(command, preexec_fn=heed, stderr=subprocess.PIPE, text=True) as process:
        while not (growing.exists() and growing.read_text().count("[Round") >= 3):
            time.sleep(0.01)
        process.send_signal(signal.SIGINT)
        said = process.communicate(timeout=PATIENCE)[1]
    rounds = [int(game.headers["Round"]) for game in games_of(growing.read_text())]
    assert (process.returncode, rounds) == (130, list(range(1, len(rounds) + 1)))
    assert re.search(rf"stopped after game ({len(rounds)}|{len(rounds) - 1});.* resumes", said)
    assert not before or out.read_text() == before
    other = kingsnake("annotate", "-", "--out", out, input="hello")
    assert_refused(other, "another run's" if before else "holds no game")
    assert "resuming after game" in kingsnake(*command[len(KINGSNAKE) :]).stderr
    assert out.read_text() == kingsnake("annotate", *flags).stdout
    assert page.read_text().count('class="game">{"number"') == 24
    assert {path.name for path in tmp_path.iterdir()} == {"in.pgn", "out.pgn", "out.html"}


@pytest.mark.parametrize(
    "content", [b"hello world", b"* * *\n\nhello", b"\x1f\x8b" + bytes(30), b""]
)
def test_a_run_that_achieves_nothing_leaves_the_files_as_they_were(tmp_path, content):
    (tmp_path / "notes.txt").write_bytes(content)
    (tmp_path / "mine.pgn").write_text(SCHOLAR)
    done = kingsnake("annotate", "notes.txt", "--out", "mine.pgn", "--html", "new", cwd=tmp_path)
    assert_refused(done, "notes.txt")
    assert (tmp_path / "mine.pgn").read_text() == SCHOLAR
    assert len(list(tmp_path.iterdir())) == 2


def test_the_games_before_the_damage_in_an_archive_are_annotated(tmp_path):
    padding = random.Random(1).randbytes(10**6).hex(" ", 30).replace(" ", "\n")
    content = gzip.compress(("1. e4 *\n" * 3 + "1. d4 {" + padding).encode())
    (tmp_path / "cut.gz").write_bytes(content[:-99])
    done = kingsnake("annotate", tmp_path / "cut.gz", *QUICK)
    assert_refused(done, "cannot read")
    assert len(games_of(done.stdout)) == 3


def test_a_user_s_verdict_on_a_game_with_evaluations_stays():
    (game,) = games_of("{I think 1...e5 decided the game.} 1. e4 {[%eval 0.2]} e5 *")
    drop_earlier_review(game)
    assert remarks_on(game) == "I think 1...e5 decided the game."


def test_control_codes_are_kept_in_a_file_but_never_printed(tmp_path):
    text = '[White "\x1b[31mRED\x07"]\n\n1. e4 {\x9b2J} *\n\n[Black "\x1b[2J"]\n1. \x1b[2J *'
    assert "\x1b[31mRED\x07" in annotate(tmp_path, text)[0]
    done = kingsnake("annotate", tmp_path / "in.pgn", *QUICK)
    assert "[31mRED" in done.stdout
    assert (done.stdout + done.stderr).replace("\n", "").isprintable()


def test_the_winner_of_queen_against_rook_makes_no_blunder(tmp_path):
    text = '[FEN "8/1K6/8/7R/6k1/8/8/5q2 w - - 1 87"]\n\n87. Rh8 Qd3 88. Rb8 Qd7+ 1/2-1/2'
    (game,) = games_of(annotate(tmp_path, text, "--nodes", 110_000)[0])
    assert all(node.eval().black().score(mate_score=9999) > 100 for node in game.mainline())
    assert not any(chess.pgn.NAG_BLUNDER in node.nags for node in game.mainline())


LIKE_OURS = [
    "I think 1...e5 decided the game. My coach agrees.",
    "Blunder. White's chances fall from 50% to 0%. d4 was best.",
    "No single move decided the game.",
    "two\n\n  paragraphs [%clk 0:01:00]",
]


@settings(max_examples=15)
@given(games, st.lists(st.sampled_from(LIKE_OURS), min_size=2, max_size=6))
@pytest.mark.full
def test_annotating_twice_equals_annotating_once_and_keeps_every_comment(engine, board, comments):
    def annotated(text):
        (record,) = read_games(text.split("\n"))
        drop_earlier_review(record.game)
        return annotated_pgn(review_game(Analyst(engine, Control(), 200), record.game))

    game = chess.pgn.Game.from_board(board)
    for node, comment in zip([game, *game.mainline()], comments, strict=False):
        set_comments(node, [comment])
    once = annotated(export_game(game))
    assert annotated(once) == once
    assert all(once.count(f"{comment} }}") >= comments.count(comment) for comment in comments)


def test_analyse_shows_lines_chances_and_what_the_evaluation_sees():
    done = kingsnake("analyse", "r3k3/8/8/8/8/8/5PPP/6K1 b - - 0 9", "--depth", 6, "--explain")
    assert re.search(r"#-1 +0% +0% +100% +9\.\.\. ?Ra1#", done.stdout)
    assert re.search(r"Material +-\d", done.stdout)
    assert float(re.search(r"r (\d+\.\d)", done.stdout)[1]) > 3
    assert "stalemate" in kingsnake("analyse", "7k/5Q2/8/8/8/8/8/K7", "b").stdout
    assert_refused(kingsnake("analyse", "8/8/8/8/8/8/8/K7 w"), "0 kings")


def test_a_users_own_glyph_outlasts_a_review_that_agreed_with_it(tmp_path):
    text, _ = annotate(tmp_path, SCHOLAR.replace("Nf6", "Nf6??"))
    (game,) = games_of(text)
    drop_earlier_review(game)
    assert (game.end().parent.nags, remarks_on(game.end().parent)) == ({chess.pgn.NAG_BLUNDER}, "")


@pytest.mark.parametrize(("stop", "nags"), [(".", set()), (":", {chess.pgn.NAG_BLUNDER})])
def test_the_first_release_s_remarks_and_glyphs_give_way_too(stop, nags):
    remark = f"Blunder{stop} Black's chances fall from 50% to 0% after 2. d4. e5 was best."
    verdict = "{ 1...f6?? decided the game. }"
    (game,) = games_of(f"{verdict} 1. e4 {{ [%eval 0.3] }} f6 $4 {{ mine. {remark} }} *")
    drop_earlier_review(game)
    assert (game.end().nags, remarks_on(game.end())) == (nags, "mine.")
