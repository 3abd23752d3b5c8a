"""What is particular to MCTS. The protocol's tests and the driver's run on it too."""

import random

import chess
import pytest

from engine import Engine, Limit
from kingsnake.teaching.games import Chess
from search.mcts.layout import NO_NODE
from search.reference import alpha_beta
from tests.search.mate.test_solver import random_problem
from tests.support import CROWDED, KIWIPETE, random_game


@pytest.fixture
def mcts(_stored_core):
    return Engine({"Search": "mcts", "Hash": 1})


def tree_of(engine):
    return engine._pool.trees[0]


def nodes_below(tree, first):
    found, stack = [], [first]
    while stack:
        if (index := stack.pop()) != NO_NODE:
            found.append(index)
            stack += [tree.nodes[index].child, tree.nodes[index].sibling]
    return found


def test_the_option_is_a_choice_and_keeps_the_other_settings():
    engine = Engine({"Threads": 2, "Use NNUE": False, "Hash": 2})
    linear = engine.evaluate(chess.Board(KIWIPETE))
    for name in "MCTS", "alphabeta":
        engine.configure({"Search": name})
        assert (engine.evaluate(chess.Board(KIWIPETE)), engine._pool.threads) == (linear, 2)
    assert engine.options["Search"] == "AlphaBeta"
    with pytest.raises(ValueError, match="Search must be AlphaBeta or MCTS"):
        engine.configure({"Search": "minimax"})


def test_proven_wins_and_losses_are_those_of_the_textbook_s_search(mcts):
    chance, mates = random.Random(5), 0
    for board in (random_problem(chance) for _ in range(25)):
        game = Chess(board, lambda board: 0)
        is_won = alpha_beta(game, board, 3, game.heuristic) > 0
        line = mcts.search(board, Limit(nodes=300_000)).lines[0]
        assert (line.mate or 0) > 0 if is_won else line.mate not in (1, 2), board.fen()
        mates += is_won
    assert mates >= 3


@pytest.mark.parametrize(("moves", "is_kept"), [("", True), ("best", True), ("other", False)])
def test_the_tree_is_kept_while_the_game_goes_on(mcts, moves, is_kept):
    board = chess.Board()
    line = mcts.search(board, Limit(nodes=100_000)).lines[0]
    for move in line.moves[:2] if moves == "best" else ():
        board.push(move)
    mcts.search(chess.Board(KIWIPETE) if moves == "other" else board, Limit(nodes=1))
    tree = tree_of(mcts)
    assert (tree.nodes[tree.root].visits > 100) == is_kept
    mcts.new_game()
    mcts.search(board, Limit(nodes=1))
    assert tree.nodes[tree.root].visits < 100


def test_a_full_tree_goes_on_and_loses_no_node(mcts):
    board, tree = chess.Board(), tree_of(mcts)
    assert tree.capacity * 32 < 1 << 20
    for _ in range(4):
        result = mcts.search(board, Limit(nodes=700_000))
        assert (result.hash_full, tree.playouts > tree.capacity) == (1000, True)
        assert len(result.lines[0].moves) >= 4
        held = nodes_below(tree, tree.root) + nodes_below(tree, tree.discarded)
        assert sorted(held) == list(range(1, tree.capacity))
        board.push(result.move)


def test_more_threads_than_the_memory_has_room_for_still_search():
    engine, board = Engine({"Search": "MCTS", "Hash": 1, "Threads": 20}), chess.Board(CROWDED[0])
    assert engine.search(board, Limit(nodes=400_000)).move in board.legal_moves


def test_it_wins_material_and_lines_are_legal_in_chess960(mcts):
    fork = chess.Board("q3k3/pp3ppp/8/3N4/8/8/PP3PPP/6K1 w")
    assert fork.san(mcts.search(fork, Limit(nodes=20_000)).move) == "Nc7+"
    for board in (random_game(seed, 12) for seed in range(1, 12, 2)):
        for move in mcts.search(board, Limit(nodes=20_000)).lines[0].moves:
            board.push_uci(move.uci())


def test_it_finds_its_way_into_the_tables_and_wins_there(data):
    engine = Engine({"Search": "MCTS", "SyzygyPath": data / "syzygy"})
    board = chess.Board("8/8/8/4k3/8/8/n7/KBN5 w")
    result = engine.search(board, Limit(nodes=5000))
    assert (result.lines[0].score > 19_000, result.tablebase_hits > 0) == (True, True)
    while not (board.is_game_over() or board.is_fifty_moves() or board.is_repetition()):
        board.push(engine.search(board, Limit(nodes=2000)).move)
    assert board.result() == "1-0"


def test_what_happens_on_the_stack_between_iterations_changes_nothing(mcts):
    def wander(result):
        core, worker = mcts._pool.core, mcts._pool.leader
        core.make_move(
            worker.stack[1].position, worker.stack[0].position, worker.root_moves.moves[0]
        )

    board, limit = chess.Board(KIWIPETE), Limit(nodes=50_000)
    undisturbed = mcts.search(board, limit).lines
    mcts.new_game()
    assert mcts.search(board, limit, on_progress=wander).lines == undisturbed
