import chess
import numpy as np
import pytest
from hypothesis import given, settings

from compiler.records import raw_bytes
from engine import Engine
from eval.policy.layout import HIDDEN_ROWS, ORIGINS, RESCUES, ROWS, WIDTH
from eval.policy.policy_file import SHIPPED_POLICY, read_policy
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
        (content[:8] + b"\3" + content[9:], "version 3"),
        (b"<html>", "not a Kingsnake policy"),
    ):
        path.write_bytes(bad)
        with pytest.raises(ValueError, match=cause):
            engine.configure({"PolicyFile": path})
    engine.configure({"PolicyFile": ""})
    assert engine.policy(board) == Engine().policy(board)


def test_version_1_keeps_its_rows_and_gives_the_later_traits_no_say(tmp_path):
    old, path = np.random.default_rng(1).integers(1, 99, (7257, WIDTH), "<i2"), tmp_path / "p"
    path.write_bytes(resealed(b"KSNKPLCY\1" + bytes(7) + old.tobytes()))
    rows = np.frombuffer(raw_bytes(read_policy(path)), "<i2").reshape(ROWS, WIDTH)
    kept = np.r_[:RESCUES, HIDDEN_ROWS : HIDDEN_ROWS + RESCUES - ORIGINS]
    assert np.array_equal(rows[kept], old)
    assert not np.delete(rows, kept, axis=0).any()
