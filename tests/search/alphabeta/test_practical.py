import chess
import pytest

from engine import Engine, Limit
from engine.skill import opponent_in
from search.alphabeta.practical import MARGIN

PRACTICAL = {"Practical Play": True, "UCI_Opponent": "none 1600 human A Player"}
DEPTH = Limit(depth=10)


@pytest.fixture(scope="module")
def lost_positions(_stored_core):
    """From games in which White gives a knight."""
    boards, engine = [], Engine()
    for opening in "e4", "d4", "c4":
        board = chess.Board("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/R1BQKBNR w KQkq - 0 1")
        board.push_san(opening)
        for _ in range(20):
            board.push(engine.search(board, Limit(nodes=3000)).move)
            boards.append(board.copy())
            board.push(engine.search(board, Limit(nodes=3000)).move)
    return boards


def test_it_leaves_the_best_move_only_for_one_that_is_nearly_as_good(lost_positions):
    losses = []
    for board in lost_positions:
        plain, chosen = (Engine(options).search(board, DEPTH) for options in ({}, PRACTICAL))
        if chosen.move != plain.move:
            assert 0 <= plain.lines[0].score - chosen.lines[0].score <= MARGIN + 1
            assert board.is_legal(chosen.move)
            best, other = (
                Engine().search(board, Limit(depth=13), root_moves=[result.move]).lines[0].score
                for result in (plain, chosen)
            )
            losses.append(best - other)
    assert len(losses) >= 3
    assert sum(losses) / len(losses) <= MARGIN


def test_a_won_game_and_an_analysis_are_left_alone(lost_positions):
    for board in lost_positions[:8]:
        plain = Engine().search(board, DEPTH)
        assert Engine(PRACTICAL).search(board, DEPTH, is_analysis=True).nodes == plain.nodes
        board = board.copy()
        board.push(plain.move)
        assert Engine(PRACTICAL).search(board, DEPTH).lines == Engine().search(board, DEPTH).lines


def test_its_nodes_count_toward_the_limit(lost_positions):
    engine = Engine(PRACTICAL)
    for board in lost_positions[:20]:
        assert 13_000 < engine.search(board, Limit(nodes=30_000)).nodes < 30_100


@pytest.mark.parametrize(
    ("text", "rating"),
    [
        ("GM 2500 human A Player", 2500),
        ("none 1200 computer Engine 2000", 1200),
        ("1200", 1200),
        ("none none computer Engine 15", 2000),
        ("", 2000),
    ],
)
def test_the_rating_is_read_from_what_clients_send(text, rating):
    assert opponent_in(text) == opponent_in(f"none {rating} human")
    assert opponent_in(text) != opponent_in(f"none {rating + 100} human")
