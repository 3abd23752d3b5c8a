"""The move picker, and the histories that it sorts by."""

import random

import chess
import pytest
from hypothesis import given, settings

from bitboards.convert import decode_move, encode_move, outline_of
from bitboards.layout import MOVE_BITS
from search.alphabeta.assessment import corrected, learn_correction
from search.alphabeta.ordering.history import (
    HISTORY_LIMIT,
    credit,
    is_recapture,
    learn_from_evaluation,
    learn_from_failure,
    learn_from_success,
    noisy_history,
    ordering_history,
    quiet_history,
    remember_failure,
    with_latest,
)
from search.alphabeta.ordering.picker import (
    ANY_EXCHANGE,
    gives_check,
    next_move,
    pick_all,
    pick_noisy,
)
from search.layout import EXACT, UPPER
from search.tuning import RANGES
from tests.support import descend, games, pool_at, replay

TACTICS = "4k3/8/2p5/1p1q3p/4P3/8/8/1R2K2R w - - 0 1"


class Root:
    def __init__(self, board):
        self.board = chess.Board(board) if isinstance(board, str) else board
        self.pool = pool_at(self.board, material_scale=0)
        self.worker, self.node = self.pool.leader, self.pool.leader.stack[0]

    def move(self, san):
        return encode_move(self.board, self.board.parse_san(san))

    def picked(self):
        moves = iter(lambda: next_move(self.worker, self.node), 0)
        return [decode_move(move, self.board.chess960) for move in moves]

    def quiet_history(self, san):
        return quiet_history(self.worker, self.node, self.move(san))

    def ordering_history(self, san):
        return ordering_history(self.worker, self.node, self.move(san))

    def succeed(self, san):
        learn_from_success(self.worker, self.node, self.move(san), 5)


@settings(max_examples=15)
@given(games)
def test_each_legal_move_is_picked_once_whatever_is_remembered(game):
    chance = random.Random(game.fen())
    for board in [board.copy() for board, _ in replay(game)][::5]:
        root, legal = Root(board), list(board.legal_moves)
        remembered = [encode_move(board, chance.choice(legal)), chance.getrandbits(MOVE_BITS)]
        root.node.entry, root.node.killer = chance.choice(remembered), chance.choice(remembered)
        pick_all(root.node)
        assert sorted(root.picked(), key=str) == sorted(legal, key=str)
        root.node.entry = 0
        pick_noisy(root.node, ANY_EXCHANGE)
        noisy = [
            m
            for m in legal
            if m.promotion == chess.QUEEN or (board.is_capture(m) and not m.promotion)
        ]
        assert sorted(root.picked(), key=str) == sorted(noisy, key=str)


def test_the_stages_come_in_order():
    root = Root(TACTICS)
    root.node.entry, root.node.killer = root.move("Rh2"), root.move("Kf2")
    root.worker.tuning.attack_bonus = root.worker.tuning.pressure_bonus = 0
    root.worker.tuning.escape_bonus = 0
    credit(root.worker, root.node, root.move("Ra1"), 500)
    pick_all(root.node)
    picked = [root.board.san(move) for move in root.picked()]
    assert picked[:4] == ["Rh2", "exd5", "Kf2", "Ra1"]
    assert set(picked[-2:]) == {"Rxb5", "Rxh5"}


@pytest.mark.parametrize("san", ["Rb4", "Rd1", "Kf2"])
def test_a_killer_has_its_usual_promise_and_a_bonus(san):
    def promise(killer):
        root = Root(TACTICS)
        root.node.killer = killer and root.move(killer)
        pick_all(root.node)
        while next_move(root.worker, root.node) != root.move(san):
            pass
        return root.node.picker.score

    assert promise(san) == promise(0) + RANGES["killer_bonus"].default


def test_losing_captures_can_be_declined_at_any_stage():
    root = Root(TACTICS)
    pick_all(root.node)
    for _ in range(3):
        next_move(root.worker, root.node)
    root.node.picker.wants_quiets = root.node.picker.wants_losing = False
    assert root.picked() == []


def test_a_promotion_checks_as_the_new_piece():
    root = Root("8/2k1P3/8/8/8/8/8/K7 w")
    assert [gives_check(root.node, root.move(san)) for san in ("e8=N+", "e8=Q")] == [True, False]


def test_nothing_is_a_recapture_after_a_pass():
    root = Root("7k/8/8/8/8/8/7K/n6R w")
    assert not is_recapture(root.node, root.move("Rxa1"))
    root = Root("7k/8/8/8/8/1n6/7K/7R b")
    child = descend(root.worker, root.node, root.move("Na1"))
    root.board.push_san("Na1")
    assert is_recapture(child, root.move("Rxa1"))


def test_a_new_game_forgets_the_killers():
    root = Root(TACTICS)
    root.worker.stack[40].killer = root.move("Ra1")
    root.pool.set_game(outline_of(root.board), [])
    assert root.worker.stack[40].killer == 0


def test_a_cutoff_rewards_its_move_and_penalises_those_before_it():
    root = Root(TACTICS)
    for failure in ("Kf2", "Rxb5"):
        remember_failure(root.node, root.move(failure))
    root.succeed("Ra1")
    assert root.quiet_history("Ra1") > root.quiet_history("Rh2") == 0 > root.quiet_history("Kf2")
    assert noisy_history(root.worker, root.node, root.move("Rxb5")) < 0
    assert root.node.killer == root.move("Ra1")


def test_history_approaches_its_limit_and_never_overflows():
    root = Root(TACTICS)
    for _ in range(200):
        credit(root.worker, root.node, root.move("Ra1"), 4000)
        credit(root.worker, root.node, root.move("Kf2"), -4000)
    assert 0.99 * HISTORY_LIMIT < root.quiet_history("Ra1") <= HISTORY_LIMIT
    assert 0.99 * HISTORY_LIMIT < -root.quiet_history("Kf2") <= HISTORY_LIMIT


def test_a_score_beyond_its_bits_still_sorts_first():
    root = Root(TACTICS)
    for _ in range(200):
        credit(root.worker, root.node, root.move("Rxh5"), 4000)
    root.worker.tuning.victim_weight = 100  # which gives the queen over 90,000
    pick_noisy(root.node, ANY_EXCHANGE)
    assert [root.board.san(move) for move in root.picked()][:2] == ["exd5", "Rxh5"]


def test_continuation_history_applies_only_after_the_same_move():
    root = Root(TACTICS)
    earlier = root.node.recent_moves
    root.node.recent_moves = with_latest(earlier, 100)
    credit(root.worker, root.node, root.move("Ra1"), 500)
    assert root.quiet_history("Ra1") == 1000
    root.node.recent_moves = with_latest(earlier, 101)
    assert root.quiet_history("Ra1") == 500


def test_the_evaluation_is_corrected_toward_what_searches_prove():
    root = Root(TACTICS)
    learn_correction(root.worker, root.node, 8, UPPER, 200)  # "at most 200" does not contradict 0
    assert corrected(root.worker, root.node, 0) == 0
    learn_correction(root.worker, root.node, 8, EXACT, 200)
    assert 0 < corrected(root.worker, root.node, 0) < 200


def test_mopping_up_neither_learns_nor_heeds_corrections():
    mopping, other = Root("8/8/8/4k3/8/8/8/KQ6 w"), Root(TACTICS)
    learn_correction(mopping.worker, mopping.node, 8, EXACT, 200)
    assert corrected(mopping.worker, other.node, 0) == 0
    learn_correction(other.worker, other.node, 8, EXACT, 200)
    corrected(other.worker, mopping.node, 0)
    assert mopping.node.correction == 0


def test_an_advantage_fades_as_the_fifty_move_rule_nears():
    root = Root(TACTICS.replace("0 1", "80 90"))
    faded = corrected(root.worker, root.node, 300)
    assert 0 < faded == -corrected(root.worker, root.node, -300) < 300


def test_a_correction_carries_over_to_other_positions_after_the_same_moves():
    root, other = Root(TACTICS), Root(chess.STARTING_FEN)
    learn_correction(root.worker, root.node, 8, EXACT, 200)
    assert corrected(root.worker, other.node, 0) > 0
    other.node.recent_moves = with_latest(other.node.recent_moves, 100)
    assert corrected(root.worker, other.node, 0) == 0


def test_pawn_history_applies_only_with_the_same_pawns():
    root = Root(TACTICS)
    credit(root.worker, root.node, root.move("Ra1"), 500)
    with_these_pawns = root.ordering_history("Ra1")
    root.node.position.pawn_key += 1
    assert root.ordering_history("Ra1") < with_these_pawns


def test_the_first_move_to_fail_is_penalised_most():
    root = Root(TACTICS)
    for failure in ("Kf2", "Rh2"):
        remember_failure(root.node, root.move(failure))
    root.succeed("Ra1")
    assert root.quiet_history("Kf2") < root.quiet_history("Rh2") < 0


def test_the_older_killer_and_the_countermove_are_tried_early():
    root = Root(TACTICS)
    root.worker.tuning.history_bonus = 0
    for san in "Ra1", "Kf2", "Rh2", "Rh2":
        root.succeed(san)
    assert root.ordering_history("Ra1") == 0
    assert min(root.ordering_history("Kf2"), root.ordering_history("Rh2")) > 0
    root.node.recent_moves = with_latest(root.node.recent_moves, 100)
    assert root.ordering_history("Kf2") > root.ordering_history("Rh2") == 0


def test_a_move_is_credited_only_for_an_unexpected_failure_after_it():
    root = Root(TACTICS)
    child = descend(root.worker, root.node, root.move("Ra1"))
    learn_from_failure(root.worker, child, 5)
    assert root.quiet_history("Ra1") == 0
    child.is_cut_node = True
    learn_from_failure(root.worker, child, 5)
    assert root.quiet_history("Ra1") > 0


def test_a_late_move_is_credited_even_for_an_expected_failure():
    root = Root(TACTICS)
    root.node.move_count = 20
    learn_from_failure(root.worker, descend(root.worker, root.node, root.move("Rxb5")), 5)
    assert noisy_history(root.worker, root.node, root.move("Rxb5")) > 0


def test_a_move_is_credited_with_its_change_of_the_evaluation():
    root = Root(TACTICS)
    for san, gain in ("Ra1", 30), ("Rh2", -30):
        child = descend(root.worker, root.node, root.move(san))
        child.evaluation = -gain
        learn_from_evaluation(root.worker, child)
        assert root.quiet_history(san) * gain > 0


def test_fleeing_a_cheaper_piece_comes_first_and_walking_into_one_last():
    root = Root("7k/7p/8/2p5/3N4/8/8/K7 w - - 0 1")
    pick_all(root.node)
    assert {move.from_square for move in root.picked()[:8]} == {chess.D4}
    root = Root("7k/7p/8/2p5/8/8/4N3/K7 w - - 0 1")
    pick_all(root.node)
    assert root.board.san(root.picked()[-1]) == "Nd4"


@pytest.mark.parametrize(
    ("fen", "move"),
    [
        ("7k/8/8/2n5/8/8/1P6/7K w", "b4"),
        ("7k/8/1q6/8/8/N7/8/7K w", "Nc4"),
        ("r6k/8/8/8/8/8/7K/5B2 w", "Bg2"),
        ("6bk/7p/8/3q4/8/8/5P2/2K2R2 w", "Rd1"),
    ],
)
def test_attacking_a_dearer_piece_comes_first(fen, move):
    root = Root(fen)
    pick_all(root.node)
    assert root.board.san(root.picked()[0]) == move
