import random

import chess
from hypothesis import given

from bench.engines import legality
from bench.engines.info import Info
from tests.support import games, random_game


def fault_in(board, moves):
    return legality.find_illegal_pv(board, [Info(0, f"info depth 1 pv {' '.join(moves)}")])


def test_the_lines_of_real_games_are_accepted_and_a_branch_is_checked_from_where_it_leaves():
    for game in map(random_game, range(30)):
        assert fault_in(game.root(), [move.uci() for move in game.move_stack]) is None
    lines = "e2e4 e7e5 g1f3", "e2e4 c7c5 f1c4", "d2d4 d7d5", "e2e4"
    infos = [Info(0, f"info pv {line}") for line in lines]
    assert legality.find_illegal_pv(chess.Board(), infos) is None
    infos.append(Info(0, "info pv e2e4 g8f6 e5e4"))
    assert legality.find_illegal_pv(chess.Board(), infos) == "e2e4 g8f6 e5e4"


def test_a_line_ends_at_any_later_field():
    for field in "multipv 1", "wdl 1 2 997", "currmove e2e4", "depth 3":
        assert Info(0, f"info pv e2e4 e7e5 {field}").pv == ["e2e4", "e7e5"]


@given(games)
def test_a_line_is_cut_at_its_first_illegal_move(game):
    chance, moves = random.Random(game.fen()), [move.uci() for move in game.move_stack]
    stray = chess.Move(*chance.sample(chess.SQUARES, 2), chance.choice([None, None, chess.QUEEN]))
    for last in "0000", "xyz", stray.uci():
        is_legal = last == stray.uci() and game.is_legal(stray)
        assert fault_in(game.root(), [*moves, last]) == (
            None if is_legal else " ".join([*moves, last])
        )
