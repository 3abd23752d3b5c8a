import bz2
import gzip
import io
import lzma
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st
from xopen import xopen

from engine.errors import UserError
from engine.formats.pgn import read_games
from engine.formats.text import LONGEST_TEXT, TextFile

WESTERN = [
    "1. e4 ½-½",
    "{Weiß hätte größere Übel}",
    "1… e5 ± {“à” © 5°}",
    "1.\xa0e4",
    '[White "Réti"]',
]
WESTERN += ["{Les Blancs ont été obligés à céder}", "{¡Qué jugada!}", "{Þórður Ólafsson}", "{é}"]
WESTERN += [
    '[White "Väänänen, Jukka"]',
    "Kääriäinen Määttä",
    "{à é è}",
    "{äöü Müller Jürgen Gödel}",
]
CYRILLIC = [
    "Таль, М.",
    "{Лучше Фd2}",
    '[White "Каспаров"]',
    "{Лучше было ±}",
    '[White "Таль"]\n[Black "Чёрные"]',
]


def zipped(*contents):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as file:
        file.writestr("README.txt", "not games")
        for number, content in enumerate(contents):
            file.writestr(f"{number}.PGN", content)
    return archive.getvalue()


def zstandard(content):
    packed = io.BytesIO()
    with xopen(packed, "wb", format="zst", threads=0) as file:
        file.write(content)
    return packed.getvalue()


PACKERS = [gzip.compress, bz2.compress, lzma.compress, zstandard, zipped]


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    def read(content, *details):
        path.write_bytes(content)
        return "\n".join(TextFile(path, *details))

    path = tmp_path_factory.mktemp("text") / "file"
    return read


@given(st.text(st.characters(codec="utf-8", exclude_characters="\r\0\x1a\ufeff")))
def test_any_unicode_text_is_kept(read, text):
    for encoding in "utf-8", "utf-8-sig", "utf-16", "utf-16-be":
        assert read(f"1. e4 {text}*".encode(encoding)) == f"1. e4 {text}*"


@pytest.mark.parametrize(
    ("text", "encoding"), [(t, "cp1252") for t in WESTERN] + [(t, "cp1251") for t in CYRILLIC]
)
def test_other_encodings_are_told_apart_and_the_guess_is_named(read, text, encoding):
    notices, late = [], "1. d4 *\n" * 5000 + text
    assert read(late.encode(encoding), None, notices.append) == late
    assert [f"assuming {encoding}" in notice for notice in notices] == [True]


def test_each_game_of_a_joined_file_has_its_own_encoding_unless_one_is_given(read):
    parts = [("Malmö", "utf-8-sig"), ("Besançon", "latin-1"), ("Москва", "cp1251")]
    parts += [("丁立人 ♘⩲", "utf-8-sig")]
    content = b"".join(f'[Site "{site}"]\n\n1. e4 *\n'.encode(code) for site, code in parts)
    assert read(content).splitlines()[::3] == [f'[Site "{site}"]' for site, _ in parts]
    assert read("{Nejběžnější}".encode("cp1250"), "cp1250") == "{Nejběžnější}"
    assert read("Černý\n".encode() + "Černý".encode("cp1250"), "cp1250") == "Černý\nČerný"
    assert read(b"{\x81\x98\xe9}") == "{\x81˜é}"  # in neither encoding
    with pytest.raises(UserError, match="can't decode"):
        read(content, "ascii")


@pytest.mark.parametrize("pack", PACKERS)
def test_a_compressed_file_is_read_and_a_damaged_one_is_named(read, pack):
    text = "".join(f"{{{number}}} ½\n" for number in range(999)) + "*"
    packed = pack(text.encode())
    assert read(packed) == text
    for damaged in packed[:-30], packed[:150] + bytes(99) + packed[249:]:
        with pytest.raises(UserError, match="cannot read"):
            read(damaged)


def test_the_content_decides_how_a_file_is_read_not_its_name(tmp_path):
    skipped = b"\x50\x2a\x4d\x18\4\0\0\0size"
    for name, content in ("a.gz", b"1. e4"), ("b", skipped + zstandard(b"1. e4")):
        (tmp_path / name).write_bytes(content)
        assert list(TextFile(tmp_path / name)) == ["1. e4"]


def test_all_games_in_an_archive_are_read(read):
    assert read(zipped("1. e4 *", "1. d4 *".encode("utf-16"))) == "1. e4 *\n1. d4 *"


@pytest.mark.parametrize("filling", [b"x", b"\n", b"comment\n" * 9])
def test_a_game_beyond_the_limits_is_refused_inside_an_archive_too(tmp_path, filling):
    (tmp_path / "bomb").write_bytes(
        zipped(b"1. e4 {" + filling * (2 * LONGEST_TEXT // len(filling)))
    )
    with pytest.raises(UserError, match="has over 16,000,000"):
        list(read_games(TextFile(tmp_path / "bomb")))
