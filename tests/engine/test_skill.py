from itertools import pairwise

import chess
import pytest

from engine import Engine, Limit
from engine.options import find_option
from engine.skill import FULL_STRENGTH, handicap_at, level_for
from tests.support import KIWIPETE, random_game

PATIENT = Limit(time=60)


def test_each_level_sees_more_and_misjudges_less():
    for lower, higher in pairwise(map(handicap_at, range(FULL_STRENGTH))):
        assert lower.nodes <= higher.nodes
        assert lower.noise > higher.noise
    assert handicap_at(FULL_STRENGTH) is None


def test_ratings_span_the_levels_in_order():
    option = find_option("UCI_Elo")
    levels = [level_for(elo) for elo in range(option.low, option.high + 1, 10)]
    assert levels == sorted(set(levels))
    assert (levels[0], levels[-1]) == (0, FULL_STRENGTH - 1)


@pytest.mark.parametrize(
    "options", [{"Skill Level": 8}, {"UCI_LimitStrength": True, "UCI_Elo": 1500, "Threads": 3}]
)
def test_a_limited_engine_spends_nodes_and_not_time(options):
    assert 0 < Engine(options).search(chess.Board(KIWIPETE), PATIENT).nodes < 20_000


def test_a_rating_counts_only_with_limit_strength():
    board, limit = chess.Board(KIWIPETE), Limit(depth=8)
    rated = Engine({"UCI_Elo": 1500}).search(board, limit)
    assert rated.lines == Engine().search(board, limit).lines


def test_a_beginner_varies_from_game_to_game_and_still_takes_a_mate():
    engine, openings = Engine({"Skill Level": 0}), set()
    for _ in range(20):
        engine.new_game()
        result = engine.search(chess.Board(), PATIENT)
        openings.add(result.move)
        assert abs(result.lines[0].score) < 150
        assert engine.search(chess.Board("6k1/5ppp/8/8/8/8/8/R3K3 w"), PATIENT).lines[0].mate == 1
    assert len(openings) > 3


@pytest.mark.parametrize("uses_network", [False, True])
def test_a_much_higher_level_wins(uses_network):
    weak, strong = (Engine({"Skill Level": n, "Use NNUE": uses_network}) for n in (2, 14))
    wins = 0
    for seed in range(6):
        board = random_game(seed, 2)
        while not board.is_game_over(claim_draw=False) and board.ply() < 300:
            board.push((strong if board.turn else weak).search(board, PATIENT).move)
        wins += board.result() == "1-0"
    assert wins >= 4
