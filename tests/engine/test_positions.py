"""The past that a search is given, as a game goes on."""

import random

import chess
from hypothesis import given, settings, strategies

from bitboards.layout import FIFTY_MOVES
from compiler.records import first
from engine import Limit
from engine.positions import GameFollower, game_of
from tests.support import pool_at

BLOCKED = "r3k3/8/8/p1p1p1p1/P1P1P1P1/8/8/R3K3 w Qq - 0 1"


def repeatable_keys(pool, game):
    pool.set_game(*game)
    key_history, plies = pool.leader.key_history, pool.leader.stack[0].position.reversible_plies
    return list(first(key_history.keys, key_history.root + 1))[-1 - min(plies, FIFTY_MOVES) :]


@settings(max_examples=15)
@given(strategies.integers(0, 10**9))
def test_following_a_game_gives_the_same_past_as_reading_it_afresh(seed):
    chance, follower, pool = random.Random(seed), GameFollower(), pool_at(BLOCKED)
    board = chess.Board(BLOCKED)
    while board.ply() < 230 and (legal := list(board.legal_moves)):
        if chance.random() < 0.05 and board.move_stack:
            board.pop()
        elif chance.random() < 0.005 and not board.is_check():
            board.push(chess.Move.null())
        else:
            quiet = [move for move in legal if not board.is_zeroing(move)]
            board.push(chance.choice(quiet if quiet and chance.random() > 0.01 else legal))
        if chance.random() < 0.5:
            followed = repeatable_keys(pool, follower.game_of(board))
            assert followed == repeatable_keys(pool, game_of(board))


def test_the_same_moves_from_another_start_are_another_game():
    follower, pool = GameFollower(), pool_at(BLOCKED)
    for fen, moves in (
        (BLOCKED, ["Ra2"]),
        (BLOCKED.replace("R3K3 w Qq", "R4K2 w q"), ["Ra2", "Ra7"]),
    ):
        board = chess.Board(fen)
        for move in moves:
            board.push_san(move)
        followed = repeatable_keys(pool, follower.game_of(board))
        assert followed == repeatable_keys(pool, game_of(board))


def test_no_time_goes_on_reports_when_the_clock_is_nearly_empty(engine):
    reports = []
    result = engine.search(chess.Board(), Limit(clock=0.001), on_progress=reports.append)
    assert (reports, result.lines[0].depth > 0) == ([], True)
