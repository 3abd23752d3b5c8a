"""PGN as people type it is read as they meant it, or else refused at the right line."""

import chess.pgn
import pytest

from engine.formats.pgn import read_games


def read(text):
    def shown(game):
        if not isinstance(game, chess.pgn.Game):
            return game
        exported = game.accept(chess.pgn.StringExporter(headers=False, columns=None))
        return " ".join(exported.replace("1...", "").replace("2...", "").split())

    return [shown(record.game) for record in read_games(text.splitlines())]


@pytest.mark.parametrize(
    ("text", "games"),
    [
        ("1. e4 e5\n\n1. d4 d5", ["1. e4 e5 *", "1. d4 d5 *"]),
        ("1. e4\n1... e5 ½-½\ne4", ["1. e4 e5 1/2-1/2", "1. e4 *"]),
        (
            '[Event "a"] [Result "1-0"]\n1. e4\n[Event "b"][Site "c"]\n1. d4',
            ["1. e4 1-0", "1. d4 *"],
        ),
        ('[FEN "r3k3/8/8/8/8/8/8/4K2R w Kq - 0 1"]\nO-0 0-O-0', ["1. O-O O-O-O *"]),
        ('[Result "½-½"]\n1. e4', ["1. e4 1/2-1/2"]),
        ("# mine\n1. e4\n// why\ne5 ; so", ["{ mine } 1. e4 { why } e5 { so } *"]),
        ("1.e4+- e5= 2.Nf3±", ["1. e4 $18 e5 $10 2. Nf3 $16 *"]),
        ("1. e4 (\n1. d4 1-0\n) e5 0-1", ["1. e4 ( 1. d4 { 1-0 } ) e5 0-1"]),
        ("1. e4 1-0\n\n{next}\n1. d4 *\n\n{end}", ["1. e4 1-0", "{ next } 1. d4 { end } *"]),
        ('[A "x"]\n[A "x"]\n\n1. e4 {a\n\n1. d4} *', ["1. e4 { a 1. d4 } *"]),
    ],
)
def test_what_is_meant_is_read(text, games):
    assert read(text) == games


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("1. e4 e5 (1... c5)\n2. Nf3 Nc6\n3. Bb6 a6", 3, "Bb6"),
        ("1. e4 e5 1-0 1. d4 d5 0-1", 1, "start again"),
        ("1. e4 1-0 e5", 1, "follows the result"),
        ("(1. d4 d5) 1. e4", 1, "before any move"),
        ("1. e4\n(1. d4 d5\n2. c4 1-0", 2, "variation is never closed"),
        ("1. e4 ) e5", 1, "never opened"),
        ("1. e4\n{ and so\non", 2, "comment is never closed"),
        ("\n1. e4 e5 2. Sf3", 2, "'Sf3' is not a move"),
        ('[A "x"]\n[A "y"]\n1. e4', 2, "two values"),
        ('[Result "0-1"]\n1. e4 1-0', 1, "disagrees"),
        ('[FEN "nonsense"]\n1. e4', 1, "nonsense"),
    ],
)
def test_what_is_unclear_is_refused_at_its_line(text, line, cause):
    (bad,) = read(text)
    assert (bad.line, cause in bad.cause) == (line, True)


def test_a_result_that_pgn_does_not_know_is_kept_in_another_tag():
    (record,) = read_games(['[Result "+/-"]', "1. e4"])
    assert (record.game.headers["Result"], record.game.headers["StatedResult"]) == ("*", "+/-")
