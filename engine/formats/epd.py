"""Reads EPD files: one position a line, with operations such as `bm Nf3; id "first";`."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import chess

from engine.formats.fen import parse_fen
from engine.formats.text import BadRecord

_POSITION = re.compile(r"((?:[^\s;]+\s+){3}[^\s;]+)((?:\s+\d+(?![^\s;])){0,2})(.*)")
_OPERATION = re.compile(r'(?:"(?:\\.|[^"\\])*"|[^;])+')
COMMENT_STARTS = ("#", ";", "%", "//")


@dataclass(frozen=True)
class EpdRecord:
    line: int
    board: chess.Board
    operations: dict[str, str]


def _parse(number: int, line: str) -> EpdRecord:
    match = _POSITION.fullmatch(line)
    if not match:
        raise ValueError(f"{line[:60]!r} is not a position: it needs a FEN's first four fields")
    operations = {}
    for operation in _OPERATION.findall(match[3]):
        name, operand = [*operation.split(maxsplit=1), "", ""][:2]
        operations[name] = operand.strip().strip('"')
    counters = match[2] or f" {operations.get('hmvc', 0)} {operations.get('fmvn', 1)}"
    return EpdRecord(number, parse_fen((match[1] + counters).split()), operations)


def read_epd(lines: Iterable[str]) -> Iterator[EpdRecord | BadRecord]:
    """A record for each line that is neither blank nor a comment. Whole FENs are accepted too."""
    for number, line in enumerate((line.strip() for line in lines), 1):
        if line and not line.startswith(COMMENT_STARTS):
            try:
                yield _parse(number, line)
            except ValueError as error:
                yield BadRecord(number, str(error))
