import io
import re
import shutil
import signal
import subprocess
import sys
import time
from functools import partial

import chess
import chess.pgn
import pytest

from engine import Engine, Limit
from engine.formats.pgn import read_games
from kingsnake.review.notes import drop_earlier_review, remarks_on
from kingsnake.review.stream import review_games
from tests.support import KINGSNAKE, PATIENCE, assert_refused, kingsnake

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
    games = (
        "1. e4 e5 2. Nf3 Nf6 3. Bc4 Bc5 4. 0-0 0-0\n\n"
        '[FEN "7k/8/5K2/8/8/8/8/6Q1 w - - 0 60"]\n[Result "1/2-1/2"]\n\n60. Qg6 1/2-1/2\n\n'
        '[Variant "Chess960"]\n[FEN "1k5r/8/8/8/8/8/8/1K4R1 w Gh - 0 1"]\n\n1. O-O *\n'
    )
    done = kingsnake("annotate", "-", *QUICK, input=games)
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


def test_only_a_few_games_are_held_at_a_time():
    taken, waiting = [], []

    def records():
        for record in read_games(["1. e4 *"] * 100):
            taken.append(None)
            yield record

    review_games(
        records(), Engine, Limit(nodes=9), 2, lambda r: waiting.append(len(taken) - r.number)
    )
    assert (len(waiting), max(waiting) < 10) == (100, True)


@pytest.mark.skipif(sys.platform == "win32", reason="it uses a POSIX signal")
def test_an_interrupt_keeps_the_finished_games(tmp_path):
    source, out = tmp_path / "in.pgn", tmp_path / "out.pgn"
    source.write_text(f"{SCHOLAR}\n" * 500)
    heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # background jobs ignore it
    command = [*KINGSNAKE, "annotate", source, "--out", out]
    with subprocess.Popen(command, preexec_fn=heed) as process:
        while not (out.exists() and out.stat().st_size):
            time.sleep(0.02)
        process.send_signal(signal.SIGINT)
        assert process.wait(PATIENCE) == 130
    games = games_of(out.read_text("utf-8"))
    assert 0 < len(games) < 500
    assert all(game.end().board().is_checkmate() for game in games)


def test_analyse_shows_lines_chances_and_what_the_evaluation_sees():
    done = kingsnake("analyse", "r3k3/8/8/8/8/8/5PPP/6K1 b - - 0 9", "--depth", 6, "--explain")
    assert re.search(r"#-1 +0% +0% +100% +9\.\.\. ?Ra1#", done.stdout)
    assert re.search(r"Material +-\d", done.stdout)
    assert float(re.search(r"r (\d+\.\d)", done.stdout)[1]) > 3
    assert "stalemate" in kingsnake("analyse", "7k/5Q2/8/8/8/8/8/K7", "b").stdout
    assert_refused(kingsnake("analyse", "8/8/8/8/8/8/8/K7 w"), "0 kings")


@pytest.mark.full
@pytest.mark.parametrize("width", [1200, 375])
def test_the_report_works_in_a_browser(tmp_path, width):
    from playwright.sync_api import sync_playwright

    report, surprises = tmp_path / "report.html", []
    annotate(tmp_path, f"{SCHOLAR}\n{ILLEGAL}", "--html", report)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": width, "height": 800}, offline=True)
        page.goto(report.as_uri())
        for event in "pageerror", "dialog", "request":
            page.on(event, lambda happening: surprises.append(happening))

        def note():
            return page.inner_text("#note")

        assert "<img src=x" in page.inner_text("#title")
        assert "3...Nf6??" in note()
        assert (page.locator(".arrow").count(), page.locator("#pieces use").count()) == (1, 32)
        page.keyboard.press("ArrowRight")
        assert ("Qxf7#" in note(), page.locator("#pieces use").count()) == (True, 31)
        graph = page.locator("#graph")
        graph.click(position={"x": graph.bounding_box()["width"] / 7, "y": 50})
        assert "best by <b>test</b>" in note()
        white, black = map(int, re.findall(r"(\d+)% accuracy", page.inner_text("#sides")))
        assert white > black
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        page.select_option("#games", index=1)
        assert "Ke3" in page.inner_text("#details")
    assert not surprises


def test_a_users_own_glyph_outlasts_a_review_that_agreed_with_it(tmp_path):
    text, _ = annotate(tmp_path, SCHOLAR.replace("Nf6", "Nf6??"))
    (game,) = games_of(text)
    drop_earlier_review(game)
    assert (game.end().parent.nags, remarks_on(game.end().parent)) == ({chess.pgn.NAG_BLUNDER}, "")


@pytest.mark.parametrize(("stop", "nags"), [(".", set()), (":", {chess.pgn.NAG_BLUNDER})])
def test_the_first_release_s_remarks_and_glyphs_give_way_too(stop, nags):
    remark = f"Blunder{stop} Black's chances fall from 50% to 0% after 2. d4. e5 was best."
    (game,) = games_of(f"1. e4 f6 $4 {{ mine. {remark} }} *")
    drop_earlier_review(game)
    assert (game.end().nags, remarks_on(game.end())) == (nags, "mine.")
