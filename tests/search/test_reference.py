"""The textbook searches on toy games, and the compiled search against them on chess."""

import chess
import pytest

from engine import Engine, Limit
from eval.nnue.network_file import SHIPPED_NETWORK, read_network
from search.layout import MATE
from search.reference import MAX, MIN, alpha_beta, minimax
from search.tuning import PLAIN_ALPHA_BETA
from tests.support import KIWIPETE, random_game, raw_search

both_searches = pytest.mark.parametrize("search", [minimax, alpha_beta])


class TwoPlyTree:
    leaves = ((9, -6), (-4, -3))

    def initial_state(self):
        return ()

    def player(self, state):
        return MIN if state else MAX

    def actions(self, state):
        return range(2)

    def result(self, state, action):
        return (*state, action)

    def is_terminal(self, state):
        return len(state) == 2

    def utility(self, state):
        return self.leaves[state[0]][state[1]]


class TicTacToe:
    lines = ("012", "345", "678", "036", "147", "258", "048", "246")
    moves_made = 0

    def initial_state(self):
        return "." * 9

    def player(self, state):
        return MAX if state.count(".") % 2 else MIN

    def actions(self, state):
        return [cell for cell in range(9) if state[cell] == "."]

    def result(self, state, cell):
        self.moves_made += 1
        return state[:cell] + ("X" if self.player(state) == MAX else "O") + state[cell + 1 :]

    def is_terminal(self, state):
        return "." not in state or self.utility(state) != 0

    def utility(self, state):
        rows = self.rows(state)
        return 1000 * (("XXX" in rows) - ("OOO" in rows))

    def rows(self, state):
        return [state[int(a)] + state[int(b)] + state[int(c)] for a, b, c in self.lines]

    def heuristic(self, state):
        """100A + 10B + C - (100D + 10E + F), for the lines with three, two and one X, and O."""
        worth = (0, 1, 10, 100)
        return sum(worth[row.count("X")] - worth[row.count("O")] for row in self.rows(state))


class Chess:
    """The side to move at the root is MAX."""

    def __init__(self, root, engine):
        self.root, self.engine = root, engine

    def initial_state(self):
        return self.root

    def player(self, board):
        return MAX if board.turn == self.root.turn else MIN

    def actions(self, board):
        return sorted(board.legal_moves, key=board.is_capture, reverse=True)

    def result(self, board, move):
        board = board.copy()
        board.push(move)
        return board

    def is_terminal(self, board):
        return board.is_game_over() or board.is_fifty_moves() or board.is_repetition(3)

    def utility(self, board):
        plies = board.ply() - self.root.ply()
        return self.player(board) * (plies - MATE) if board.is_checkmate() else 0

    def heuristic(self, board):
        return self.player(board) * self.engine.evaluate(chess.Board(board.fen(), chess960=True))


@both_searches
def test_the_two_ply_tree_is_worth_minus_four(search):
    game = TwoPlyTree()
    assert search(game, game.initial_state()) == -4


def test_tic_tac_toe_is_a_draw_and_alpha_beta_proves_it_with_far_fewer_moves():
    full, pruned = TicTacToe(), TicTacToe()
    assert minimax(full, full.initial_state()) == alpha_beta(pruned, pruned.initial_state()) == 0
    assert full.moves_made == 549_945
    assert pruned.moves_made < full.moves_made / 20


@both_searches
def test_the_cut_off_heuristic_values_the_centre(search):
    game = TicTacToe()
    assert game.heuristic("XX..O....") == (10 + 3) - 4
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
    game = Chess(board, engine)
    expected = alpha_beta(game, game.initial_state(), depth, game.heuristic)
    network = read_network(SHIPPED_NETWORK).to_record() if uses_network else None
    assert raw_search(board, Limit(depth=depth), network, **PLAIN_ALPHA_BETA).score == expected
