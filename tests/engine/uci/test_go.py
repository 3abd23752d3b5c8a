"""What clients expect of `go`, against the real process, with either search."""

import re
import time

import chess
import pytest

from engine import Limit
from engine.uci.formatting import info_lines
from tests.support import CROWDED, KIWIPETE
from tests.uci_client import best_move, errors, field, pv_of

MATE_IN_ONE = "position fen 6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1"
MATED = "position startpos moves f2f3 e7e5 g2g4 d8h4"
INFO = re.compile(
    r"info depth \d+ seldepth \d+ multipv \d+ score (cp|mate) -?\d+( lowerbound| upperbound)?"
    r"( wdl \d+ \d+ \d+)? nodes \d+ nps \d+ hashfull \d+ tbhits \d+ time \d+ pv( [a-h1-8qrbn]+)+"
)


@pytest.fixture(params=["AlphaBeta", "MCTS"])
def uci(uci, request):
    assert not errors(uci.ask(f"setoption name Search value {request.param}"))
    return uci


def has_answered(lines):
    return any(line.startswith("bestmove") for line in lines)


@pytest.mark.parametrize("threads", [1, 3])
def test_info_lines_have_the_customary_form_and_the_last_holds_the_best_move(uci, threads):
    uci.ask(f"setoption name Threads value {threads}", "setoption name UCI_ShowWDL value true")
    *infos, answer = uci.go(f"position fen {KIWIPETE}", "go nodes 150000")
    assert all(INFO.fullmatch(line) and " wdl " in line for line in infos)
    _, move, _, reply = answer.split()
    assert [m.uci() for m in pv_of(infos[-1])[:2]] in ([move], [move, reply])


def test_every_kind_of_limit_ends_a_search(uci):
    for limits in (
        "depth 3",
        "depth 0",
        "nodes 1",
        "movetime 0",
        "movetime 20 depth 200 nodes 999999999999",
        "nodes 999999999999 depth 2 movetime 9999999",
        "wtime 0 btime 0",
        "wtime -50 btime 1",
        "wtime 1 btime 1 winc 100000 binc 100000",
        "wtime 100.5 btime 99.5",
        "btime 200",
        "wtime 4294967295 btime 4294967295 depth 4",
        "wtime 300 movestogo 0",
        "wtime 300 movestogo -3",
        "wtime 100 movestogo 1",
        "please wtime 100 hurry",
    ):
        lines = uci.go(f"go {limits}")
        assert best_move(lines) in chess.Board().legal_moves, limits
        assert not errors(lines), limits


@pytest.mark.parametrize("limits", ["depth", "depth x", "wtime nan", "nodes 1..2 depth 2"])
def test_a_bad_number_is_named_once_and_still_answered(uci, limits):
    lines = uci.go(f"go {limits}")
    assert best_move(lines) in chess.Board().legal_moves
    assert [limits.split()[0] in line for line in errors(lines)] == [True]


@pytest.mark.parametrize(
    ("position", "score"), [(MATED, "mate 0"), ("position fen 7k/5Q2/8/8/8/8/8/K7 b", "cp 0")]
)
def test_without_a_legal_move_there_is_none(uci, position, score):
    assert uci.go(position, "go depth 5") == [f"info depth 0 score {score}", "bestmove (none)"]


@pytest.mark.parametrize("position", [MATE_IN_ONE, MATED])
def test_infinite_and_ponder_never_answer_by_themselves(uci, position):
    for go, release in (
        ("go", "stop"),
        ("go infinite movetime 1", "stop"),
        ("go ponder movetime 1", "ponderhit"),
        ("go ponder wtime 5 btime 5", "stop"),
    ):
        uci.send(position, go)
        assert not has_answered(uci.ask() + uci.heard_within(0.2)), go
        assert (best_move(uci.go(release)) is None) == (position == MATED)


def test_time_spent_pondering_counts_toward_the_move(uci):
    uci.send("go ponder wtime 20000 btime 20000")
    time.sleep(5)
    hit = time.perf_counter()
    uci.go("ponderhit")
    assert time.perf_counter() - hit < 0.5  # an ordinary move would take about a second


def test_there_is_a_move_to_ponder_on_even_after_an_interrupted_iteration(uci):
    guesses = 0
    for nodes in *range(1, 400, 7), *range(3000, 9000, 250):
        board = chess.Board(KIWIPETE)
        *_, final, answer = uci.go("ucinewgame", f"position fen {KIWIPETE}", f"go nodes {nodes}")
        _, move, _, reply = answer.split()
        board.push_uci(move)
        assert chess.Move.from_uci(reply) in board.legal_moves
        guesses += len(pv_of(final)) == 1
    assert guesses > 0


def test_searchmoves_ends_at_a_keyword_and_may_hold_anything(uci):
    lines = uci.go("go searchmoves e2e5 a2a3 0000 a2a3 a1a1 h2h4 depth 4")
    assert best_move(lines).uci() in ("a2a3", "h2h4")
    assert field(lines[-2], "depth") == "4"
    assert not any("searchmoves" in line for line in lines)
    lines = uci.go("go depth 1 searchmoves e2e5")
    assert best_move(lines) in chess.Board().legal_moves
    assert lines[0].startswith("info string none of the searchmoves is legal")


def test_go_mate_stops_at_the_mate_and_gives_up_where_there_is_none(uci):
    lines = uci.go("position fen kbK5/pp6/1P6/8/8/8/8/R7 w", "go mate 2")
    assert field(lines[-2], "mate") == "2"
    lines = uci.go("position fen 8/8/4k3/8/8/3K4/4P3/8 w", "go mate 1")
    assert (lines[-3], " mate " in lines[-2]) == ("info string there is no mate in 1", False)
    assert "not ruled out" in uci.go("position startpos", "go mate 20 nodes 9000")[-3]


@pytest.mark.parametrize("threads", [1, 2])
def test_multipv_lines_come_in_order_at_one_depth(uci, threads):
    uci.ask("setoption name MultiPV value 3", f"setoption name Threads value {threads}")
    *infos, _ = uci.go("go nodes 200000")
    for start in range(0, len(infos), 3):
        lines = infos[start : start + 3]
        scores = [int(field(line, "cp")) for line in lines]
        assert [field(line, "multipv") for line in lines] == ["1", "2", "3"]
        assert len({field(line, "depth") for line in lines}) == 1
        assert len({pv_of(line)[0] for line in lines}) == 3
        assert scores == sorted(scores, reverse=True)


def test_a_long_search_names_its_current_move(uci):
    uci.send("go infinite")
    while "currmove" not in (line := uci.read()):
        pass
    assert re.fullmatch(r"info depth \d+ currmove \w+ currmovenumber \d+", line)
    assert chess.Move.from_uci(field(line, "currmove")) in chess.Board().legal_moves
    uci.go("stop")


def test_isready_is_answered_and_setoption_waits_during_a_search(uci):
    assert not has_answered(uci.ask("go infinite", "setoption name MultiPV value 2"))
    assert not any("multipv 2" in line for line in uci.go("stop"))
    assert "multipv 2" in uci.go("go depth 1")[-2]


def test_a_new_search_may_follow_stop_without_waiting(uci):
    uci.send("go infinite", "stop", "position startpos moves e2e4", "go depth 5")
    assert best_move(uci.until("bestmove")).from_square < 16
    lines = uci.until("bestmove")
    assert (best_move(lines).from_square >= 48, field(lines[-2], "depth")) == (True, "5")


@pytest.mark.parametrize(
    ("command", "advice"),
    [("help", "go movetime"), ("postion startpos", "mean position?"), ("xyzzy\x1b", "help lists")],
)
def test_someone_at_the_prompt_gets_one_helpful_line(uci, command, advice):
    (line,) = uci.ask(command)
    assert (line.startswith("info string"), advice in line, line.isprintable()) == (
        True,
        True,
        True,
    )


@pytest.mark.parametrize(("command", "note"), [("go perft 30", "perft"), ("bench", "bench")])
def test_stop_ends_a_perft_and_a_bench_but_not_the_next(uci, command, note):
    assert uci.ask(command, "stop")[-1] == f"info string {note} was stopped"
    assert uci.ask("go perft 6")[-1] == "Nodes searched: 119060324"


def test_stray_commands_and_unknown_words_are_ignored(uci):
    assert uci.ask("stop", "ponderhit", "", "debug on", "register later") == []
    assert field(uci.go("joho go depth 3")[-2], "depth") == "3"


def test_a_line_stops_at_a_draw_by_rule(uci):
    shuffle = "g1f3 g8f6 f3g1 f6g8 g1f3 g8f6 f3g1 f6g8"
    for position in (
        f"fen 6nk/8/8/8/8/8/1q6/6NK w - - 0 1 moves {shuffle}",
        "fen 7k/8/8/8/8/8/R7/K7 w - - 99 90",
    ):
        final = uci.go(f"position {position}", "go depth 9")[-2]
        assert (field(final, "cp"), len(pv_of(final))) == ("0", 1)


@pytest.mark.parametrize("fen", CROWDED)
def test_impossible_material_is_searched(uci, fen):
    lines = uci.go(f"position fen {fen}", "go movetime 30")
    assert best_move(lines) in chess.Board(fen).legal_moves


def test_a_line_stops_at_stalemate(uci):
    final = uci.go("position fen 7k/8/5K2/8/8/8/8/6Q1 w - - 0 1", "go depth 6 searchmoves g1g6")[-2]
    assert (field(final, "cp"), len(pv_of(final))) == ("0", 1)


def test_a_score_outside_the_window_is_marked_as_a_bound(engine, monkeypatch):
    monkeypatch.setattr("search.driver._LONG_SEARCH", 0)
    reports, kinds = [], set()
    engine.search(chess.Board(KIWIPETE), Limit(depth=15), on_progress=reports.append)
    lines = [report.lines[0] for report in reports]
    for report, before, line in zip(reports[1:], lines, lines[1:], strict=False):
        (text,) = info_lines(report, False)
        assert INFO.fullmatch(text)[2] == (None if line.bound == "exact" else f" {line.bound}bound")
        if before.bound == "exact" != line.bound:  # the first window lies around the last score
            assert (line.score > before.score) == (line.bound == "lower")
            kinds.add(line.bound)
    assert (kinds, lines[-1].bound) == ({"lower", "upper"}, "exact")
