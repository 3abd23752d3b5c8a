"""Reads text as people save it: compressed or not, in any usual encoding, with any line ending."""

import io
import json
import os
import re
import zipfile
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO, cast

from charset_normalizer import from_bytes
from xopen import xopen

from engine.errors import UserError

STANDARD_INPUT = Path("-")
LONGEST_TEXT = 16_000_000  # characters, in a line or a game

_STRAYS = "\n\0\x1a"  # at the end of a line; the last is DOS's end of file
_NOT_UTF8 = re.compile("[\udc80-\udcff]")
_LETTER = re.compile("[\udcc0-\udcff]")  # in either of the encodings below
_WESTERN, _CYRILLIC = "cp1252", "cp1251"
_CANDIDATES = [_WESTERN, "latin_1", _CYRILLIC]  # the second has five bytes that the first lacks
_LINES_JUDGED_TOGETHER = 1000


@dataclass(frozen=True)
class BadRecord:
    """A part of a file that could not be used."""

    line: int
    cause: str

    def describe(self, path: Path) -> str:
        return f"{path}:{self.line}: {self.cause}"


def _bytes_of(text: str) -> bytes:
    return text.encode("utf-8", "surrogateescape")


def _encoding_of(lines: Iterable[str]) -> str:
    """Moves and symbols look like noise to a judge of prose, so it sees only the words in doubt."""
    words = [word for line in lines for word in line.split() if _LETTER.search(word)]
    readings = from_bytes(_bytes_of(" ".join(words)), threshold=99, cp_isolation=_CANDIDATES)
    best = min(readings, key=lambda reading: (reading.chaos, reading.encoding == _CYRILLIC))
    return _CYRILLIC if best.encoding == _CYRILLIC else _WESTERN


def _games_in_doubt(lines: Iterable[str]) -> Iterator[list[str]]:
    """Each line by itself; but from one that is not UTF-8, the rest of its game."""
    held: list[str] = []
    for line in lines:
        starts_game = held and line.startswith("[") and not held[-1].startswith("[")
        if starts_game or len(held) == _LINES_JUDGED_TOGETHER or len(line) > LONGEST_TEXT // 1000:
            yield held
            held = []
        if held or (not line.isascii() and _NOT_UTF8.search(line)):
            held.append(line)
        else:
            yield [line]
    yield held


def _members(source: io.BufferedReader) -> Iterator[IO[bytes]]:
    """Of a zip archive, its PGN and EPD files; or all its files, if it has none of those."""
    if not source.peek(4).startswith(b"PK\x03\x04"):
        yield xopen(source, "rb", threads=0)
        return
    if not source.seekable():
        raise ValueError("a zip archive cannot be piped in; give its name")
    archive = zipfile.ZipFile(source)
    names = [n for n in archive.namelist() if not n.endswith("/") and not n.startswith("__MACOSX")]
    yield from map(
        archive.open, [n for n in names if n.lower().endswith((".pgn", ".epd"))] or names
    )


@dataclass(frozen=True)
class TextFile:
    """Its lines, without their endings. Files are often joined from several, so unless an
    `encoding` is given, each game that is not UTF-8 is judged by itself, and `on_guess` is told.
    """

    path: Path
    encoding: str | None = None
    on_guess: Callable[[str], None] = lambda notice: None

    def __iter__(self) -> Iterator[str]:
        assumed = set()
        for lines in _games_in_doubt(self._raw_lines()):
            if doubtful := {line for line in lines if _NOT_UTF8.search(line)}:
                encoding = _encoding_of(line for line in lines if line in doubtful)
                if encoding not in assumed:
                    assumed.add(encoding)
                    self.on_guess(f"{self.path} is not UTF-8: assuming {encoding} (see --encoding)")
                lines = [_decoded(line, encoding) if line in doubtful else line for line in lines]
            yield from lines

    def _raw_lines(self) -> Iterator[str]:
        path = self.path
        try:
            with os.fdopen(os.dup(0), "rb") if path == STANDARD_INPUT else path.open("rb") as file:
                for member in _members(file):
                    start = cast(io.BufferedReader, member).peek(4)[:4]
                    encoding = self.encoding or json.detect_encoding(start)  # UTF-8 or UTF-16
                    may_guess = not self.encoding and encoding.startswith("utf-8")
                    text = io.TextIOWrapper(
                        member, encoding, "surrogateescape" if may_guess else None
                    )
                    while line := text.readline(LONGEST_TEXT + 1):
                        if len(line) > LONGEST_TEXT:
                            raise ValueError(f"a line has over {LONGEST_TEXT:,} characters")
                        yield line.removeprefix("\ufeff").rstrip(_STRAYS)
        except Exception as error:  # each kind of compression has errors of its own
            cause = getattr(error, "strerror", None) or error
            raise UserError(f"cannot read {path}: {cause}") from error


def _decoded(line: str, encoding: str) -> str:
    """The few bytes that the encoding leaves undefined stand for themselves."""
    text = _bytes_of(line).decode(encoding, "surrogateescape")
    return _NOT_UTF8.sub(lambda byte: chr(ord(byte[0]) & 0xFF), text)
