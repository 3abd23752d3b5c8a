import json
import re
import shlex
import shutil
import sys

import pytest

from bench.engines.engine_file import read_engines
from bench.engines.players import make_players
from engine.errors import UserError
from tests.support import ROOT, assert_refused, kingsnake

pytestmark = pytest.mark.usefixtures("_stored_core")


@pytest.mark.full
def test_a_round_robin_resumes_and_its_table_agrees_with_its_games(fake, tmp_path):
    pgn, engines = tmp_path / "out.pgn", (fake(), "kingsnake", "kingsnake")
    names = "--name", "first", "--name", "weak", "--name", "strong"
    command = "match", *engines, *names, "--round-robin", "--nodes", 300, "--nodes-for", "3:30000"
    kingsnake(*command, "--games", 2, "--pgn", pgn)
    games = pgn.read_text().split("[Event ")
    pgn.write_text("[Event ".join(games[:-1]))
    done = kingsnake(*command, "--games", 4, "--pgn", pgn, "--json")
    table = json.loads(done.stdout)["cross_table"]
    assert [(row["engine"], row["points"]) for row in table] == [
        ("strong", 8),
        ("weak", 4),
        ("first", 0),
    ]
    assert [(t["opponent"], t["pentanomial"][0]) for t in table[1]["opponents"]] == [
        ("first", 0),
        ("strong", 2),
    ]
    assert ("holds 5 games" in done.stderr, pgn.read_text().count("[Event ")) == (True, 12)
    assert re.search(
        r"2\. weak +4 +8 +0 +- +4\n", kingsnake(*command, "--games", 4, "--pgn", pgn).stdout
    )
    rated = json.loads(kingsnake("ratings", pgn, "--json").stdout)["players"]
    assert [(player["name"], player["points"]) for player in rated] == [
        (r["engine"], r["points"]) for r in table
    ]
    assert max(map(len, pgn.read_text().splitlines())) < 80


def test_all_traffic_is_logged_and_its_last_lines_stand_beside_a_fault(fake, tmp_path):
    log, pgn, names = tmp_path / "uci.log", tmp_path / "out.pgn", ("--name", "A", "--name", "B")
    flags = "--games", 2, "--nodes", 9, "--log", log, "--pgn", pgn
    done = kingsnake("match", fake(), fake("illegal_move"), *names, *flags)
    lines = [line.partition(" ")[2] for line in log.read_text().splitlines()]
    assert {"A < uci", "B > uciok", "game 1.1.2: 0-1"} <= set(lines)
    assert lines.count("B < go nodes 9") == 6 == sum(s.startswith("B > bestmove") for s in lines)
    assert re.search(
        r"game 1\.1\.1: B's illegal move.*\n(  [<>] .*\n)+  > bestmove a1h7", done.stderr
    )
    assert pgn.read_text().count("> bestmove a1h7") == 2
    assert max(map(len, pgn.read_text().splitlines())) < 80


def test_engines_come_from_cute_chess_s_file_with_their_folders_and_options(tmp_path):
    (tmp_path / "my engines").mkdir()
    shutil.copy(ROOT / "tests/bench/fake_engine.py", tmp_path / "my engines" / "fake one.py")
    margin = {"name": "Margin", "type": "spin", "default": 0, "value": 7}
    unset = [{"name": "Gone", "default": True, "value": True}, {"name": "Ponder", "value": True}]
    command = shlex.join([sys.executable, "fake one.py"])
    fake = {"command": command, "workingDirectory": "my engines", "protocol": "uci"}
    entries = [
        {"name": "Réti", **fake, "options": [margin, *unset], "initStrings": ["hello"]},
        {"name": "Crasher", **fake, "command": "fake one.py", "arguments": ["crash"]},
        {"name": "Absent", **fake, "workingDirectory": "nowhere"},
    ]
    path, log = tmp_path / "engines.json", tmp_path / "log"
    path.write_text(json.dumps(entries, ensure_ascii=False), "utf-8-sig")
    flags = "--engines", path, "--games", 2, "--nodes", 9
    results = json.loads(
        kingsnake("match", "Réti", "Crasher", *flags, "--log", log, "--json").stdout
    )
    assert (results["total"]["wins"], results["audit"]["Crasher"]["crash"]) == (2, 2)
    assert re.search(r"Réti < hello\n.*Réti < uci\n(?s:.*)Margin value 7", log.read_text("utf-8"))
    assert_refused(kingsnake("match", *flags), "nowhere of the engine Absent")
    first, other = make_players(read_engines(path, ["Réti", "kingsnake"]), ["1:margin=2"], [])
    assert (first.options, other.command) == ((("margin", "2"),), ("kingsnake",))


@pytest.mark.parametrize("arguments", ["--book 'my book'", ["--book", "my book"]])
def test_an_engine_s_arguments_are_a_list_or_one_string(tmp_path, arguments):
    path = tmp_path / "engines.json"
    path.write_text(json.dumps([{"name": "a", "command": "engine", "arguments": arguments}]))
    assert read_engines(path, [])[0].command == ("engine", "--book", "my book")


@pytest.mark.parametrize(
    ("content", "cause"),
    [("[{", "not JSON"), ('{"name": "a"}', "must list"), ('[{"name": "a"}]', "must list")],
)
def test_a_bad_file_of_engines_is_named(tmp_path, content, cause):
    (tmp_path / "engines.json").write_text(content)
    with pytest.raises(UserError, match=cause):
        read_engines(tmp_path / "engines.json", [])
