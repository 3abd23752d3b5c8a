import chess
import pytest
from hypothesis import given, settings

from engine import Engine
from eval.policy.policy_file import SHIPPED_POLICY
from tests.support import CROWDED, KIWIPETE, games, resealed


@settings(max_examples=10)
@given(games)
def test_every_legal_move_has_a_chance_and_both_colours_the_same(board):
    engine = Engine()
    chances, mirrored = engine.policy(board), engine.policy(board.mirror())
    assert set(chances) == set(board.legal_moves)
    assert sum(chances.values()) == pytest.approx(min(len(chances), 1), abs=1e-4)
    for move, chance in chances.items():
        twin = chess.Move(move.from_square ^ 56, move.to_square ^ 56, move.promotion)
        assert mirrored[twin] == pytest.approx(chance, rel=1e-3)


@pytest.mark.parametrize("fen", CROWDED)
def test_impossible_material_has_chances_too(engine, fen):
    assert sum(engine.policy(chess.Board(fen)).values()) == pytest.approx(1, abs=1e-3)


def test_it_has_learned_to_recapture_and_to_open_in_the_centre(engine):
    board = chess.Board()
    assert board.san(next(iter(engine.policy(board)))) in ("e4", "d4", "c4", "Nf3")
    for san in "e4", "d5", "Nc3", "dxe4":
        board.push_san(san)
    assert engine.policy(board)[board.parse_san("Nxe4")] > 0.5


def test_another_file_is_used_and_a_bad_one_refused_with_its_cause(engine, tmp_path):
    content, path, board = SHIPPED_POLICY.read_bytes(), tmp_path / "p", chess.Board(KIWIPETE)
    path.write_bytes(resealed(content[:16] + bytes(len(content) - 16)))
    engine.configure({"PolicyFile": path})
    assert len(set(engine.policy(board).values())) == 1
    for bad, cause in (
        (content[:-2], "damaged or truncated"),
        (resealed(content[:-2]), "should have"),
        (content[:8] + b"\2" + content[9:], "version 2"),
        (b"<html>", "not a Kingsnake policy"),
    ):
        path.write_bytes(bad)
        with pytest.raises(ValueError, match=cause):
            engine.configure({"PolicyFile": path})
    engine.configure({"PolicyFile": ""})
    assert engine.policy(board) == Engine().policy(board)
