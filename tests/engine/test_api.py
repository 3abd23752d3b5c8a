import contextlib
import gc
import shutil
from types import SimpleNamespace

import chess
import chess.engine
import chess.variant
import psutil
import pytest

from bench.match.endings import ending_by_rule
from engine import Engine, Limit
from search.limits import limit_for
from tests.support import KIWIPETE, both_evaluations, random_game, replay


def test_a_search_leaves_the_board_alone_and_reports_each_depth(engine):
    board, reports = chess.Board(), []
    board.push_san("e4")
    result = engine.search(board, Limit(depth=5), on_progress=reports.append)
    assert [report.lines[0].depth for report in reports] == [1, 2, 3, 4, 5]
    assert result.move in board.legal_moves
    assert [move.uci() for move in board.move_stack] == ["e2e4"]


@pytest.mark.parametrize(
    ("board", "cause"), [(chess.Board(None), "0 kings"), (chess.variant.AtomicBoard(), "atomic")]
)
def test_an_unplayable_board_is_refused(engine, board, cause):
    with pytest.raises(ValueError, match=cause):
        engine.search(board, Limit(depth=1))


def test_a_refused_option_keeps_its_value(engine):
    engine.configure({"hash": "4"})
    with pytest.raises(ValueError, match="Hash must be"):
        engine.configure({"Hash": -1})
    assert engine.options["Hash"] == 4


def test_a_pawn_up_in_the_score_is_an_even_chance_of_winning():
    """In what is reported, whatever the evaluation and the number of pieces."""
    for engine in both_evaluations():
        boards = (board for seed in range(8) for board, _ in replay(random_game(seed, 160)))
        lines = [engine.search(board, Limit(depth=2)).lines[0] for board in boards]
        for sign in 1, -1:
            wins = {(sign * line.score, line.wdl[1 - sign]) for line in lines}
            assert all((win >= 500) == (score > 100) for score, win in wins if abs(score - 100) > 1)
            assert {score > 100 for score, _ in wins if 1 < abs(score - 100) < 25} == {False, True}


def test_python_chess_s_limit_is_taken_and_anything_else_is_named(engine):
    board = chess.Board()
    assert engine.search(board, chess.engine.Limit(depth=3)).lines[0].depth == 3
    clocks = chess.engine.Limit(white_clock=9, black_clock=5, black_inc=1, remaining_moves=3)
    assert limit_for(chess.BLACK, clocks) == Limit(clock=5, increment=1, moves_to_go=3)
    assert limit_for(chess.WHITE, clocks) == Limit(clock=9, moves_to_go=3)
    with pytest.raises(TypeError, match=r"must be a chess\.Board.*'startpos'"):
        engine.search("startpos", 1.0)
    with pytest.raises(TypeError, match=r"Limit\(time=1\.0\)"):
        engine.search(board, 1.0)


@pytest.mark.usefixtures("_stored_core")
def test_a_table_can_shrink_when_memory_is_short(monkeypatch):
    engine = Engine({"Hash": 64})
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(available=1 << 20))
    engine.configure({"Hash": 32})
    with pytest.raises(ValueError, match="not enough memory"):
        engine.configure({"Hash": 64})


@pytest.mark.usefixtures("_stored_core")
def test_a_dropped_or_closed_engine_frees_its_memory_at_once():
    def megabytes():
        return psutil.Process().memory_info().rss >> 20

    def used(engine):
        engine.search(chess.Board(), Limit(depth=4), on_progress=lambda result: None)
        assert megabytes() > before + 250
        return engine

    gc.collect()
    gc.disable()
    try:
        before = megabytes()
        used(Engine({"Hash": 256, "Threads": 2}))
        assert megabytes() < before + 50
        used(Engine({"Hash": 256, "Practical Play": True}))
        assert megabytes() < before + 50
        with Engine({"Hash": 256}) as engine:
            used(engine)
            with contextlib.suppress(ZeroDivisionError):
                engine.search(chess.Board(), Limit(nodes=1e4), on_progress=lambda result: 1 / 0)
        assert megabytes() < before + 50
    finally:
        gc.enable()
    engine.close()
    with pytest.raises(RuntimeError, match="closed"):
        engine.evaluate(chess.Board())


def test_chances_add_up_and_are_certain_at_mate_and_at_a_dead_draw(engine):
    def chances(fen):
        return engine.search(chess.Board(fen), Limit(depth=6)).lines[0].wdl

    assert sum(chances(KIWIPETE)) == 1000
    assert chances("6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1") == (1000, 0, 0)
    assert chances("7k/5Q2/8/8/8/8/8/K7 b - - 0 1") == (0, 1000, 0)


@pytest.mark.parametrize(
    "fen",
    [
        "8/8/8/4k3/8/8/8/KQ6 w - - 0 1",
        "8/8/8/4k3/8/8/8/KR6 w - - 0 1",
        "8/8/8/4k3/8/8/8/KBB5 w - - 0 1",
        "8/8/8/4k3/8/8/8/KBN5 w - - 0 1",
        "kbn5/8/8/8/4K3/8/8/8 b - - 0 1",
    ],
)
def test_it_mates_a_bare_king_without_tablebases(fen):
    board, players = chess.Board(fen), (Engine(), Engine())
    while not ending_by_rule(board):
        board.push(players[board.turn].search(board, Limit(nodes=150_000)).move)
    assert board.is_checkmate()


def test_a_callback_that_uses_the_engine_is_refused_instead_of_waiting_for_ever(engine):
    board = chess.Board()
    with pytest.raises(RuntimeError, match="callback"):
        engine.search(board, Limit(depth=3), on_progress=lambda result: engine.evaluate(board))
    assert engine.search(board, Limit(depth=3)).move in board.legal_moves


def test_refused_threads_leave_the_old_ones_at_work(engine, monkeypatch):
    def refuse(count):
        raise ValueError("too many")

    engine.configure({"Threads": 2})
    monkeypatch.setattr("engine.api.require_threads", refuse)
    with pytest.raises(ValueError, match="too many"):
        engine.configure({"Threads": 20})
    assert (engine.options["Threads"], len(engine._pool.workers)) == (2, 2)


def test_naming_the_same_folder_again_finds_new_tablebases(data, engine, tmp_path):
    shutil.copy(data / "syzygy" / "KQvK.rtbw", tmp_path)
    engine.configure({"SyzygyPath": tmp_path})
    before = engine.tablebases
    shutil.copy(data / "syzygy" / "KRvK.rtbw", tmp_path)
    engine.configure({"SyzygyPath": tmp_path})
    assert engine.tablebases not in (before, None)
