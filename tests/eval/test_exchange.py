import chess
import pytest

from bitboards.convert import encode_move
from eval.exchange import see_reaches
from tests.support import position_of


@pytest.mark.parametrize(
    ("fen", "move", "gain"),
    [
        pytest.param("4k3/8/8/3p4/8/8/8/3RK3 w - -", "Rxd5", 100, id="free pawn"),
        pytest.param("4k3/8/4p3/3p4/8/8/8/3RK3 w - -", "Rxd5", -400, id="defended pawn"),
        pytest.param("3rk3/8/8/3p4/8/8/3R4/3RK3 w - -", "Rxd5", 100, id="our x-ray"),
        pytest.param("3rk3/3r4/8/3p4/8/8/3R4/3RK3 w - -", "Rxd5", -400, id="their x-ray"),
        pytest.param("4k3/8/4p3/8/8/8/8/3QK3 w - -", "Qd5", -950, id="quiet blunder"),
        pytest.param("4k3/8/8/3pP3/8/8/8/4K3 w - d6", "exd6", 100, id="en passant"),
        pytest.param("4k3/2p5/8/3pP3/8/8/8/3RK3 w - d6", "exd6", 100, id="en passant x-ray"),
        pytest.param("4k3/P7/8/8/8/8/8/4K3 w - -", "a8=Q+", 850, id="promotion"),
        pytest.param("1r2k3/P7/8/8/8/8/8/4K3 w - -", "a8=Q", -100, id="promotion lost"),
        pytest.param("4k3/3p4/8/8/B7/8/8/3RK3 w - -", "Rxd7", 100, id="king may not recapture"),
        pytest.param("4r1k1/8/2p5/3p4/8/4N3/8/3RK3 w - -", "Rxd5", -400, id="pinned helper"),
        pytest.param("4k3/8/8/8/8/8/8/4K2R w K -", "O-O", 0, id="castling"),
    ],
)
def test_the_exchange_wins_exactly(fen, move, gain):
    board = chess.Board(fen)
    position, encoded = position_of(board), encode_move(board, board.parse_san(move))
    assert see_reaches(position, encoded, gain)
    assert not see_reaches(position, encoded, gain + 1)
