import random
from collections import Counter
from itertools import pairwise

import chess
import pytest

from compiler.records import raw_bytes
from engine import Engine, Limit
from engine.options import find_option
from engine.skill import FULL_STRENGTH, handicap_at, handicap_for, level_for
from search.handicap import Handicap
from tests.support import KIWIPETE, random_game

PATIENT = Limit(time=60)


def test_each_level_sees_more_and_misjudges_less():
    for lower, higher in pairwise(map(handicap_at, range(FULL_STRENGTH))):
        assert lower.nodes <= higher.nodes
        assert lower.sway > higher.sway
    assert handicap_for(chess.Board(), FULL_STRENGTH, 0) is None


def test_a_new_rating_forgets_what_the_old_one_saw(engine):
    weak = rated(2600)
    weak.search(chess.Board(), PATIENT)
    weak.configure({"UCI_Elo": 900})
    assert not any(raw_bytes(weak._pool._buckets)[::8])


def test_ratings_span_the_levels_in_order():
    option = find_option("UCI_Elo")
    levels = [level_for(elo) for elo in range(option.low, option.high + 1, 10)]
    assert levels == sorted(set(levels))
    assert (levels[0], levels[-1]) == (-5, FULL_STRENGTH - 1)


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


def rated(elo):
    return Engine({"UCI_LimitStrength": True, "UCI_Elo": elo, "Hash": 1})


def test_a_club_player_opens_as_usual_with_variety():
    random.seed(1)
    engine, firsts = rated(1500), Counter()
    for _ in range(400):
        engine.new_game()
        firsts[chess.Board().san(engine.search(chess.Board(), PATIENT).move)] += 1
    assert sum(firsts[san] for san in ("e4", "d4", "c4", "Nf3")) >= 0.8 * firsts.total()
    assert max(firsts.values()) < 0.6 * firsts.total()


def test_a_club_player_castles():
    random.seed(1)
    engine, games, castled = rated(1500), 60, 0
    for _ in range(games):
        engine.new_game()
        board = chess.Board()
        while board.ply() < 40 and not board.is_game_over():
            castled += board.san_and_push(engine.search(board, PATIENT).move).startswith("O-O")
    assert castled >= 0.7 * 2 * games


@pytest.mark.parametrize("piece", "QR")
def test_from_900_up_it_mates_a_bare_king(engine, piece):
    random.seed(1)
    for elo in 900, 1200, 1800:
        weak, board = rated(elo), chess.Board(f"8/8/8/4k3/8/8/8/K{piece}6 w")
        while not (board.is_game_over() or board.is_fifty_moves() or board.is_repetition()):
            board.push((weak if board.turn else engine).search(board, Limit(nodes=20_000)).move)
        assert board.is_checkmate(), (elo, board.fen())


def test_biased_scores_choose_each_move_with_the_model_s_chance():
    policy, scores, wins = {1: 0.6, 2: 0.3, 3: 0.1}, {1: 0, 2: 40, 3: 100}, Counter()
    handicap = Handicap(nodes=1, sway=50, focus=2)
    for key in range(4000):
        biases = handicap.biases(policy, key)
        wins[max(scores, key=lambda move: scores[move] + biases[move])] += 1 / 4000
    assert wins == pytest.approx(handicap.chances(policy, scores), abs=0.03)
