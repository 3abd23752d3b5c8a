"""EPD and PGN files as people save them."""

import chess
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bench.match.openings import FileOpenings
from bench.measure.suite import Problem, read_problems
from engine.formats.epd import EpdRecord, format_epd, read_epd
from engine.formats.text import TextFile
from tests.support import games

EPD = (
    "# a comment\n\n"
    '6k1/5ppp/8/8/8/8/8/R3K3 w - - bm Ra8#; id "caf\xe9; au lait";\n'
    "6k1/5ppp/8/8/8/8/8/R3K3 w - - bm Qa8;\n"
    "not a position\n"
    "6k1/5ppp/8/8/8/8/8/R3K3 w - - 3 40 am a1a2 Rb1; dm 1;\n"
    "k7/8/1K6/8/8/8/8/7R b - - bm #-1;"
)
PGN = (
    '; a comment\n[White "R\xe9ti"]\n\n1. Nf3 {a\n\nlong one} d5 *\n'
    '[White "Nobody"]\n1. e5 *\n\n'
    "1. e4 e5 2. Nf3 Nf6 3. Bc4 Bc5 4. 0-0 1-0\n"
)
saved_as = pytest.mark.parametrize(
    ("encoding", "ending"),
    [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("latin-1", "\r"), ("utf-16", "\r\n")],
)


@saved_as
def test_a_suite_is_read_and_each_bad_record_has_its_line(tmp_path, encoding, ending):
    path = tmp_path / "suite.epd"
    path.write_bytes(EPD.replace("\n", ending).encode(encoding))
    first, illegal, nonsense, avoid, mated = read_problems(TextFile(path))
    assert (first.name, first.best) == ("caf\xe9; au lait", {chess.Move.from_uci("a1a8")})
    assert (illegal.line, "Qa8" in illegal.cause, nonsense.line) == (4, True, 5)
    assert (len(avoid.avoid), avoid.mate, avoid.board.halfmove_clock, mated.mate) == (2, 1, 3, -1)


@saved_as
def test_openings_are_read_and_each_bad_game_has_its_line(tmp_path, encoding, ending):
    path = tmp_path / "openings.pgn"
    path.write_bytes(PGN.replace("\n", ending).encode(encoding))
    openings = FileOpenings(TextFile(path), 1, False)
    assert sorted(len(openings.for_pair(number).moves) for number in (1, 2)) == [2, 7]
    assert [(bad.line, "e5" in bad.cause) for bad in openings.bad_records] == [(8, True)]


def test_the_public_suites_are_read_whole(data):
    for path in (data / "suites").glob("*.epd"):
        problems = list(read_problems(TextFile(path)))
        assert all(isinstance(problem, Problem) for problem in problems)
        assert len(problems) == len(path.read_text("latin-1").strip().splitlines())


def test_an_en_passant_square_that_no_pawn_has_passed_is_dropped():
    (record,) = read_epd(["4k3/8/8/3PN3/8/8/8/4K3 w - e6"])
    assert record.board.ep_square is None


ROOK = "6k1/5ppp/8/8/8/8/8/R3K3 w"


@pytest.mark.parametrize(
    ("rest", "name", "mate"),
    [
        ('Q - - bm Ra8#; id "extra dash";', "extra dash", None),
        ("- - bm Ra8 + ;", "line 1", None),
        ("Q - 0 1 bm Ra8# dm 1", "line 1", 1),
        ("Q - bm Ra8\0", "line 1", None),
        ('- - id "a; \\"b\\"" bm 1. \u2656a8! dm 1', 'a; "b"', 1),
        ('bm a1a8; ID "no rights"', "no rights", None),
        ('- - 0 1 - id X c1 "y" bm Ra8', "X", None),
        ('- - c0 "C:\\dir\\"; bm Ra8; c1 the bm is mate; id "z";', "z", None),
        ("- - 0 1; BM Ra1-a8", "line 1", None),
    ],
)
def test_a_loosely_written_record_is_read_as_meant(tmp_path, rest, name, mate):
    (tmp_path / "suite.epd").write_text(f"{ROOK} {rest}\n", "utf-8")
    (problem,) = read_problems(TextFile(tmp_path / "suite.epd"))
    assert (problem.best, problem.name, problem.mate) == ({chess.Move.from_uci("a1a8")}, name, mate)


@pytest.mark.parametrize("rest", ["KQxq - 0 1 bm Ra8", "KQ kq - 0 1", "Q – 5 9", "Q e9 5 9"])
def test_a_damaged_fen_is_not_taken_for_a_short_one(rest):
    (record,) = read_epd([f"{ROOK} {rest}"])
    assert "is no castling right or en-passant square" in record.cause


@given(games, st.text(st.characters(codec="utf-8", exclude_categories=["Cc"])))
def test_an_epd_record_that_we_write_is_read_back(game, name):
    quoted = '"' + name.replace("\\", "\\\\").replace('"', '\\"') + '"'
    (record,) = read_epd([format_epd(EpdRecord(1, game, [("id", quoted)]), {"ce": -5})])
    assert (record.board.fen(), record.operations["id"]) == (game.fen(), name)
    assert format_epd(record, {"ce": -5}) == format_epd(
        EpdRecord(1, game, [("id", quoted)]), {"ce": -5}
    )
