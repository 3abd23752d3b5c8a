import csv
import io
import json
import re

import chess.syzygy
import pytest

from engine.formats.epd import format_epd, read_epd
from tests.support import KIWIPETE, assert_refused, kingsnake

pytestmark = pytest.mark.usefixtures("_stored_core")
POSITIONS = f"""\
{KIWIPETE}
6k1/5ppp/8/8/8/8/8/R3K3 w - - 3 40 bm Rb1; id "=HYPERLINK(1,\\"x\\")"; ce 1;
nonsense
7k/5Q2/8/8/8/8/8/K7 b
k7/8/1K6/8/8/8/8/7R b - -
"""


def analyse(*flags, text=POSITIONS):
    done = kingsnake("analyse", "-", "--nodes", 3000, *flags, input=text)
    assert done.returncode == 0, done.stderr
    return done


def test_positions_come_back_in_order_whatever_the_workers_and_a_bad_line_is_reported():
    done = analyse("--json", "--workers", 3, text=POSITIONS * 5)
    rows = [json.loads(line) for line in done.stdout.splitlines()]
    assert [row["line"] for row in rows] == [n for n in range(1, 26) if n % 5 != 3]
    assert [(row["san"], row["mate"]) for row in rows[1:4]] == [
        ("Ra8#", 1),
        (None, None),
        ("Kb8", -1),
    ]
    assert (rows[0]["nodes"], "-:3: 'nonsense'" in done.stderr) == (3000, True)
    assert done.stdout == analyse("--json", "--workers", 1, text=POSITIONS * 5).stdout
    one = json.loads(kingsnake("analyse", KIWIPETE, "--nodes", 3000, "--lines", 1, "--json").stdout)
    assert one == rows[0]


def test_epd_keeps_the_user_s_operations_and_analysing_it_again_changes_nothing():
    once = analyse().stdout
    _, mate, _, mated = (record.operations for record in read_epd(once.splitlines()))
    assert (mate["bm"], mate["pm"], mate["ce"], mate["hmvc"]) == ("Rb1", "Ra8#", "32766", "3")
    assert (mate["id"], mated["ce"]) == ('=HYPERLINK(1,"x")', "-32765")
    assert analyse(text=once).stdout == once


def test_operations_are_known_in_any_letter_case():
    (record,) = read_epd(["4k3/8/8/8/8/8/8/R3K3 w - - HMVC 90; FMVN 70; CE 5;"])
    assert format_epd(record, {"ce": 1}).endswith("w - - hmvc 90; fmvn 70; ce 1;")


def test_a_csv_has_a_row_for_each_line_and_no_formula(tmp_path):
    analyse("--out", tmp_path / "out.csv", "--lines", 2)
    rows = list(csv.DictReader(io.StringIO((tmp_path / "out.csv").read_text())))
    assert [row["line"] + row["rank"] for row in rows] == ["11", "12", "21", "22", "41", "51"]
    assert (rows[2]["id"], rows[-1]["mate"]) == ("'" + '=HYPERLINK(1,"x")', "-1")
    assert_refused(kingsnake("analyse", "-", "--out", tmp_path / "out.csv", input="x"), "no usable")
    assert len((tmp_path / "out.csv").read_text().splitlines()) == 7
    assert_refused(kingsnake("analyse", tmp_path / "gone.epd"), "gone.epd")


def test_a_run_that_was_killed_before_its_first_record_is_no_obstacle(tmp_path):
    out = tmp_path / "out.csv"
    command = "analyse", "-", "--nodes", 9, "--out", out
    kingsnake(*command, input=KIWIPETE)
    head = out.read_bytes().splitlines(keepends=True)[0]
    (tmp_path / "out.csv.partial").write_bytes(head)
    assert kingsnake(*command, input=POSITIONS).returncode == 0
    assert (out.read_bytes().count(head), list(tmp_path.iterdir())) == (1, [out])


def test_with_tables_there_is_the_result_and_the_dtz(data):
    tables, ending = f"SyzygyPath={data / 'syzygy'}", "8/8/8/4k3/8/8/8/KBN5 {} - - {} 100"
    text = "\n".join([ending.format("w", 0), ending.format("b", 80), KIWIPETE])
    rows = map(json.loads, analyse("--json", "-o", tables, text=text).stdout.splitlines())
    with chess.syzygy.open_tablebase(data / "syzygy") as oracle:
        won, lost = (oracle.probe_dtz(chess.Board(fen)) for fen in text.splitlines()[:2])
    expected = [("win", won), ("blessed loss", lost), (None, None)]
    assert [(row["tablebase"], row["dtz"]) for row in rows] == expected
    shown = kingsnake("analyse", ending.format("w", 0), "--depth", 1, "-o", tables).stdout
    assert f"win, DTZ {won}" in shown


def test_a_problem_s_keys_are_listed_in_every_form():
    cooked = "k7/8/2K5/8/8/8/8/7R w - -"
    screen = kingsnake("analyse", cooked, "--mate", 2).stdout
    assert re.search(r"Keys to mate in 2: K(b6, Kc7|c7, Kb6)\. The list is proven complete", screen)
    assert "There is no mate in 1." in kingsnake("analyse", cooked, "--mate", 1).stdout
    forms = {
        form: kingsnake("analyse", "-", "--mate", 2, "--format", form, input=cooked).stdout
        for form in ("jsonl", "csv", "epd")
    }
    summary = json.loads(forms["jsonl"])
    assert (sorted(summary["keys"]), summary["keys_complete"]) == (["c6b6", "c6c7"], True)
    rows = csv.DictReader(io.StringIO(forms["csv"]))
    assert {(row["san"], row["keys_complete"]) for row in rows} == {
        ("Kb6", "True"),
        ("Kc7", "True"),
    }
    assert "KeysComplete 1;" in forms["epd"]
    unsettled = json.loads(analyse("--mate", 30, "--json", text=KIWIPETE).stdout)
    assert (unsettled["keys"], unsettled["keys_complete"]) == ([], False)
