"""EPD and PGN files as people save them."""

import bz2
import gzip

import chess
import pytest

from bench.match.openings import FileOpenings
from bench.measure.suite import Problem, read_problems
from engine.errors import UserError
from engine.formats.epd import read_epd
from engine.formats.text import read_lines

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
    first, illegal, nonsense, avoid, mated = read_problems(path)
    assert (first.name, first.best) == ("caf\xe9; au lait", {chess.Move.from_uci("a1a8")})
    assert (illegal.line, "Qa8" in illegal.cause, nonsense.line) == (4, True, 5)
    assert (len(avoid.avoid), avoid.mate, avoid.board.halfmove_clock, mated.mate) == (2, 1, 3, -1)


@saved_as
def test_openings_are_read_and_each_bad_game_has_its_line(tmp_path, encoding, ending):
    path = tmp_path / "openings.pgn"
    path.write_bytes(PGN.replace("\n", ending).encode(encoding))
    openings = FileOpenings(path, 1, False)
    assert sorted(len(openings.for_pair(number).moves) for number in (1, 2)) == [2, 7]
    assert [(bad.line, "e5" in bad.cause) for bad in openings.bad_records] == [(8, True)]


def test_the_public_suites_are_read_whole(data):
    for path in (data / "suites").glob("*.epd"):
        problems = list(read_problems(path))
        assert all(isinstance(problem, Problem) for problem in problems)
        assert len(problems) == len(path.read_text("latin-1").strip().splitlines())


def test_an_en_passant_square_that_no_pawn_has_passed_is_dropped():
    (record,) = read_epd(["4k3/8/8/3PN3/8/8/8/4K3 w - e6"])
    assert record.board.ep_square is None


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("pack", [bytes, gzip.compress, bz2.compress])
def test_text_comes_back_as_it_was_written(tmp_path, encoding, pack):
    lines = ["1. e4 ½-½", "{é}", "{ÄÖÜ äöüß}", "1… e5 ± {“à” © 5°}", "1.\xa0e4", "{\x1b[31m é}"]
    (tmp_path / "file").write_bytes(pack("\r\n".join(lines).encode(encoding)))
    assert list(read_lines(tmp_path / "file")) == lines


def test_files_may_be_joined_from_several_encodings_but_not_cut_short(tmp_path):
    parts = [("Réti", "latin-1"), ("丁立人 ♘⩲", "utf-8-sig"), ("Hübner\x81", "latin-1")]
    content = b"".join(f"{text}\n".encode(encoding) for text, encoding in parts)
    (tmp_path / "file").write_bytes(content)
    assert list(read_lines(tmp_path / "file")) == [text for text, _ in parts]
    (tmp_path / "file").write_bytes(gzip.compress(content)[:-9])
    with pytest.raises(UserError, match="ended before"):
        list(read_lines(tmp_path / "file"))
