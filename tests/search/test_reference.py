"""The textbook searches on toy games, and the compiled search against them on chess."""

import random

import chess
import pytest

from engine import Engine, Limit
from eval.nnue.network_file import SHIPPED_NETWORK, read_network
from kingsnake.teaching.games import Chess, TicTacToe, TypedTree
from kingsnake.teaching.tracing import trace_search
from search.reference import alpha_beta, expectiminimax, minimax, monte_carlo_tree_search
from search.tuning import PLAIN_ALPHA_BETA
from tests.support import KIWIPETE, random_game, raw_search

both_searches = pytest.mark.parametrize("search", [minimax, alpha_beta])


@both_searches
def test_the_two_ply_tree_is_worth_minus_four(search):
    game = TypedTree("[[9, -6], [-4, -3]]")
    assert search(game, game.initial_state()) == -4


def test_tic_tac_toe_is_a_draw_and_alpha_beta_proves_it_with_far_fewer_moves():
    (full, all_nodes), (pruned, nodes) = (
        trace_search(s, TicTacToe(), 9, 0) for s in (minimax, alpha_beta)
    )
    assert (full.value, pruned.value, all_nodes) == ("0", "0", 549_946)
    assert nodes < all_nodes / 20


def test_expectiminimax_averages_chance_and_is_minimax_without_it():
    for text, value in ("[{0.25: [8, 4], 0.75: 0}, [0.5, 7]]", 1), ("[[9, -6], [-4, -3]]", -4):
        game = TypedTree(text)
        assert expectiminimax(game, game.initial_state()) == value


@pytest.mark.parametrize("cells", ["XO..X....", "X...O...X", "XX..O...."])
def test_with_enough_playouts_mcts_chooses_as_minimax_does(cells):
    game = TicTacToe(cells)
    root = monte_carlo_tree_search(game, cells, 2000, 1400, random.Random(1))
    chosen = max(root.children.values(), key=lambda child: child.visits)
    assert minimax(game, chosen.state) == minimax(game, cells)
    assert sum(child.visits for child in root.children.values()) == root.visits == 2000


@both_searches
def test_the_cut_off_heuristic_values_the_centre(search):
    game = TicTacToe()
    assert game.heuristic("XX..O....") == (10 + 1) - (1 + 1)
    assert search(game, game.initial_state(), 1, game.heuristic) == 4
    assert search(game, game.initial_state(), 2, game.heuristic) == 1


@pytest.mark.parametrize("depth", range(1, 6))
def test_both_searches_agree_at_every_cut_off(depth):
    game = TicTacToe()
    start = game.initial_state()
    assert alpha_beta(game, start, depth, game.heuristic) == minimax(
        game, start, depth, game.heuristic
    )


@pytest.mark.parametrize("uses_network", [False, True])
@pytest.mark.parametrize(
    ("board", "depth"),
    [
        (chess.Board(), 3),
        (chess.Board(KIWIPETE), 2),
        (chess.Board("8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - - 0 1"), 4),
        (chess.Board("k7/8/2K5/8/8/8/8/7R w - - 0 1"), 4),  # mates and stalemates
        (chess.Board("7k/8/8/8/8/8/R7/K7 w - - 97 90"), 4),
        *((random_game(seed, 30), 2) for seed in range(6)),
    ],
    ids=lambda value: value.board_fen() if isinstance(value, chess.Board) else None,
)
def test_the_compiled_search_returns_the_reference_value(board, depth, uses_network):
    engine = Engine({**PLAIN_ALPHA_BETA, "Use NNUE": uses_network})
    game = Chess(board, lambda board: engine.evaluate(chess.Board(board.fen(), chess960=True)))
    expected = alpha_beta(game, game.initial_state(), depth, game.heuristic)
    network = read_network(SHIPPED_NETWORK).to_record() if uses_network else None
    assert raw_search(board, Limit(depth=depth), network, **PLAIN_ALPHA_BETA).score == expected
