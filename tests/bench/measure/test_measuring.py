import json
from contextlib import nullcontext

import chess

from bench.engines.info import Info
from bench.measure.suite import _misses_its_mate
from kingsnake.cli.app import run
from kingsnake.cli.measuring import suite
from tests.support import assert_refused, kingsnake

SUITE = """\
6k1/5ppp/8/8/8/8/8/R3K3 w - - bm Ra8#;
6k1/5ppp/8/8/8/8/8/R3K3 w - - am Ra8#;
k7/8/2K5/8/8/8/8/7R w - - dm 2;
k7/8/2K5/8/8/8/8/7R w - - bm #1;
nonsense
"""


def test_a_suite_counts_what_is_solved_and_audits_mates(tmp_path, fake):
    path = tmp_path / "suite.epd"
    path.write_text(SUITE)
    done = kingsnake("suite", path, "--depth", 12, "--json")
    attempts = json.loads(done.stdout)["attempts"]
    assert [tried["seconds"] is not None for tried in attempts] == [True, False, True, False]
    assert "suite.epd:5" in done.stderr
    assert "faults 4" in kingsnake("suite", path, "--engine", fake("false_mate")).stdout
    assert_refused(kingsnake("suite", tmp_path / "missing.epd"), "missing.epd")


def test_only_an_exact_mate_with_a_line_is_audited():
    endings = "pv e2e4", "pv e2e4 score mate 1 lowerbound", "upperbound pv e2e4", "nodes 9"
    infos = [Info(0, f"info score mate 1 {ending}") for ending in endings]
    assert [_misses_its_mate(chess.Board(), info) for info in infos] == [True, False, False, False]


def test_a_suite_can_ask_for_each_mate_with_go_mate(tmp_path):
    path = tmp_path / "suite.epd"
    path.write_text("kbK5/pp6/1P6/8/8/8/8/R7 w - - dm 2;")
    for flags, solved in ((), 0), (("--go-mate",), 1):
        done = kingsnake("suite", path, "--depth", 1, "--json", *flags)
        assert json.loads(done.stdout)["solved"] == solved


def test_a_comparison_gives_ratios_and_shows_what_pruning_buys(fake):
    done = kingsnake("compare", fake(), "--rounds", 1, "--movetime", 0.02, "--depth", 4, "--json")
    results = json.loads(done.stdout)
    own, other = results["medians"].values()
    (ratios,) = results["ratios"].values()
    assert all(figure > 0 for figure in own.values())
    assert ratios["search_nps"] == own["search_nps"] / other["search_nps"]
    assert ratios["perft_nps"] is None
    sizes = results["tree_sizes"][-1]
    assert sizes["full_search"] < sizes["alpha_beta"] < sizes["minimax"] == 206_603


def test_an_interrupted_suite_shows_what_it_has_found(tmp_path, monkeypatch, capsys):
    def interrupt(done, status=""):
        if done == 2:
            raise KeyboardInterrupt

    (tmp_path / "suite.epd").write_text(SUITE)
    monkeypatch.setattr(suite, "progress", lambda *given: nullcontext(interrupt))
    assert run(["suite", str(tmp_path / "suite.epd"), "--depth", "6", "--json"]) == 130
    assert json.loads(capsys.readouterr().out)["total"] == 2
