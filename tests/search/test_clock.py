import chess
import pytest
from hypothesis import given
from hypothesis import strategies as st

from search.clock import plan_budget
from search.limits import Limit
from search.tuning import make_tuning

TUNING = make_tuning({})


def budget_after(moves, scores, effort=0.6):
    budget = plan_budget(TUNING, Limit(clock=60), 0.01, pieces=32)
    for move, score in zip(moves, scores, strict=True):
        budget.note_iteration(move, score, effort)
    return budget.soft * budget.scale


@given(st.floats(-10, 1e7), st.floats(-1, 1e4), st.none() | st.integers(-1, 100), st.floats(0, 5))
def test_a_move_never_takes_the_whole_clock(clock, increment, moves_to_go, overhead):
    limit = Limit(clock=clock, increment=increment, moves_to_go=moves_to_go)
    budget = plan_budget(TUNING, limit, overhead, pieces=3)
    assert 0 <= budget.soft <= budget.hard <= 0.8 * max(clock - overhead, 0)


def test_an_unstable_move_or_a_falling_score_gets_more_time():
    calm = budget_after([1] * 10, [20] * 10)
    assert budget_after([1] * 9 + [2], [20] * 10) > 1.3 * calm
    assert budget_after([1] * 10, [20] * 9 + [-40]) > 1.3 * calm


def test_a_move_that_takes_nearly_all_the_effort_gets_less():
    assert budget_after([1] * 10, [20] * 10, 0.98) < 0.7 * budget_after([1] * 10, [20] * 10)


def test_an_ending_gets_more_of_the_clock_than_an_opening():
    ending, opening = (plan_budget(TUNING, Limit(clock=60), 0.01, pieces) for pieces in (8, 32))
    assert ending.soft > 1.3 * opening.soft


def test_the_only_legal_move_is_played_at_once(engine):
    """With this clock, any other move would take hours."""
    board = chess.Board("rnbqkbnr/ppppp1pp/5p2/7Q/4P3/8/PPPP1PPP/RNB1KBNR b KQkq - 1 2")
    result = engine.search(board, Limit(clock=1e6, nodes=3_000_000))
    assert (board.san(result.move), result.nodes < 500_000) == ("g6", True)


@pytest.mark.parametrize(("increment", "period"), [(0, None), (1, None), (0, 40)])
def test_every_kind_of_control_is_mostly_used_by_move_forty(increment, period):
    clock = 60.0
    for move in range(40):
        limit = Limit(clock=clock, increment=increment, moves_to_go=period and period - move)
        clock += increment - 1.35 * plan_budget(TUNING, limit, 0.01, pieces=32 - move // 2).soft
    assert 0 < clock < 20


def test_sudden_death_lasts_through_a_long_game_in_which_every_move_has_a_cost():
    clock = 3.0
    for _ in range(200):
        clock -= 0.003 + 1.35 * plan_budget(TUNING, Limit(clock=clock), 0.01, pieces=3).soft
    assert clock > 0


def test_sudden_death_keeps_a_twentieth_of_the_clock_for_an_ending_after_move_sixty():
    clock = 300.0
    for move in range(60):
        clock -= 1.35 * plan_budget(TUNING, Limit(clock=clock), 0.01, pieces=32 - move // 3).soft
    assert clock > 15


def test_the_last_move_before_a_control_leaves_room_for_a_stall():
    budget = plan_budget(TUNING, Limit(clock=0.08, moves_to_go=1), 0.01, pieces=32)
    assert 0 < budget.hard < 0.08 - 0.05


@pytest.mark.parametrize("increment", [0.01, 0.1, 2])
def test_living_on_the_increment_leaves_room_for_a_stall(increment):
    clock = 1.0
    for _ in range(100):
        clock -= plan_budget(TUNING, Limit(clock=clock, increment=increment), 0.01, pieces=5).hard
        assert clock > 0.039
        clock += increment - 0.01


@pytest.mark.parametrize("moves_to_go", [0, -3])
def test_no_moves_to_go_means_the_rest_of_the_game(moves_to_go):
    stated, absent = (
        plan_budget(TUNING, Limit(clock=9, moves_to_go=moves), 0.01, pieces=32)
        for moves in (moves_to_go, None)
    )
    assert (stated.soft, stated.hard) == (absent.soft, absent.hard)
