import shutil

import chess
import chess.variant
import pytest

from bench.endings import ending_by_rule
from engine import Engine, Limit
from tests.support import KIWIPETE, both_evaluations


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
    for engine in both_evaluations():
        for fen in chess.STARTING_FEN, "8/5pk1/6p1/8/8/6P1/R4PK1/3r4 w - - 0 40":
            scale = engine._scale_for(chess.Board(fen))
            value = round(scale.even_chance)
            assert scale.centipawns(value) == pytest.approx(100, abs=1)
            assert scale.chances(value)[0] == pytest.approx(500, abs=5)
            assert scale.chances(-value) == scale.chances(value)[::-1]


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
    assert (engine.options["Threads"], len(engine._team.workers)) == (2, 2)


def test_naming_the_same_folder_again_finds_new_tablebases(data, engine, tmp_path):
    shutil.copy(data / "syzygy" / "KQvK.rtbw", tmp_path)
    engine.configure({"SyzygyPath": tmp_path})
    before = engine.tablebases
    shutil.copy(data / "syzygy" / "KRvK.rtbw", tmp_path)
    engine.configure({"SyzygyPath": tmp_path})
    assert engine.tablebases not in (before, None)
