import shutil

from playwright.sync_api import expect, sync_playwright

from tests.kingsnake.web.serving import move_piece
from tests.support import PATIENCE


def play_a_move(address):
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.set_default_timeout(1000 * PATIENCE)
        errors = []
        page.on("pageerror", lambda error: errors.append(error))
        page.goto(address)
        page.get_by_role("button", name="Start the game").click()
        move_piece(page, "e2", "e4")
        expect(page.locator(".moves .move")).to_have_count(2, timeout=1000 * PATIENCE)
        assert not errors


def test_a_move_on_the_page_is_answered_and_saved(bundle, tmp_path):
    flags = "--port", 0, "--no-browser", "--folder", "mes parties"
    with bundle.start("play", *flags, cwd=tmp_path) as server:
        try:
            address = server.stdout.readline()
            assert address, server.stderr.read()
            play_a_move(address.decode().split()[-1])
        finally:
            server.kill()
    (game,) = (tmp_path / "mes parties").rglob("*.pgn")
    assert "1. e4" in game.read_text("utf-8")
