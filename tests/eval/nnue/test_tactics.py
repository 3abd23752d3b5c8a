import chess
import numpy as np
import pytest

from bitboards.layout import Position
from compiler.jit import kernel
from compiler.records import Record, allocate
from eval.layout import Tactics
from eval.nnue.tactics import find_tactics
from tests.eval.nnue.tactics_reference import tactics_by_definition
from tests.support import CROWDED, position_of, random_game, replay


class Result(Record):
    tactics: Tactics


@kernel
def count(result: Result, position: Position) -> None:
    find_tactics(result.tactics, position)


def tactics_of(board):
    count(result := allocate(Result), position_of(board))
    return list(result.tactics)


@pytest.fixture(scope="module")
def boards():
    played = [board.copy(stack=False) for n in range(8) for board, _ in replay(random_game(n, 120))]
    return played + [chess.Board(fen) for fen in CROWDED]


def test_every_count_equals_its_definition(boards):
    counts = [tactics_of(board) for board in boards]
    assert counts == [tactics_by_definition(board) for board in boards]
    assert np.any(counts, axis=0).all()


def test_neither_the_colours_nor_the_wings_matter(boards):
    for board in map(chess.Board.copy, boards):
        board.castling_rights, board.ep_square = 0, None
        images = board.mirror(), board.transform(chess.flip_horizontal)
        assert [tactics_of(image) for image in images] == [tactics_of(board)] * 2


@pytest.mark.parametrize(
    ("fen", "group", "counts"),
    [
        pytest.param("4k3/8/8/2n1r3/3P4/8/8/K7 w", 0, [0, 1, 1, 0], id="a pawn's fork"),
        pytest.param("3rk3/3p4/8/8/8/8/3R4/K2R4 w", 0, [0, 0, 0, 0], id="guarded twice"),
        pytest.param("4k3/3p4/8/8/8/8/3R4/K2R4 w", 0, [1, 0, 0, 0], id="doubled rooks"),
        pytest.param("6k1/5ppp/8/8/8/8/8/K2R4 w", 2, [1, 0, 0, 0], id="a back-rank check"),
        pytest.param("r3k3/8/8/3N4/8/8/8/1K6 w", 4, [0, 0, 0, 1], id="a knight's fork"),
        pytest.param("4k3/8/2n5/1B1P4/8/8/8/K7 w", 5, [1, 0, 1, 0], id="a pin"),
        pytest.param("4k3/8/8/8/4N3/8/8/K3R3 w", 5, [0, 0, 0, 1], id="a discovered check"),
    ],
)
def test_a_motif_is_counted_for_the_side_that_has_it(fen, group, counts):
    board, expected = chess.Board(fen), [512 * count for count in counts]
    assert tactics_of(board)[8 * group :][:4] == expected
    board.turn = chess.BLACK
    assert tactics_of(board)[8 * group + 4 :][:4] == expected
