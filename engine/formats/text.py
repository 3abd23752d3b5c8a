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
_WORD_OF_ANOTHER_SCRIPT = re.compile("(?<![a-zA-Z])[\udca8\udcb8\udcc0-\udcff]{3,}+(?![a-zA-Z])")
_WESTERN, _CYRILLIC = "cp1252", "cp1251"
_SKIPPABLE_ZSTD_FRAME = b"\x50\x2a\x4d\x18"  # with which parallel zstd begins a file
_LINES_JUDGED_TOGETHER = 1000


class UnreadableError(UserError):
    """Nothing more can be read from a file."""


@dataclass(frozen=True)
class BadRecord:
    """A part of a file that could not be used."""

    line: int
    cause: str

    def describe(self, path: Path) -> str:
        return f"{path}:{self.line}: {self.cause}"


def _bytes_of(text: str) -> bytes:
    return text.encode("utf-8", "surrogateescape")


def _encoding_of(text: str) -> str:
    """The library judges prose, and takes ½ or a Finnish name for Russian. So it is shown only
    whole words in doubt, if those are most of what is, and often enough to have an opinion.
    """
    words = _WORD_OF_ANOTHER_SCRIPT.findall(text)
    if 2 * len("".join(words)) <= len(_LETTER.findall(text)):
        return _WESTERN
    best = from_bytes(_bytes_of(" ".join(8 * words)), cp_isolation=[_WESTERN, _CYRILLIC]).best()
    return _WESTERN if best and best.encoding == _WESTERN else _CYRILLIC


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
        is_zstd = source.peek(4).startswith(_SKIPPABLE_ZSTD_FRAME)
        yield xopen(source, "rb", threads=0, format="zst" if is_zstd else None)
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
    """Its lines, without their endings. Files are often joined from several, so what is UTF-8 is
    read as that. The rest is `encoding`; or else each game is judged, and `on_guess` is told.
    """

    path: Path
    encoding: str | None = None
    on_guess: Callable[[str], None] = lambda notice: None

    def __iter__(self) -> Iterator[str]:
        assumed = {self.encoding}
        for lines in _games_in_doubt(self._raw_lines()):
            if doubtful := dict.fromkeys(line for line in lines if _NOT_UTF8.search(line)):
                encoding = self.encoding or _encoding_of(" ".join(doubtful))
                if encoding not in assumed:
                    assumed.add(encoding)
                    self.on_guess(f"{self.path} is not UTF-8: assuming {encoding} (see --encoding)")
                lines = [self._decoded(s, encoding) if s in doubtful else s for s in lines]
            yield from lines

    def _raw_lines(self) -> Iterator[str]:
        """The file is opened without its name, so that its content decides how it is read."""
        path, is_wide = self.path, self.encoding and "a".encode(self.encoding).count(0)
        try:
            number = os.dup(0) if path == STANDARD_INPUT else os.open(path, os.O_RDONLY)
            with os.fdopen(number, "rb") as file:
                for member in _members(file):
                    start = cast(io.BufferedReader, member).peek(4)[:4]
                    encoding = self.encoding if is_wide else json.detect_encoding(start)
                    errors = "surrogateescape" if "8" in str(encoding) else "replace"
                    text = io.TextIOWrapper(member, encoding, errors)
                    while line := text.readline(LONGEST_TEXT + 1):
                        if len(line) > LONGEST_TEXT:
                            raise ValueError(f"a line has over {LONGEST_TEXT:,} characters")
                        yield line.removeprefix("\ufeff").rstrip(_STRAYS)
        except Exception as error:  # each kind of compression has errors of its own
            cause = getattr(error, "strerror", None) or error
            raise UnreadableError(f"cannot read {path}: {cause}") from error

    def _decoded(self, line: str, encoding: str) -> str:
        """The few bytes that a guessed encoding leaves undefined stand for themselves."""
        try:
            text = _bytes_of(line).decode(
                encoding, "strict" if self.encoding else "surrogateescape"
            )
        except UnicodeError as error:
            raise UnreadableError(f"cannot read {self.path}: {error}") from error
        return _NOT_UTF8.sub(lambda byte: chr(ord(byte[0]) & 0xFF), text)
