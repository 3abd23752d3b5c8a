import chess
import pytest
from hypothesis import given, settings

from compiler.records import first
from engine import Engine
from eval.layout import Features
from eval.linear.features import find_features
from eval.linear.terms import START
from eval.linear.weights import SHIPPED_WEIGHTS, format_weights, read_weights
from tests.support import games, position_of, replay


@pytest.fixture(scope="module")
def linear():
    return Engine({"Use NNUE": False})


@settings(max_examples=20)
@given(games)
def test_the_shares_add_up_to_the_score(linear, game):
    for board, _ in replay(game):
        for_white = linear.evaluate(board) * (1 if board.turn else -1)
        assert sum(share.tapered for share in linear.explain(board)) == pytest.approx(
            for_white, abs=1
        )


@settings(max_examples=20)
@given(games)
def test_colours_and_wings_are_symmetric(linear, game):
    for board, _ in replay(game):
        score = linear.evaluate(board)
        assert linear.evaluate(board.mirror()) == score
        assert linear.evaluate(board.transform(chess.flip_horizontal)) == score


@pytest.mark.parametrize(
    ("fen", "term", "offset", "amount"),
    [
        ("4k3/8/8/8/8/8/8/RR2K3", "material", 3, 2),
        ("4k3/8/8/8/4P3/8/8/4K3", "centre_control", 0, 1),
        ("4k3/8/8/8/8/8/8/N3K3", "mobility", 2, 1),
        ("4k3/8/8/8/8/P7/P7/4K3", "doubled_pawn", 0, 1),
        ("4k3/p1p5/8/8/8/8/PP6/4K3", "isolated_pawn", 0, -2),
        ("4k3/8/P7/8/8/8/8/4K3", "passed_pawn", 5, 1),
        ("4k3/1p6/P7/8/8/8/8/4K3", "passed_pawn", 5, 0),
        ("2b1kb2/8/8/8/8/8/8/2B1K3", "bishop_pair", 0, -1),
        ("6k1/8/8/8/8/8/5PPP/6K1", "pawn_shield", 3, 1),
        ("6k1/R7/8/8/8/8/8/6K1", "king_attack", 2, 3),
    ],
)
def test_a_feature_is_counted(fen, term, offset, amount):
    features = Features()
    find_features(features, position_of(f"{fen} w - - 0 1"))
    entries = zip(
        *(first(a, features.count) for a in (features.indices, features.amounts)), strict=True
    )
    assert sum(count for index, count in entries if index == START[term] + offset) == amount


def test_an_extra_queen_is_winning(linear):
    assert linear.evaluate(chess.Board(chess.STARTING_FEN.replace("rnbq", "rnb1"))) > 500


def test_weights_are_written_as_they_were_read():
    assert format_weights(read_weights()) == SHIPPED_WEIGHTS.read_text()
