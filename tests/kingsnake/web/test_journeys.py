"""`kingsnake play`, in a browser."""

import re

import pytest
from playwright.sync_api import expect

from engine.formats.pgn import read_games
from engine.options import find_option
from tests.kingsnake.web.serving import (
    HOSTILE,
    SCHOLAR,
    board_after,
    move_piece,
    shown_board,
    square,
    type_move,
)

pytestmark = pytest.mark.full


def click(page, name, role="button"):
    page.locator("main").get_by_role(role, name=name).first.click()


def start(page, server, *choices, fen=None):
    page.goto(server.address)
    for choice in (*choices, "FEN") if fen else choices:
        page.get_by_role("radio", name=choice, exact=True).check()
    if fen:
        page.get_by_label("Position as FEN").fill(fen)
    click(page, "Start the game")


def await_turn(page, plies):
    expect(page.locator(".moves .move")).to_have_count(plies)
    expect(page.locator(".task h2")).to_contain_text("Your move")


def test_play_then_review_then_practise(page, server):
    fen = "r5k1/pp3ppp/8/8/8/8/PP3PPP/3R2K1 w - - 0 20"
    start(page, server, "10+5", fen=fen)
    page.wait_for_selector(".movable")
    square(page, "h2").click()
    expect(page.locator(".target")).to_have_count(2)
    move_piece(page, "g2", "g3")
    await_turn(page, 2)
    expect(page.locator(".clock.running")).to_have_text(re.compile(r"(9|10):\d\d"))
    click(page, "Take back")
    await_turn(page, 0)
    click(page, "Hint")
    expect(page.locator(".arrow.best")).to_have_count(1)
    move_piece(page, "d1", "d8")
    await_turn(page, 2)
    click(page, "Resign")
    click(page, "Yes, resign")
    expect(page.locator(".task")).to_contain_text("Black wins by resignation.")
    click(page, "Review the game", "link")
    expect(page.locator(".verdict")).to_have_text("20. Rd8+?? decided the game.")
    page.click("#practise")
    move_piece(page, "d1", "c1")
    expect(page.locator(".task h2")).to_contain_text("✓ 20. Rc1")
    click(page, "Try again")
    move_piece(page, "d1", "d8")
    expect(page.locator(".task h2")).to_contain_text("not good enough")
    page.locator(".task .move").nth(1).click()
    assert shown_board(page) == board_after("Rd8 Rxd8", fen)
    page.reload()
    expect(page.locator(".puzzles").get_by_label("solved").first).to_be_attached()
    page.click("#review")
    click(page, "Review", "link")
    expect(page.locator(".verdict")).to_contain_text("Rd8+??")
    click(page, "Analyse from here")
    page.wait_for_selector(".best-lines .line")
    assert shown_board(page) == board_after("", fen)


def test_a_reload_and_a_restart_lose_nothing(page, server):
    start(page, server, "Black", "Odds")
    await_turn(page, 1)
    assert page.locator(".pieces > *").count() == 31
    type_move(page, "nf6")
    await_turn(page, 3)
    before = shown_board(page)
    page.reload()
    await_turn(page, 3)
    server.kill()
    expect(page.locator("#messages")).to_contain_text("not running")
    server.start()
    expect(page.locator("#messages")).to_be_empty()
    page.goto(server.address)
    click(page, "Continue", "link")
    await_turn(page, 3)
    assert shown_board(page) == before


def test_the_keyboard_alone_moves_and_chooses_a_promotion(page, server):
    start(page, server, fen="7k/4P3/8/8/8/8/8/K7 w - - 0 1")
    type_move(page, "e5")
    expect(page.locator(".typing")).to_contain_text("e5 is not one of the legal moves")
    square(page, "e2").focus()
    for key in *["ArrowUp"] * 5, "Enter", "ArrowUp", "Enter", "n":
        page.keyboard.press(key)
    expect(page.locator(".task")).to_contain_text("Drawn by insufficient material.")
    click(page, "Take back")
    move_piece(page, "e7", "e8")
    click(page, "Promote to a rook")
    expect(page.locator(".moves .move").first).to_have_text("e8=R+")


@pytest.mark.parametrize(
    ("fen", "origin", "target"),
    [
        ("4k3/p7/8/8/8/8/8/4K2R w K - 0 1", "e1", "g1"),
        ("4k3/p7/8/8/8/8/8/5KR1 w G - 0 1", "f1", "g1"),
        ("4k3/p7/8/8/8/8/8/6KR w H - 0 1", "g1", "h1"),
    ],
)
def test_castling_also_in_chess960(page, server, fen, origin, target):
    start(page, server, fen=fen)
    move_piece(page, origin, target)
    expect(page.locator(".moves .move").first).to_have_text("O-O")
    assert shown_board(page).endswith("/5RK1")


def test_the_form_offers_every_level_and_says_what_is_wrong(page, server):
    start(page, server, fen="8/8/8/8/8/8/8/K7 w")
    expect(page.locator("form .fault")).to_contain_text("0 kings")
    page.get_by_role("slider").press("Home")
    expect(page.locator("output")).to_have_text(f"about {find_option('UCI_Elo').low} Elo")
    page.get_by_role("slider").press("End")
    page.get_by_label("Your name").fill(HOSTILE)
    page.get_by_label("Position as FEN").fill("6k1/5ppp/8/8/8/8/8/R3K3 w")
    click(page, "Start the game")
    expect(page.locator(".player")).to_contain_text(["full strength", HOSTILE])
    move_piece(page, "a1", "a8")
    expect(page.locator(".task")).to_contain_text("White wins by checkmate.")


def test_analysis_has_variations_and_each_tab_its_own(page, server):
    page.goto(f"{server.address}#view=analyse")
    for text, cause in ("8/8/8/8/8/8/8/K7 w", "0 kings"), ("1. e4 e5 2. Ke3", "Ke3"):
        page.get_by_label("Paste").fill(text)
        click(page, "Open")
        expect(page.locator(".aside .fault")).to_contain_text(cause)
    noted = SCHOLAR.replace("(1...", "({ Or } 1...").replace("Nc6", "Nc6 { [%clk 0:01:00] }")
    page.get_by_label("Paste").fill(noted)
    click(page, "Open")
    expect(page.locator(".variation")).to_have_text("Or 1...c52. Nf3")
    page.locator(".tree .move", has_text="Qh5").click()
    move_piece(page, "g7", "g6")
    expect(page.locator(".best-lines .line")).to_have_count(3)
    expect(page.locator(".figures")).to_have_text(re.compile(r"White \d+%Draw \d+%Black \d+%"))

    other = page.context.new_page()
    other.goto(f"{server.address}#view=analyse")
    other.get_by_label("Paste").fill("6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1")
    click(other, "Open")
    expect(other.locator(".engine strong")).to_have_text("#1")
    other.locator(".best-lines .move").first.click()
    expect(other.locator(".engine")).to_contain_text("White wins by checkmate.")
    other.close()

    page.reload()
    expect(page.locator(".tree [aria-current]")).to_have_text("3...g6")
    assert shown_board(page) == board_after("e4 e5 Bc4 Nc6 Qh5 g6")
    click(page, "Make main line")
    with page.expect_download() as download:
        click(page, "Save as PGN")
    (record,) = read_games(download.value.path().read_text("utf-8").splitlines())
    assert [node.san() for node in record.game.end().parent.variations] == ["g6", "Nf6"]
    assert ("{ Or } 1" in record.text, "Nc6 { [%clk 0:01:00] }" in record.text) == (True, True)
    page.goto("about:blank")
    assert server.comes_to_rest()


def test_a_file_is_listed_and_reviewed_with_progress(page, server, tmp_path):
    opening = "1. d4 d5" if page.viewport_size["width"] < 500 else "1. c4 c5"  # reviews are kept
    long = f"{opening} " + "Nf3 Nf6 Ng1 Ng8 " * 50
    (tmp_path / "games.pgn").write_text(f"{SCHOLAR}\n{long} *", "utf-16")
    page.goto(f"{server.address}#view=games")
    page.set_input_files("[type=file]", tmp_path / "games.pgn")
    expect(page.locator(".listed").first).to_contain_text(HOSTILE)
    page.locator(".listed").last.get_by_role("link", name="Review").click()
    page.wait_for_selector("progress")
    expect(page.locator(".moves .move")).to_have_count(202)
    page.get_by_label("Last position").click()
    click(page, "Analyse from here")
    expect(page.locator(".engine")).to_contain_text("Drawn by the fifty-move rule.")
