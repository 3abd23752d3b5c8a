import json
import os
import re
import shlex
import subprocess
import sys
import time

import chess.engine
import chess.pgn
import pytest

from bench.match.clock import Clocks, Pace, TimeControl
from bench.match.endings import Adjudication
from tests.support import KINGSNAKE, PATIENCE, ROOT, assert_refused, kingsnake

pytestmark = pytest.mark.usefixtures("_stored_core")
QUICK = "--nodes", 200, "--max-moves", 12


def match(*arguments):
    done = kingsnake("match", *arguments, "--json")
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def games_in(path):
    with path.open() as file:
        return list(iter(lambda: chess.pgn.read_game(file), None))


def test_an_engine_against_itself_is_level_and_pairs_swap_colours(tmp_path):
    pgn = tmp_path / "out.pgn"
    results = match("kingsnake", "kingsnake", "--games", 4, "--nodes", 300, "--pgn", pgn)
    assert (results["total"]["pentanomial"], results["total"]["elo"]) == ([0, 0, 2, 0, 0], 0)
    assert not any(count for faults in results["audit"].values() for count in faults.values())
    first, second, third, _ = games_in(pgn)
    assert first.headers["White"] == second.headers["Black"]
    assert [*first.mainline_moves()] == [*second.mainline_moves()] != [*third.mainline_moves()]


@pytest.mark.parametrize("fault", ["crash", "hang", "illegal_move", "time_loss", "illegal_pv"])
def test_a_fault_is_counted_and_forfeits_only_that_game(fake, fault):
    limits = ("--tc", "1+0.2") if fault == "time_loss" else ("--nodes", 9, "--timeout", 2)
    names = "--name", "sound", "--name", "faulty"
    results = match(fake(), fake(fault), "--games", 2, "--max-moves", 4, *limits, *names)
    forfeits = 0 if fault == "illegal_pv" else 2
    assert {name: n for name, n in results["audit"]["faulty"].items() if n} == {
        fault: forfeits or 1
    }
    assert not any(results["audit"]["sound"].values())
    assert (results["total"]["games"], results["total"]["wins"]) == (2, forfeits)


def test_a_killed_match_resumes_with_nothing_lost_or_counted_twice(tmp_path):
    pgn = tmp_path / "out.pgn"
    arguments = "kingsnake", "kingsnake", "--games", 40, *QUICK, "--pgn", pgn, "--concurrency", 2
    with subprocess.Popen([*KINGSNAKE, "match", *map(str, arguments)]) as process:
        while not pgn.exists() or pgn.read_bytes().count(b"[Event") < 3:
            time.sleep(0.01)
        process.kill()
    before = pgn.read_bytes()
    pgn.write_bytes(before[:-30])
    assert match(*arguments)["total"]["games"] == 40
    assert pgn.read_bytes().startswith(before[: before.rindex(b"[Event")])
    rounds = [game.headers["Round"] for game in games_in(pgn)]
    assert len(rounds) == len(set(rounds)) == 40
    assert (
        (tmp_path / "out.pgn.cut").read_bytes().startswith(before[before.rindex(b"[Event") : -30])
    )


def test_a_game_that_was_cut_within_its_tags_is_moved_out_too(tmp_path):
    pgn = tmp_path / "out.pgn"
    arguments = "kingsnake", "kingsnake", "--games", 2, *QUICK, "--pgn", pgn
    match(*arguments)
    pgn.write_bytes(pgn.read_bytes().rpartition(b"[KingsnakeMatch")[0])
    assert (match(*arguments)["total"]["games"], len(games_in(pgn))) == (2, 2)
    assert (tmp_path / "out.pgn.cut").read_bytes().startswith(b"[Event")


def test_a_gauntlet_reports_each_opponent_and_options_reach_one_engine(fake):
    results = match(
        "kingsnake", fake(), "kingsnake", "--games", 2, "--nodes", 3000, "-o", "3:Skill Level=0"
    )
    assert [tally["wins"] for tally in results["opponents"]] == [2, 2]


def test_a_sequential_test_stops_early(fake):
    results = match("kingsnake", fake(), "--nodes", 500, "--sprt", 0, 200)
    assert (results["sprt"]["verdict"], results["total"]["games"] < 30) == ("H1", True)


def test_chess960_with_a_repeating_clock_and_pondering(tmp_path):
    pgn, clock = tmp_path / "out.pgn", ("--tc", "4/0.2", "--margin", 5, "--max-moves", 6)
    (tmp_path / "spy.py").write_text(
        "import subprocess, sys\n"
        f"engine = subprocess.Popen({KINGSNAKE!r}, stdin=subprocess.PIPE, bufsize=0)\n"
        "for line in sys.stdin.buffer:\n"
        f"    with open({str(tmp_path / 'heard')!r}, 'ab') as log: log.write(line)\n"
        "    engine.stdin.write(line)\n"
    )
    flags = "--games", 2, "--chess960", "--ponder", *clock, "--pgn", pgn
    results = match("kingsnake", tmp_path / "spy.py", *flags)
    assert not any(count for faults in results["audit"].values() for count in faults.values())
    assert [game.headers["Variant"] for game in games_in(pgn)] == ["Chess960"] * 2
    assert [game.headers["Termination"] for game in games_in(pgn)] == ["adjudication"] * 2
    assert games_in(pgn)[0].board().board_fen() != chess.STARTING_BOARD_FEN
    heard = (tmp_path / "heard").read_text()
    assert ("UCI_Chess960 value true" in heard, "go ponder" in heard) == (True, True)
    moves_to_go = "".join(re.findall(r"movestogo (\d)", heard))
    assert re.search("3.*1.*4", moves_to_go)


def test_clocks_add_the_increment_and_refill():
    clocks = Clocks(*[Pace(control=TimeControl.parse("2/1:00+1"))] * 2)
    assert clocks.charge(chess.WHITE, 10)
    limit = clocks.limit(chess.WHITE)
    assert (limit.white_clock, limit.black_clock, limit.remaining_moves) == (51, 60, 1)
    assert clocks.charge(chess.WHITE, 50)
    assert clocks.limit(chess.WHITE).white_clock == 62
    assert not clocks.charge(chess.BLACK, 60.01)


def test_each_side_has_its_own_clock_or_none():
    clocks = Clocks(Pace(control=TimeControl(60, 1)), Pace(control=TimeControl(5), nodes=99))
    limit = clocks.limit(chess.BLACK)
    assert (limit.white_clock, limit.white_inc, limit.black_clock) == (60, 1, 5)
    assert (limit.black_inc, limit.nodes, clocks.limit(chess.WHITE).nodes) == (None, 99, None)
    assert (clocks.charge(chess.WHITE, 6), clocks.charge(chess.BLACK, 6)) == (True, False)
    clocks = Clocks(Pace(control=TimeControl(60)), Pace(nodes=99))
    assert clocks.limit(chess.BLACK) == chess.engine.Limit(nodes=99)
    assert clocks.limit(chess.WHITE) == chess.engine.Limit(white_clock=60, black_clock=60)


def test_odds_follow_an_engine_from_colour_to_colour_and_make_another_match(tmp_path):
    pgn, engines = tmp_path / "out.pgn", ("kingsnake", "kingsnake", "--games", 2)
    odds = "--nodes", 30, "--nodes-for", "2:5000", "--tc-for", "2:10:00+1"
    assert match(*engines, *odds, "--pgn", pgn)["total"]["losses"] == 2
    tags = [(g.headers["WhiteTimeControl"], g.headers["BlackTimeControl"]) for g in games_in(pgn)]
    assert tags == [("-", "600+1"), ("600+1", "-")]
    assert match(*engines, "--nodes", 30, "--pgn", pgn)["total"]["score"] == 0.5
    match(*engines, "--depth", 1, "--nodes-for", "2:9", "--max-moves", 6, "--log", tmp_path / "log")
    limits = re.findall(r" go (.*)", (tmp_path / "log").read_text())
    assert set(limits) == {"depth 1", "nodes 9"}


def test_adjudication_needs_both_engines_to_agree():
    rules = Adjudication(resign_score=500, resign_moves=2, draw_score=5, draw_moves=2, draw_after=3)
    assert rules.verdict([0, -600, -700, -600, -900]).result == "0-1"
    assert rules.verdict([600, 100, 600, 600]) is None
    assert rules.verdict([600, None, 600, 600]) is None
    assert rules.verdict([0] * 5) is None
    assert rules.verdict([0] * 6).result == "1/2-1/2"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["no-such-engine"], "no-such-engine"),
        (["kingsnake", "--openings", "missing.epd"], "missing.epd"),
        (["kingsnake", "--tc", "fast"], "fast"),
        (["kingsnake", "--nodes-for", "3:100"], "engine 3, of 2"),
        (["kingsnake", "--tc-for", "10+0.1"], "does not begin with an engine"),
        (["kingsnake", "-o", "Colour=red"], "Colour"),
        (["kingsnake", "--pgn", "no/such/folder.pgn"], "folder.pgn"),
    ],
)
def test_a_mistake_gets_one_clear_line(arguments, cause):
    assert_refused(kingsnake("match", "kingsnake", *arguments, "--games", 2), cause)


def test_the_working_tree_plays_a_revision(tmp_path):
    checkout = tmp_path / "checkout"
    checkout.mkdir()

    def git(*arguments):
        identity = "-c", "user.name=test", "-c", "user.email=test@example.org"
        subprocess.run(["git", *identity, *arguments], cwd=checkout, check=True, timeout=PATIENCE)

    script, source = checkout / "uci_main.py", (ROOT / "tests/bench/fake_engine.py").read_text()
    script.write_text(source.replace("sys.argv[-1]", "'crash'"))
    git("init", "-q")
    git("add", ".")
    git("commit", "-qm", "Crash on the third move")
    script.write_text(source)
    (tmp_path / "start.epd").write_text(chess.STARTING_FEN)
    flags = "--games", 2, *QUICK, "--openings", tmp_path / "start.epd", "--json"
    environment = {**os.environ, "KINGSNAKE_CACHE": str(tmp_path / "cache")}
    audit = json.loads(kingsnake("versus", "HEAD", *flags, cwd=checkout, env=environment).stdout)[
        "audit"
    ]
    assert (audit["working tree"]["crash"], audit["HEAD"]["crash"]) == (0, 2)
    assert_refused(kingsnake("versus", "nowhere", cwd=checkout, env=environment), "nowhere")


def test_an_xboard_engine_plays_through_the_adapter(tmp_path):
    script = tmp_path / "shuffler.py"
    script.write_text(
        "import sys, chess\n"
        "for line in map(str.strip, sys.stdin):\n"
        "    if line == 'new': board = chess.Board()\n"
        "    elif line == 'go':\n"
        "        board.push(next(iter(board.legal_moves)))\n"
        "        print('move', board.peek(), flush=True)\n"
        "    elif line[1:2].isdigit(): board.push_uci(line)\n"
    )
    adapter = shlex.join([sys.executable, "-m", "bench.xboard", str(script)])
    results = match("kingsnake", adapter, "--games", 2, "--tc", 60, "--nodes", 3000)
    assert results["total"]["wins"] == 2
    assert not any(count for faults in results["audit"].values() for count in faults.values())


@pytest.mark.parametrize(("reply", "cause"), [("resign", "says: resign"), ("", "has ended")])
def test_the_xboard_adapter_ends_when_its_engine_gives_up(tmp_path, reply, cause):
    script = tmp_path / "quitter.py"
    script.write_text(f"while input() != 'go': pass\nprint({reply!r})")
    command, text = [sys.executable, "-m", "bench.xboard", script], "go wtime 1000\n"
    done = subprocess.run(
        command, input=text, cwd=ROOT, capture_output=True, text=True, timeout=PATIENCE
    )
    assert (done.returncode, cause in done.stderr) == (1, True)
    assert done.stdout == done.stderr.replace("kingsnake:", "info string ERROR")
