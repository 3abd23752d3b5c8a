"""The rules of a game against the engine, and its PGN."""

import chess
import pytest

from engine.errors import UserError
from engine.formats.games import export_game
from engine.formats.pgn import read_games
from eval.versions import FormatError
from kingsnake.web.play.game import PlayedGame
from kingsnake.web.play.starts import ODDS, odds_board


def played(moves, fen=chess.STARTING_FEN, person=chess.WHITE, clock=(1, 2)):
    """Each move takes five seconds."""
    game = PlayedGame.begin(chess.Board(fen), person, 'A "b" \\', None, clock)
    for move in moves.split():
        game.play(game.board.parse_san(move), 5)
    return game


def reopened(game, change=lambda text: text):
    return PlayedGame(next(read_games(change(export_game(game.pgn)).split("\n"))).game)


@pytest.mark.parametrize(
    ("fen", "moves", "result", "reason"),
    [
        (chess.STARTING_FEN, "f3 e5 g4 Qh4", "0-1", "checkmate"),
        ("7k/8/5K2/8/8/8/8/6Q1 w - - 0 1", "Qg6", "1/2-1/2", "stalemate"),
        ("7k/8/8/8/8/8/r7/K7 w - - 0 1", "Kxa2", "1/2-1/2", "insufficient material"),
        ("7k/8/8/8/8/8/8/KR6 w - - 99 80", "Rb2", "1/2-1/2", "fifty-move rule"),
        (chess.STARTING_FEN, "Nf3 Nf6 Ng1 Ng8 " * 2, "1/2-1/2", "threefold repetition"),
    ],
)
def test_an_ending_on_the_board_is_named_and_can_be_taken_back(fen, moves, result, reason):
    game = reopened(played(moves, fen))
    assert (game.ending.result, game.ending.reason) == (result, reason)
    game.take_back()
    assert (reopened(game).ending, game.board.turn) == (None, chess.WHITE)


def test_clocks_gain_their_increment_survive_saving_and_go_back_with_the_moves():
    game = played("e4 e5 Nf3 Nc6")
    game.put_aside(4)
    game = reopened(game)
    assert [game.time_left(side, game.spent) for side in chess.COLORS] == [50, 54]
    assert game.pgn.headers["White"] == 'A "b" \\'
    game.take_back()
    assert [game.time_left(side, game.spent) for side in chess.COLORS] == [57, 57]


def test_an_increment_may_be_a_fraction_of_a_second():
    assert reopened(played("e4", clock=(1, 0.5))).increment == 0.5


def test_a_late_move_loses_on_time_unless_the_opponent_cannot_mate():
    for fen, result in (chess.STARTING_FEN, "0-1"), ("7k/8/8/8/8/8/4P3/K7 w - - 0 1", "1/2-1/2"):
        game = played("", fen)
        game.play(chess.Move.from_uci("e2e4"), 61)
        assert (game.ending.result, game.ending.termination) == (result, "time forfeit")
        assert (game.board.move_stack, game.time_left(chess.WHITE, game.spent)) == ([], 0)


def test_neither_the_engine_s_first_move_nor_a_resignation_is_taken_back():
    resigned = played("e4 e5")
    resigned.resign(1)
    for game in played("e4", person=chess.BLACK), resigned:
        with pytest.raises(UserError, match="no move"):
            game.take_back()


def test_a_later_release_s_game_is_refused_by_name():
    with pytest.raises(FormatError, match="version 9"):
        reopened(played("e4"), lambda text: text.replace('Game "1"', 'Game "9"'))


def test_odds_take_the_giver_s_pieces_and_castling_rights():
    assert odds_board("a rook", chess.BLACK).fen().startswith("1nbqkbnr/pppppppp/")
    assert odds_board("a rook", chess.BLACK).castling_xfen() == "KQk"
    assert odds_board("a pawn", chess.BLACK).piece_at(chess.F7) is None
    assert all(odds_board(odds, side).is_valid() for odds in ODDS for side in chess.COLORS)
