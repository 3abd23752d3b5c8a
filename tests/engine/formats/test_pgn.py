"""PGN as people type it is read as they meant it, or else refused at the right line."""

import chess.pgn
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.formats.games import comments_of, export_game, set_comments
from engine.formats.pgn import read_games
from tests.support import games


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
        *(
            (f"1. e4 f5 2. Qh5+{glyph}", [f"1. e4 f5 2. Qh5+ ${nag} *"])
            for glyph, nag in {"-+": 19, "–+": 19, "=+": 15, "-/+": 17, "=/+": 15, "+-": 18}.items()
        ),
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
        (
            '[Result "0-0"]\n1. e4 e5 2. Nf3 Nc6 3. Bc4 Bc5 0-0',
            ["1. e4 e5 2. Nf3 Nc6 3. Bc4 Bc5 *"],
        ),
        (
            '[Result "0-0"]\n1. e4 e5 2. Nf3 Nc6 3. Bc4 Bc5 0–0 *',
            ["1. e4 e5 2. Nf3 Nc6 3. Bc4 Bc5 *"],
        ),
        ("1. e4 e5 0:0\n1. d4 -/-", ["1. e4 e5 *", "1. d4 *"]),
        (
            '[SetUp "1"][Date "1"][date "2"]\n1. e4 --2. Bb5++- {1-0 [Event "y"] }',
            ['1. e4 -- 2. Bb5 $18 { 1-0 [Event "y"] } *'],
        ),
        ('[FEN "8/P6k/8/8/8/7p/8/K6R w - - 0 1"]\n1.a8=Qh2 2.Re1N', ["1. a8=Q h2 2. Re1 $146 *"]),
        ('[Result "+/-"]\n1. e4 +/-', ["1. e4 *"]),
        ("1. e4 e5 2. Qh5 --+ -- 3. Nf3 N +--", ["1. e4 e5 2. Qh5 $21 -- 3. Nf3 $20 $146 *"]),
        ("1. e4 Nf6 2. e5 d5 3. exd6ep c:d6", ["1. e4 Nf6 2. e5 d5 3. exd6 cxd6 *"]),
        ("1. e4 e5 2. ♘f3 ♞c6 3. ♙d2–d4 e×d4", ["1. e4 e5 2. Nf3 Nc6 3. d4 exd4 *"]),
        ('[Fen "7k/P7/8/8/8/8/8/K7 w - - 0 1;"]\n1. a8(Q)+', ["1. a8=Q+ *"]),
        ('[Variant "Odds Chess"] [Result "1:0"] 1. e4 1 - 0', ["1. e4 1-0"]),
        (
            "1. e4 e5 1/2\n1. d4 0:1\n1. c4 0.5-0.5",
            ["1. e4 e5 1/2-1/2", "1. d4 0-1", "1. c4 1/2-1/2"],
        ),
        ('1. e4 1-0[Event "b"]\n1. d4', ["1. e4 1-0", "1. d4 *"]),
        (
            "% by me\n1. e4 ( {or} $142 1. d4 ) ( {none} )",
            ["{ by me } 1. e4 { none } ( { or } 1. d4 $142 ) *"],
        ),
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
        ("\n1. e4 e5 2. Sf3", 2, "another language"),
        ("1. e4 e5 2. Кf3", 1, "another language"),
        ("1. e4 e5 2. Pf3", 1, "another language"),
        ("1. e4 e5 resigns", 1, "'resigns' is not a move"),
        ("1. e4 --- 2. d4", 1, "'---' is not a move"),
        ("1. e4 e5 2. Nf3 Nc6 3. Bc4 Bc5 0-0", 1, "may be a result"),
        ("1. e4 1-0 0-1", 1, "two results"),
        ("1. e4 e5 2. Nf3 Nc6 3. Bc4 3... Bc5 (3... Nf6) 0–0 *", 1, "may be a result"),
        ("1. e4 e5 2. N f3", 1, "'N' is not a move"),
        ("1. e4 e5 2. Qh5--", 1, "'--' is not a move"),
        ("1. e4 e5 2. Qh5 +----", 1, "'--' is not a move"),
        ("1. e4 e5 2. Qh5\n--", 2, "or a dash"),
        ("1. e4 " + "(1. d4 " * 201, 1, "at most 200 deep"),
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


@pytest.mark.parametrize(
    ("written", "tags"),
    [
        ('[Site "C:\\dir\\"] [Event "a \\"b\\" "c""]', {"Site": "C:\\dir\\", "Event": 'a "b" "c"'}),
        ('[Variant "Odds Chess"]', {"Variant": "Standard", "StatedVariant": "Odds Chess"}),
        ('[fen "4k3/8/8/3PN3/8/8/8/4K3 w - e6"]', {"FEN": "4k3/8/8/3PN3/8/8/8/4K3 w - - 0 1"}),
    ],
)
def test_tags_are_kept_or_restated_for_other_programs(written, tags):
    (record,) = read_games([written, "*"])
    (again,) = read_games(export_game(record.game).split("\n"))
    assert tags.items() <= dict(record.game.headers).items() == dict(again.game.headers).items()


TEXT = st.text(st.characters(codec="utf-8", exclude_characters="\r\n\0\x1a\ufeff"), max_size=20)
NOTES = st.lists(
    TEXT | st.sampled_from(["{", "%", '[White "x"]', "1. e4", '"]', "\\", ""]), max_size=4
)


@given(games, NOTES, NOTES, st.sampled_from(["1-0", "1/2-1/2", "*"]))
def test_whatever_we_write_is_read_back_unchanged(board, words, lines, result):
    game = chess.pgn.Game.from_board(board)
    game.headers.update(White="".join(words), Result=result)
    for node in list(game.mainline())[::9]:
        set_comments(node, ["\n".join(lines).replace("}", ""), " } ".join(words)])
        node.nags.add(len(words) + 1)
        node.parent.add_variation(next(iter(node.parent.board().legal_moves)))
    (record,) = read_games(export_game(game).split("\n"))
    assert dict(record.game.headers) == dict(game.headers)
    assert [*map(comments_of, record.game.mainline())] == [*map(comments_of, game.mainline())]
    assert export_game(record.game) == export_game(game)


def test_very_many_comments_or_lines_of_one_are_read_whole():
    (lines,) = read_games(["1. e4 {", *["a line"] * 200_000, "} *"])
    (comments,) = read_games(["1. e4 " + "{x} " * 200_000 + "*"])
    assert (
        export_game(lines.game).count("a line") == export_game(comments.game).count("x") == 200_000
    )
