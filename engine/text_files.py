"""Reads text as people save it: UTF-8, UTF-16 or Latin-1, with any kind of line ending."""

import codecs
import io
import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from engine.cli import UserError

STANDARD_INPUT = Path("-")

_DOS_END_OF_FILE = "\x1a"


@dataclass(frozen=True)
class BadRecord:
    """A part of a file that could not be used."""

    line: int
    cause: str

    def describe(self, path: Path) -> str:
        return f"{path}:{self.line}: {self.cause}"


def _encoding(start: bytes) -> str:
    if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    if len(start) >= 2 and 0 in start[:2]:
        return "utf-16-le" if start[0] else "utf-16-be"
    return "utf-8"


def _repaired(line: str) -> str:
    """Files are often joined from several, so each line's encoding is judged by itself."""
    raw = line.encode("utf-8", "surrogateescape").removeprefix(codecs.BOM_UTF8)
    for encoding in ("utf-8", "cp1252"):
        try:
            return raw.decode(encoding)
        except UnicodeDecodeError:
            continue
    return raw.decode("latin-1")


def read_lines(path: Path) -> Iterator[str]:
    """The lines of a file, without their endings."""
    try:
        with os.fdopen(os.dup(0), "rb") if path == STANDARD_INPUT else path.open("rb") as file:
            encoding = _encoding(file.peek(2))
            errors = "surrogateescape" if encoding == "utf-8" else "replace"
            for line in io.TextIOWrapper(file, encoding, errors):
                yield (line if line.isascii() else _repaired(line)).rstrip("\n" + _DOS_END_OF_FILE)
    except OSError as error:
        raise UserError(f"cannot read {path}: {error.strerror}") from error
