"""EPD: one position a line, with operations such as `bm Nf3; id "first";`."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

import chess

from engine.errors import UserError
from engine.formats.fen import parse_fen
from engine.formats.movetext import Movetext
from engine.formats.text import BadRecord

COMMENT_STARTS = ("#", ";", "%", "//")
LONGEST_RECORD = 8192  # characters; twice what the standard allows

_END = r"(?![^\s;])"
_DASHES = rf"(?:\s+-{_END})*"
_POSITION = re.compile(
    rf"(\S*/\S*\s+[wbWB](?:\s+[-KQkqA-Ha-h]+{_END}(?:\s+(?:-|[a-h][1-8]){_END})?)?){_END}"
    rf"{_DASHES}((?:\s+\d+{_END}){{0,2}}){_DASHES}(.*)"
)
_STRING = r'"(?:\\.|[^"\\])*"'
# An operation ends at a semicolon. Where that is missing, a known name begins the next.
_NEXT = r'\s+(?:(?:[abdps]m|pv|id|ce|ac[dns]|hmvc|fmvn)\s|c\d\s*")'
_OPERAND = rf'(?:{_STRING}(?=\s*(?:;|$)|{_NEXT})|"[^"]*"|(?!{_NEXT})[^;])*'
_OPERATION = re.compile(rf'(c\d)\s+([^\s";][^;]*)|([^\s;"]+)({_OPERAND})|({_STRING})', re.I)
_AFTER_A_SHORT_FEN = re.compile(rf"\s*(?:;|$)|{_NEXT}", re.I)


@dataclass(frozen=True)
class EpdRecord:
    line: int
    board: chess.Board
    written: list[tuple[str, str]]  # each operation's name, and its operands as they stand

    @property
    def operations(self) -> dict[str, str]:
        """Moves that are listed twice add up; of other repeated operations, the last counts."""
        found = {name.lower(): _unquoted(operand) for name, operand in self.written}
        for listing in found.keys() & {"bm", "am"}:
            found[listing] = " ".join(_unquoted(o) for n, o in self.written if n.lower() == listing)
        return found


def _unquoted(operand: str) -> str:
    is_string = re.fullmatch(_STRING, operand)
    return re.sub(r'\\(["\\])', r"\1", operand[1:-1]) if is_string else operand.strip('"')


def _parse(number: int, line: str) -> EpdRecord:
    if len(line) > LONGEST_RECORD:
        raise ValueError(f"a record may have at most {LONGEST_RECORD} characters")
    if not (match := _POSITION.fullmatch(line)):
        raise ValueError(f"{line[:60]!r} is not a position: it needs a FEN's first fields")
    found = _OPERATION.findall(match[3])
    written = [(a or c or "c0", (b or d or bare).strip()) for a, b, c, d, bare in found]
    placement, side, *rights = match[1].split()
    if len(rights) < 2 and not _AFTER_A_SHORT_FEN.match(match[3]):
        raise ValueError(f"{match[3].split()[0][:40]!r} is no castling right or en-passant square")
    stated = {name.lower(): operand for name, operand in written}
    counters = match[2].split() or [stated.get("hmvc", "0"), stated.get("fmvn", "1")]
    board = parse_fen([placement, side.lower(), *[*rights, "-", "-"][:2], *counters])
    return EpdRecord(number, board, written)


def read_epd(lines: Iterable[str]) -> Iterator[EpdRecord | BadRecord]:
    """A record for each line that is neither blank nor a comment. Whole FENs are accepted too."""
    for number, line in enumerate((line.strip() for line in lines), 1):
        if line and not line.startswith(COMMENT_STARTS):
            try:
                yield _parse(number, line)
            except ValueError as error:
                yield BadRecord(number, str(error))


def typed_position(text: str) -> EpdRecord:
    """`startpos`, or a FEN as people paste it: it may stop at the pieces, or go on as EPD."""
    fields = (chess.STARTING_FEN if text == "startpos" else text).split()
    try:
        return _parse(1, " ".join(fields if fields[1:] else [*fields, "w"]))
    except ValueError as error:
        raise UserError(str(error)) from error


def moves_in(board: chess.Board, operand: str) -> frozenset[chess.Move]:
    """Alternatives, each written as a game's move may be. Raise ValueError for any other word."""
    text = Movetext()
    text.add(0, f" {operand}")
    if text.fault:
        raise ValueError(text.fault.cause)
    return frozenset(board.parse_san(token.text) for token in text.tokens if token.kind == "move")


def format_epd(record: EpdRecord, added: Mapping[str, object]) -> str:
    """The record with more operations, which replace any of its own that have their names."""
    board = record.board
    if (board.halfmove_clock, board.fullmove_number) != (0, 1):
        added = {"hmvc": board.halfmove_clock, "fmvn": board.fullmove_number, **added}
    replaced = {name.lower() for name in added}
    kept = [(name, operand) for name, operand in record.written if name.lower() not in replaced]
    operations = (f"{name} {operand}".rstrip() + ";" for name, operand in (*kept, *added.items()))
    return " ".join([board.epd(), *operations])
