"""`go mate`: what it proves is compared with a plain search by python-chess."""

import random
import threading

import chess
import pytest

from engine import Control, Engine, Limit
from engine.uci.parsing import parse_go
from tests.support import CROWDED, KIWIPETE

COOKED = "k7/8/2K5/8/8/8/8/7R w - - 0 1"
MATE_IN_TEN = "8/8/p1p5/1p5p/1P5p/8/PPP2K1p/4R1rk w - - 0 1"


def is_key(board, move, moves):
    board.push(move)
    is_over = board.is_game_over() or board.is_fifty_moves() or board.is_repetition()
    mates = board.is_checkmate() if is_over or moves == 1 else True
    for reply in list(board.legal_moves) if mates and not is_over else ():
        board.push(reply)
        is_drawn = board.is_fifty_moves() or board.is_repetition()
        mates = not is_drawn and any(is_key(board, m, moves - 1) for m in list(board.legal_moves))
        board.pop()
        if not mates:
            break
    board.pop()
    return mates


def solve(engine, board, moves):
    """The keys, each of which must come with a whole line."""
    result = engine.search(board, Limit(mate=moves), all_keys=True)
    assert result.solution.is_complete
    for key, line in zip(result.solution.keys, result.lines, strict=False):
        assert line.moves[0] == key
        assert_mates(board, line, moves)
    return set(result.solution.keys)


def assert_mates(board, line, moves):
    board = board.copy()
    for move in line.moves:
        board.push_uci(move.uci())
    assert board.is_checkmate()
    assert len(line.moves) == 2 * line.mate - 1 < 2 * moves


def random_problem(chance):
    while True:
        board = chess.Board.empty()
        board.set_piece_at(chance.choice([0, 1, 3, 24, 56, 60, 63]), chess.Piece.from_symbol("k"))
        for symbol in "K", *chance.sample("QRRBNPP", 3), *chance.sample("rbnpp", 2):
            board.set_piece_at(chance.randrange(64), chess.Piece.from_symbol(symbol))
        board.halfmove_clock = chance.choice([0, 0, 0, 97, 98])
        if board.is_valid() and not board.is_game_over():
            return board.mirror() if chance.random() < 0.5 else board


@pytest.mark.parametrize(
    ("moves", "count"), [(1, 100), (2, 60), pytest.param(3, 40, marks=pytest.mark.full)]
)
def test_the_keys_are_those_of_a_plain_search(engine, moves, count):
    chance, with_keys = random.Random(moves), 0
    for board in (random_problem(chance) for _ in range(count)):
        keys = {move for move in list(board.legal_moves) if is_key(board, move, moves)}
        assert solve(engine, board, moves) == keys, board.fen()
        with_keys += bool(keys)
    assert 3 <= with_keys < count


@pytest.mark.parametrize("threads", [1, 3, 40])
def test_a_cook_shows_however_the_moves_are_divided(threads):
    board = chess.Board(COOKED)
    keys = solve(Engine({"Threads": threads}), board, 2)
    assert {board.san(key) for key in keys} == {"Kb6", "Kc7"}


def test_no_thread_finds_a_mate_that_comes_after_the_fifty_move_limit():
    engine, board = Engine({"Threads": 8}), chess.Board("k7/8/2K5/8/8/8/8/7R w - - 98 90")
    assert not any(solve(engine, board, 2) for _ in range(20))


def test_a_move_that_repeats_a_third_time_is_no_key(engine):
    board = chess.Board("k7/8/1K6/8/8/8/8/7R b - - 0 1")
    for san in ["Kb8", "Kc6", "Ka8", "Kb6", "Kb8", "Kc6", "Ka8"]:
        board.push_san(san)
    assert {board.san(key) for key in solve(engine, board, 2)} == {"Kc7"}


def test_a_long_problem_gets_its_whole_line_even_from_a_tiny_table():
    board = chess.Board(MATE_IN_TEN)
    result = Engine({"Hash": 1}).search(board, Limit(mate=10, nodes=10**8))
    assert board.san(result.move) == "Rf1"
    assert_mates(board, result.lines[0], 10)


def test_a_generous_limit_still_gives_the_short_mate(engine):
    assert engine.search(chess.Board(COOKED), Limit(mate=10**9)).lines[0].mate == 2


@pytest.mark.parametrize("fen", [chess.STARTING_FEN, KIWIPETE])
def test_without_a_mate_there_is_a_proof_of_that_and_a_searched_move(engine, fen):
    result = engine.search(chess.Board(fen), Limit(mate=2))
    assert (result.solution.keys, result.solution.is_complete) == ((), True)
    assert result.nodes < 100_000
    assert min(result.lines[0].depth, len(result.lines[0].moves)) >= 4


def test_neither_a_level_nor_go_infinite_keeps_it_from_a_proof(engine):
    limit = parse_go(["infinite", "mate", "3"]).limit(chess.WHITE)
    assert Engine({"Skill Level": 3}).search(chess.Board(), limit).solution.is_complete


def test_all_lines_have_one_depth(engine):
    result = engine.search(chess.Board(MATE_IN_TEN), Limit(mate=10), lines=3)
    assert (result.lines[0].mate, len({line.depth for line in result.lines})) == (10, 1)


def test_only_the_given_moves_are_tried(engine):
    board = chess.Board(COOKED)
    result = engine.search(board, Limit(mate=2), root_moves=[board.parse_san("Rh2")])
    assert (board.san(result.move), result.solution.keys) == ("Rh2", ())


@pytest.mark.parametrize("fen", [chess.STARTING_FEN, *CROWDED])
def test_limits_and_stop_end_it(fen):
    engine, board, control = Engine({"Threads": 2}), chess.Board(fen), Control()
    assert engine.search(board, Limit(mate=123, nodes=200_000)).nodes < 220_000
    assert engine.search(board, Limit(mate=123, time=0.05)).time < 10
    threading.Timer(0.05, control.stop).start()
    result = engine.search(board, Limit(mate=123), control=control)
    assert result.move in board.legal_moves
    assert result.solution.keys or not result.solution.is_complete


def test_most_published_problems_are_solved_and_none_faster_than_is_possible(engine, data):
    records = (data / "suites/mate-problems.epd").read_text().splitlines()[::8]
    solved = 0
    for fen, answer in (record.split(" bm #") for record in records):
        board, moves = chess.Board(fen), int(answer.split(";")[0])
        result = engine.search(board, Limit(mate=moves, nodes=10**6))
        if result.solution.keys:
            assert_mates(board, result.lines[0], moves)
            assert result.lines[0].mate == moves
            solved += 1
    assert solved > len(records) / 2
