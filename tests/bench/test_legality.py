import random

import chess
from hypothesis import given

from bench import legality
from bench.info import Info
from tests.support import games, random_game


def fault_in(board, moves):
    return legality.find_illegal_pv(board, [Info(0, f"info depth 1 pv {' '.join(moves)}")])


def test_the_kernels_alone_accept_real_games(monkeypatch):
    monkeypatch.setattr(legality, "_up_to_fault", lambda board, moves: "rejected")
    for game in map(random_game, range(30)):
        assert fault_in(game.root(), [move.uci() for move in game.move_stack]) is None


@given(games)
def test_a_line_is_cut_at_its_first_illegal_move(game):
    chance, moves = random.Random(game.fen()), [move.uci() for move in game.move_stack]
    stray = chess.Move(*chance.sample(chess.SQUARES, 2), chance.choice([None, None, chess.QUEEN]))
    for last in "0000", "xyz", stray.uci():
        is_legal = last == stray.uci() and game.is_legal(stray)
        assert fault_in(game.root(), [*moves, last]) == (
            None if is_legal else " ".join([*moves, last])
        )
