"""The report, in a browser."""

import re

import chess.pgn
import pytest
from playwright.sync_api import expect

from engine.formats.pgn import read_games
from kingsnake.web.content import line_texts
from tests.kingsnake.web.serving import (
    HOSTILE,
    SCHOLAR,
    board_after,
    move_piece,
    shown_board,
    type_move,
)
from tests.support import kingsnake, random_game

pytestmark = pytest.mark.full

CHOICE = "e4 e5 Bc4 Nc6 Qh5"
WON = '[FEN "7k/8/5K2/8/8/8/8/6Q1 w - - 0 60"]\n\n60. Qg6 1/2-1/2'
LONG_GAMES = [random_game(seed, 120) for seed in (2, 3, 5)]


@pytest.fixture(scope="module")
def report(_stored_core, tmp_path_factory):
    path = tmp_path_factory.mktemp("report") / "report.html"
    long = (str(chess.pgn.Game.from_board(board)) for board in LONG_GAMES)
    games = "\n\n".join([SCHOLAR, "1. e4 e5 2. Ke3 *", WON, *long])
    flags = "--html", path, "--player", "anna", "--nodes", 2000, "--workers", 1
    assert kingsnake("annotate", "-", *flags, input=games).returncode == 0
    return path.as_uri()


def arrows(page):
    script = "all => all.map(({ dataset }) => dataset.from + dataset.to)"
    return page.locator(".arrow").evaluate_all(script)


def test_an_error_opens_on_its_choice_and_both_lines_play_with_a_way_back(page, report):
    page.goto(f"{report}#game=1")
    expect(page.locator(".note h2")).to_contain_text("3...Nf6 · Blunder")
    played, better = arrows(page)
    assert (shown_board(page), played) == (board_after(CHOICE), "g8f6")
    page.get_by_role("button", name="Why it fails").click()
    expect(page.locator(".note [aria-current]")).to_have_text("4. Qxf7#")
    assert (shown_board(page), arrows(page)) == (board_after(f"{CHOICE} Nf6 Qxf7"), [])
    page.locator(".line.better .move").first.click()
    assert shown_board(page) == board_after(f"{CHOICE} {better}")
    page.get_by_label("Next move").click()
    expect(page.locator(".line.better .move").nth(1)).to_have_attribute("aria-current", "true")
    page.get_by_role("button", name="Back to the game").click()
    assert (shown_board(page), arrows(page)) == (board_after(f"{CHOICE} Nf6"), [])
    page.get_by_role("button", name="Show the choice").click()
    assert (shown_board(page), arrows(page)) == (board_after(CHOICE), [played, better])


def test_the_address_holds_the_game_and_the_move(page, report):
    page.goto(f"{report}#game=1")
    page.select_option("#games", "4")
    page.locator(".points a").first.click()
    point = page.inner_text(".note h2")
    for _ in range(3):
        page.keyboard.press("ArrowRight")
    stepped = page.inner_text(".note h2"), shown_board(page)
    page.reload()
    assert (page.inner_text(".note h2"), shown_board(page)) == stepped
    page.go_back()
    expect(page.locator(".note h2")).to_have_text(point, use_inner_text=True)
    page.go_back()
    page.go_back()
    expect(page.locator(".verdict")).to_have_text("3...Nf6?? decided the game.")
    page.goto(f"{report}#game=99&ply=x&line=constructor")
    expect(page.locator(".note h2")).to_contain_text("Start")


def test_all_that_is_needed_is_in_view_with_the_board(page, report):
    page.goto(f"{report}#game=4")
    for link in page.locator(".points a").all():
        link.click()
        expect(page.locator(".board")).to_be_in_viewport(ratio=1)
    page.reload()
    for part in ".board", ".controls", ".verdict", ".graph", ".note h2", ".moves [aria-current]":
        expect(page.locator(part)).to_be_in_viewport(ratio=0.99)
    assert page.evaluate("document.documentElement.scrollHeight") == page.viewport_size["height"]


def test_the_graph_starts_at_the_first_score_and_clips_no_marker(page, report):
    page.goto(f"{report}#game=3")
    graph, marker = (page.locator(part).bounding_box() for part in (".graph", ".graph .marker"))
    first = page.get_attribute(".graph .area", "points").split()[1]
    assert float(first.split(",")[1]) < graph["height"] / 4
    assert marker["x"] + marker["width"] <= graph["x"] + graph["width"]
    page.locator(".graph").click(position={"x": 5, "y": 20})
    expect(page.locator(".note h2")).to_contain_text("Start")
    assert arrows(page) == ["g1g6", "g1g7"]


def test_the_user_s_names_notes_and_glyphs_show_as_text(page, report):
    page.goto(f"{report}#game=1&ply=1")
    expect(page.locator(".remarks")).to_have_text("best by <b>test</b>")
    expect(page.locator(".player").first).to_contain_text(HOSTILE)
    expect(page.locator(".moves .move").nth(2)).to_have_text("Bc4!? +/=")
    expect(page.locator("option[value='1']")).to_contain_text("Round 7 · 2024.03.09")
    white, black = map(int, re.findall(r"(\d+)% accuracy", page.inner_text(".sides")))
    assert white > black
    page.select_option("#games", "2")
    expect(page.locator("main")).to_contain_text("Ke3")


def test_the_board_follows_castling_en_passant_and_promotion(page, report):
    sans = " ".join(text for b in LONG_GAMES for text in line_texts(b.root(), b.move_stack))
    assert ("O-O" in sans, "=" in sans) == (True, True)
    for number, game in enumerate(LONG_GAMES, 4):
        page.goto(f"{report}#game={number}&ply=0")
        board = game.root()
        for move in game.move_stack:
            page.keyboard.press("ArrowRight")
            board.push(move)
            assert shown_board(page) == board.board_fen()


def test_a_player_s_habits_lead_to_examples_puzzles_and_pgn(page, report):
    page.goto(report)
    page.context.set_offline(True)
    expect(page.locator(".causes")).to_contain_text("A mate allowed: 1")
    page.locator(".examples a", has_text="3...Nf6??").click()
    assert shown_board(page) == board_after(CHOICE)
    page.get_by_role("link", name="Practise (1)").click()
    move_piece(page, "a7", "a6")
    expect(page.locator(".task [aria-current]")).to_have_text("4. Qxf7#")
    assert shown_board(page) == board_after(f"{CHOICE} a6 Qxf7")
    page.get_by_role("button", name="Try again").click()
    type_move(page, "g6")
    expect(page.locator(".task h2")).to_contain_text("✓ 3...g6")
    with page.expect_download() as download:
        page.get_by_role("button", name="Export as PGN").click()
    (record,) = read_games(download.value.path().read_text("utf-8").splitlines())
    assert record.game.board().board_fen() == board_after(CHOICE)
