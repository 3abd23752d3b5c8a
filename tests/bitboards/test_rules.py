"""Moves, keys and draws, against python-chess."""

import chess
import pytest
from hypothesis import given, settings

from bitboards.convert import decode_move, encode_move
from bitboards.draws import extend_key_history, is_draw, start_key_history
from bitboards.layout import MOVE_BITS, KeyHistory, MoveList, Position
from bitboards.moves.generation import list_legal_moves
from bitboards.moves.legality import is_legal
from bitboards.moves.making import make_move, make_null_move
from bitboards.position import is_noisy
from compiler.records import first, raw_bytes
from tests.support import CROWDED, KIWIPETE, games, position_of, replay


def legal_moves(position):
    moves = MoveList()
    return list(first(moves.moves, list_legal_moves(moves, position)))


def after(position, move):
    result = Position()
    make_move(result, position, move)
    return result


def facts(position):
    copy = Position.from_buffer_copy(position)
    copy.reversible_plies = copy.halfmove_clock = 0
    return bytes(raw_bytes(copy))


def draws_along(game):
    """Whether each position after the first is a draw, found by making the moves."""
    position, key_history = position_of(game.root()), KeyHistory()
    start_key_history(key_history, position.key)
    for board, move in replay(game):
        position = after(position, encode_move(board, move))
        extend_key_history(key_history, position.key)
        yield is_draw(key_history, position, 0, MoveList())


def played(fen, moves):
    board = chess.Board(fen)
    for move in moves.split():
        board.push_san(move)
    return board


@given(games)
def test_moves_are_those_of_python_chess(game):
    for board, _ in replay(game):
        moves = legal_moves(position_of(board))
        assert sorted(moves) == sorted(encode_move(board, move) for move in board.legal_moves)
        assert {decode_move(move, board.chess960) for move in moves} == set(board.legal_moves)


@pytest.mark.parametrize("fen", CROWDED)
def test_impossible_material_gets_all_its_moves(fen):
    assert len(legal_moves(position_of(fen))) == chess.Board(fen).legal_moves.count()


@given(games)
def test_making_a_move_equals_setting_up_its_result(game):
    for board, move in replay(game):
        before, encoded = position_of(board), encode_move(board, move)
        assert is_noisy(before, encoded) == bool(board.is_capture(move) or move.promotion)
        later = board.copy(stack=False)
        later.push(move)
        assert facts(after(before, encoded)) == facts(position_of(later))
        assert after(before, encoded).halfmove_clock == later.halfmove_clock


@given(games)
def test_passing_equals_setting_up_its_result(game):
    for board, _ in replay(game):
        if not board.is_check():
            passed, later = Position(), board.copy(stack=False)
            make_null_move(passed, position_of(board))
            later.push(chess.Move.null())
            assert facts(passed) == facts(position_of(later))


@given(games)
def test_keys_are_equal_exactly_where_positions_are(game):
    pairs = {(position_of(b).key, " ".join(b.shredder_fen().split()[:4])) for b, _ in replay(game)}
    assert len(pairs) == len({key for key, _ in pairs}) == len({fen for _, fen in pairs})


@given(games)
def test_draws_are_those_of_python_chess(game):
    board = game.root()
    for move, is_drawn in zip(game.move_stack, draws_along(game), strict=True):
        board.push(move)
        expected = board.is_repetition(3) or board.is_fifty_moves()
        assert is_drawn == (expected or board.is_insufficient_material()), board.fen()


@settings(max_examples=12)
@given(games)
def test_any_fifteen_bits_are_legal_only_if_generated(game):
    rare = [
        b.copy() for b, m in replay(game) if b.is_castling(m) or b.is_en_passant(m) or m.promotion
    ]
    for board in [*rare[:2], game, chess.Board(KIWIPETE)][:3]:
        position = position_of(board)
        accepted = [move for move in range(1 << MOVE_BITS) if is_legal(position, move)]
        assert accepted == sorted(legal_moves(position))


def test_the_third_occurrence_is_a_draw_and_the_second_is_not():
    game = played(chess.STARTING_FEN, "Nf3 Nf6 Ng1 Ng8 " * 2)
    assert list(draws_along(game)) == [False] * 7 + [True]


def test_an_en_passant_square_that_no_pawn_may_use_does_not_hide_a_repetition():
    game = played("4k3/2p5/8/KP5r/8/8/8/7N b - - 0 1", "c5 " + "Ng3 Kd8 Nh1 Ke8 " * 2)
    assert list(draws_along(game))[-1]


def test_mate_on_the_hundredth_ply_is_still_mate():
    fen = "6k1/8/6K1/8/8/8/8/R7 w - - 99 80"
    assert list(draws_along(played(fen, "Ra8#"))) == [False]
    assert list(draws_along(played(fen, "Ra7"))) == [True]


@pytest.mark.parametrize(
    ("pieces", "is_drawn"),
    [("8", True), ("N7", True), ("B1b1B3", True), ("Bb6", False), ("NN6", False), ("P7", False)],
)
def test_insufficient_material(pieces, is_drawn):
    assert list(draws_along(played(f"7k/8/8/8/{pieces}/8/8/7K w - - 0 1", "Kh2"))) == [is_drawn]
