"""Reads text as people save it: compressed or not, in UTF-8, UTF-16 or Latin-1."""

import io
import json
import os
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import cast

from charset_normalizer import from_bytes
from xopen import xopen

from engine.errors import UserError

STANDARD_INPUT = Path("-")

_DOS_END_OF_FILE = "\x1a"
_ENCODINGS = ["utf_8", "cp1252", "latin_1"]
_ANY_MESS = 99.0  # chess notation looks like noise to a judge of prose


@dataclass(frozen=True)
class BadRecord:
    """A part of a file that could not be used."""

    line: int
    cause: str

    def describe(self, path: Path) -> str:
        return f"{path}:{self.line}: {self.cause}"


def _decoded(line: str) -> str:
    """Files are often joined from several, so each line's encoding is judged by itself."""
    raw = line.encode("utf-8", "surrogateescape")
    return str(from_bytes(raw, threshold=_ANY_MESS, cp_isolation=_ENCODINGS).best())


def read_lines(path: Path) -> Iterator[str]:
    """The lines of a file, without their endings."""
    try:
        source = os.fdopen(os.dup(0), "rb") if path == STANDARD_INPUT else path.open("rb")
        with source, cast(io.BufferedReader, xopen(source, "rb", threads=0)) as file:
            encoding = json.detect_encoding(file.peek(4)[:4])  # which tells UTF-16 by its zeros
            errors = "surrogateescape" if encoding.startswith("utf-8") else "replace"
            for line in io.TextIOWrapper(file, encoding, errors):
                yield (line if line.isascii() else _decoded(line)).rstrip("\n" + _DOS_END_OF_FILE)
    except (OSError, EOFError, zlib.error) as error:
        raise UserError(f"cannot read {path}: {getattr(error, 'strerror', 0) or error}") from error
