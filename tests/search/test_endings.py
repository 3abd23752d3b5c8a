"""Endings that an evaluation misjudges, zugzwang, and the fifty-move limit; for both colours."""

import chess
import pytest

from engine import Limit
from eval.endings import cannot_win
from tests.support import position_of

DRAWN = (0, 1000, 0)


def both_colours(fen):
    return chess.Board(fen), chess.Board(fen).mirror()


def as_white(board, move):
    flip = 0 if board.turn == chess.WHITE else 56
    return chess.Move(move.from_square ^ flip, move.to_square ^ flip).uci()


@pytest.mark.parametrize(
    ("pieces", "is_hopeless"),
    [
        ("7k/8/8/7P/8/8/4B3/6K1", True),  # the wrong bishop
        ("1k6/8/P7/P7/8/8/3B4/6K1", True),
        ("7k/8/8/7P/8/8/8/6K1", True),
        ("7k/8/8/7P/8/8/3B4/6K1", False),  # the right one
        ("8/8/8/k6P/8/8/4B3/6K1", False),  # the king is far away
        ("7k/8/8/6PP/8/8/4B3/6K1", False),
        ("7k/8/8/7P/8/8/4N3/6K1", False),
        ("4k3/8/8/8/8/8/8/2NNK3", True),
        ("4k3/p7/8/8/8/8/8/2NNK3", False),
        ("4k3/8/8/8/8/8/8/1NNNK3", False),
        ("4k3/p7/8/8/8/8/8/2B1K3", True),
        ("4k3/8/8/8/8/8/8/2BNK3", False),
        ("4k3/8/8/8/8/8/8/2BBK3", False),
        ("4k3/8/8/8/8/8/8/3RK3", False),
    ],
)
def test_which_material_cannot_win(pieces, is_hopeless):
    for colour, board in enumerate(both_colours(f"{pieces} w - - 0 1")):
        for flipped in board, board.transform(chess.flip_horizontal):
            assert cannot_win(position_of(flipped), colour) == is_hopeless


@pytest.mark.parametrize("fen", ["7k/8/8/7P/8/8/4B3/6K1 w", "4k3/8/8/8/8/8/8/2NNK3 w"])
def test_a_dead_draw_is_scored_as_one(engine, fen):
    for board in both_colours(fen):
        line = engine.search(board, Limit(depth=18)).lines[0]
        assert (line.score, line.wdl) == (0, DRAWN)


def test_a_win_is_not_exchanged_for_the_wrong_bishop(engine):
    for board in both_colours("5k2/8/7p/3K2P1/8/8/2B5/8 w"):
        assert as_white(board, engine.search(board, Limit(nodes=300_000)).move) == "g5g6"


def test_a_queen_beats_a_rook(engine):
    for board in both_colours("8/1K6/8/7R/6k1/8/8/5q2 w - - 1 87"):
        assert engine.search(board, Limit(nodes=100_000)).lines[0].wdl[2] > 950


def test_null_moves_do_not_hide_a_zugzwang(engine):
    for board in both_colours("8/8/p1p5/1p5p/1P5p/8/PPP2K1p/4R1rk w"):
        result = engine.search(board, Limit(nodes=5_000_000, clock=10**6))
        assert (as_white(board, result.move), result.lines[0].score > 500) == ("e1f1", True)


@pytest.mark.parametrize("clock", [98, 99, 100, 120])
@pytest.mark.parametrize("depth", [1, 12])
def test_at_the_fifty_move_limit_nothing_is_given_away(engine, clock, depth):
    for board in both_colours(f"4kr2/8/8/8/8/8/8/3RK3 b - - {clock} 80"):
        board.push(engine.search(board, Limit(depth=depth)).move)
        assert not any(board.generate_legal_captures())


def test_a_third_repetition_is_a_certain_draw_and_a_level_position_is_not(engine):
    board = chess.Board()
    for san in ["Nf3", "Nf6", "Ng1", "Ng8", "Nf3", "Nf6", "Ng1"]:
        board.push_san(san)
    repeating = engine.search(board, Limit(depth=8), root_moves=[board.parse_san("Ng8")])
    assert repeating.lines[0].wdl == DRAWN
    assert engine.search(chess.Board(), Limit(depth=8)).lines[0].wdl[1] < 900
