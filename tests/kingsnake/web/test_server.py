"""`kingsnake play`, asked as its page asks."""

import asyncio
import contextlib
import functools
import gzip
import io
import itertools
import os
import subprocess
import sys

import aiohttp
import chess
import psutil
import pytest

from engine.options import find_option
from kingsnake.web.play import limits
from tests.kingsnake.web.serving import SCHOLAR
from tests.support import KINGSNAKE, PATIENCE, ROOT, assert_refused, kingsnake

WEAKEST = find_option("UCI_Elo").low


def asynchronous(test):
    @functools.wraps(test)
    def run(*arguments, **fixtures):
        asyncio.run(asyncio.wait_for(test(*arguments, **fixtures), PATIENCE))

    return run


class Tab:
    def __init__(self, session, socket):
        self.session, self.socket, self._ids, self._unread = session, socket, itertools.count(), []

    async def send(self, request, **given):
        await self.socket.send_json(
            {"id": (number := next(self._ids)), "ask": request, "with": given}
        )
        return number

    async def next_of(self, number):
        while not (found := [message for message in self._unread if message["id"] == number]):
            self._unread.append(await self.socket.receive_json())
        self._unread.remove(found[0])
        return found[0]

    async def news(self, number, condition=lambda news: True):
        while not condition(news := (await self.next_of(number))["news"]):
            pass
        return news

    async def ask(self, request, **given):
        """The result, or the error's text."""
        number = await self.send(request, **given)
        while "news" in (message := await self.next_of(number)):
            pass
        return message.get("result", message.get("error"))

    async def upload(self, content):
        async with self.session.post("/upload", data=io.BytesIO(content)) as response:
            return await response.json()


@contextlib.asynccontextmanager
async def tab_of(server):
    async with aiohttp.ClientSession(server.address) as session:
        yield Tab(session, await session.ws_connect("/socket"))


@asynchronous
async def test_it_listens_on_loopback_and_answers_only_its_own_page(server):
    sockets = psutil.Process(server.process.pid).net_connections()
    assert [s.laddr.ip for s in sockets if s.status == "LISTEN"] == ["127.0.0.1"]
    foreign = [{"Host": "example.org"}, {"Host": "localhost.example.org"}, {"Origin": "null"}]
    foreign += [{"Origin": "http://example.org"}, {"Origin": "http://127.0.0.1:1"}]
    async with aiohttp.ClientSession(server.address) as session:
        for headers in foreign:
            assert (await session.get("/", headers=headers)).status == 403
            assert (await session.post("/upload", data=SCHOLAR, headers=headers)).status == 403
            with pytest.raises(aiohttp.WSServerHandshakeError, match="403"):
                await session.ws_connect("/socket", headers=headers)
        assert (await session.get("/", headers={"Host": f"localhost:{server.port}"})).status == 200
        assert (await session.get("/shared/%2e%2e/%2e%2e/assets.py")).status == 404


@asynchronous
async def test_a_page_cannot_name_a_file_or_an_option(server):
    (server.folder / "private.pgn").write_text(SCHOLAR, "utf-8")
    async with tab_of(server) as tab:
        for source in "../private", str(server.folder / "private"):
            assert "no such game" in await tab.ask("tree_of_game", source=source)
        assert "could not" in await tab.ask("begin", options={"EvalFile": "private.pgn"})
        assert "does not know" in await tab.ask("configure")


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"start": "fen", "detail": "hello"}, "not a position"),
        ({"start": "fen", "detail": "8/8/8/8/8/8/8/K7 w"}, "0 kings"),
        ({"start": "fen", "detail": "7k/5Q2/8/8/8/8/8/K7 b"}, "stalemate"),
        ({"start": "chess960", "detail": "960"}, "0 to 959"),
        ({"minutes": 0}, "A clock can have"),
        ({"elo": 99_999}, "UCI_Elo must be"),
    ],
)
@asynchronous
async def test_a_game_that_cannot_start_says_why(server, given, cause):
    async with tab_of(server) as tab:
        assert cause in await tab.ask("begin", **given)


@asynchronous
async def test_a_game_is_saved_as_it_goes_and_outlasts_a_killed_server(server):
    async with tab_of(server) as tab, tab_of(server) as other:
        source = await tab.ask("begin", elo=WEAKEST, minutes=60, start="chess960", detail="0")
        watch, others = [await each.send("watch", source=source) for each in (tab, other)]
        assert "illegal" in await tab.ask("move", source=source, plies=0, uci="e2e5")
        await tab.ask("move", source=source, plies=0, uci="e2e4")
        state = await tab.news(watch, lambda state: len(state["moves"]) == 2)
        assert await other.news(others, lambda seen: seen["moves"] == state["moves"])
        assert "moved on" in await other.ask("move", source=source, plies=0, uci="d2d4")
        server.kill()
    assert '[Variant "Chess960"]' in server.saved(source)
    server.start()
    async with tab_of(server) as tab:
        again = await tab.news(await tab.send("watch", source=source))
        assert again["clocks"] == pytest.approx(state["clocks"], abs=5)
        assert again | {"clocks": None} == state | {"clocks": None}


@asynchronous
async def test_a_clock_stops_while_no_tab_has_the_game_and_then_runs_out(server):
    async with tab_of(server) as tab:
        source = await tab.ask("begin", minutes=0.1)
        await tab.news(await tab.send("watch", source=source))
        await asyncio.sleep(1)
    while "KingsnakeSpent" not in server.saved(source):
        await asyncio.sleep(0.05)
    async with tab_of(server) as tab:
        watch = await tab.send("watch", source=source)
        assert (await tab.news(watch))["clocks"][0] <= 5
        state = await tab.news(watch)
    assert (state["result"], state["ending"], state["clocks"]) == ("0-1", "time out", [0, 6])


@asynchronous
async def test_tabs_analyse_side_by_side_and_a_closed_tab_s_search_stops(server):
    given = {"fen": chess.STARTING_FEN, "chess960": False, "lines": 2}
    async with tab_of(server) as tab:
        asked = await tab.send("analyse", moves=[], **given)
        depth = (await tab.news(asked, lambda news: "lines" in news))["depth"]
        async with tab_of(server) as other:
            found = await other.send("analyse", moves=["f2f3", "e7e5", "g2g4"], **given)
            best = (await other.news(found, lambda news: "lines" in news))["lines"][0]
            assert (best["moves"], best["score"]) == (["d8h4 Qh4#"], "#-1")
        later = await tab.news(asked, lambda news: news["depth"] > depth + 11)
        assert len(later["lines"]) == 2
    assert server.comes_to_rest()


@asynchronous
async def test_a_review_tells_its_progress_and_is_kept(server):
    async with tab_of(server) as tab:
        source = (await tab.upload(gzip.compress(SCHOLAR.encode("cp1252"))))["source"]
        asked = await tab.send("review", source=source)
        assert [(await tab.news(asked))["done"] for _ in range(8)] == list(range(1, 9))
        review = (await tab.next_of(asked))["result"]
        assert review["names"][0].startswith("Réti")
        assert review["verdict"] == {"sentence": "3...Nf6?? decided the game.", "ply": 6}
        assert (await tab.next_of(await tab.send("review", source=source)))["result"] == review
        for stored in (server.folder / "reviews").iterdir():
            stored.write_text("{")
        assert await tab.ask("review", source=source) == review


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "no game"),
        (b"hello", "'hello' is not a move"),
        (b"1. e4 e5 2. Ke3 *", "Ke3"),
        (b"\x1f\x8b" + bytes(30), "cannot read that file"),
        (b" " * (limits.UPLOAD_BYTES + 1), "up to 4 MB"),
        (gzip.compress(b" " * 2 * limits.UPLOAD_BYTES), "up to 4 MB"),
        (b"1. e4 *\n" * (limits.UPLOAD_GAMES + 1), "up to 1,000 games"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
@asynchronous
async def test_a_bad_upload_says_why(server, content, cause):
    async with tab_of(server) as tab:
        assert cause in (await tab.upload(content))["error"]


@asynchronous
async def test_a_damaged_saved_game_spoils_no_list(server):
    (server.folder / "games" / "damaged.pgn").write_bytes(b"\x1f\x8b" + bytes(30))
    async with tab_of(server) as tab:
        listed = {game["source"]: game for game in (await tab.ask("saved_games"))["games"]}
        assert "cannot read" in listed["damaged"]["fault"]
        assert (await tab.ask("own_puzzles"))["puzzles"] == []


@asynchronous
async def test_one_tab_too_many_is_told_so(server):
    async with aiohttp.ClientSession(server.address) as session:
        sockets = [await session.ws_connect("/socket") for _ in range(limits.TABS + 1)]
        assert f"{limits.TABS} tabs" in (await sockets[-1].receive()).extra


def test_a_busy_port_or_folder_and_a_weakening_option_are_refused(server):
    command = "play", "--no-browser", "--folder", server.folder, "--port"
    assert_refused(kingsnake(*command, server.port), f"port {server.port} is in use")
    assert_refused(kingsnake(*command, 0), "in use by another run")
    assert_refused(kingsnake(*command, 0, "-o", "Skill Level=3"), "choose the level in the page")


@pytest.mark.skipif(sys.platform != "linux", reason="it sets the data folder as Linux does")
@pytest.mark.usefixtures("_stored_core")
def test_it_opens_the_browser_uses_the_data_folder_and_ends_cleanly(tmp_path):
    variables = {"XDG_DATA_HOME": str(tmp_path), "BROWSER": "echo opened %s"}
    command = [*KINGSNAKE, "play", "--port", "0"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, env=os.environ | variables, **pipes) as process:
        address, opened = process.stdout.readline().split()[-1], process.stdout.readline()
        process.terminate()
        said = process.communicate(timeout=PATIENCE)[1]
    assert opened == f"opened {address}\n"
    assert str(tmp_path / "kingsnake" / "games") in said
    assert "Traceback" not in said


@pytest.mark.usefixtures("_stored_core")
def test_speaking_uci_imports_no_web_library():
    command = [sys.executable, "-X", "importtime", ROOT / "uci_main.py"]
    done = subprocess.run(
        command, input="uci\ngo depth 1\n", capture_output=True, text=True, timeout=PATIENCE
    )
    assert ("bestmove" in done.stdout, "engine.uci" in done.stderr) == (True, True)
    assert "aiohttp" not in done.stderr
