"""Reads the games of a PGN file one at a time, and says where and why one cannot be read.

python-chess parses each game. But it ends a game at any blank line, keeps no line numbers and
passes over words that it does not know, so the file is split and checked here first.
"""

import io
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import chess
import chess.pgn

from engine.positions import why_unplayable
from engine.text_files import BadRecord

_TAG = re.compile(r'\[\s*(\w[\w+#=:-]*)\s*"(.*)"\s*\]')
_COMMENT = re.compile(r"\{[^}]*\}?|;.*")
_RESULT_AT_END = re.compile(r"(1-0|0-1|1/2-1/2|\*)\s*$")
_TOKEN = re.compile(
    r"1-0|0-1|1/2-1/2|[O0]-[O0](-[O0])?|[NBKRQ]?[a-h]?[1-8]?[-x]?[a-h][1-8](=?[nbrqNBRQ])?"
    r"|--|Z0|\$\d+|\d+|e\.p\.|\+/?-|-/?\+|[*().…!?+#=\s]+"
)


_SYMBOLS = {
    "=": 10,
    "+=": 14,
    "+/=": 14,
    "=+": 15,
    "=/+": 15,
    "+/-": 16,
    "-/+": 17,
    "+-": 18,
    "-+": 19,
}
_SYMBOLS |= {"∞": 13, "⩲": 14, "⩱": 15, "±": 16, "∓": 17}
_PIECE_OF_TEXT = re.compile(rf"{_COMMENT.pattern}|[^\s(){{;]+")


@dataclass(frozen=True)
class PgnRecord:
    """A game, or the reason that it is unreadable, with its text and its first line's number."""

    line: int
    text: str
    game: chess.pgn.Game | BadRecord


def _standard_form(match: re.Match[str]) -> str:
    """python-chess drops comments that start with a semicolon, and symbols such as +-."""
    if match[0].startswith(";"):
        return "{" + match[0][1:].replace("}", ")") + "}"
    return f"${_SYMBOLS[match[0]]}" if match[0] in _SYMBOLS else match[0]


class _StrictBuilder(chess.pgn.GameBuilder[chess.pgn.Game]):
    def handle_error(self, error: Exception) -> None:
        raise error


def _outside_comments(line: str, starts_inside: bool) -> tuple[str, bool]:
    """The line without its comments, and whether one of them runs on into the next."""
    line = "{" + line if starts_inside else line
    last = (_COMMENT.findall(line) or [""])[-1]
    return _COMMENT.sub(" ", line), last.startswith("{") and not last.endswith("}")


class _Draft:
    """The lines of one game."""

    def __init__(self, line: int) -> None:
        self.line = line
        self.tags: dict[str, str] = {}
        self.moves: list[str] = []
        self.source: list[str] = []
        self.has_moves = self.is_finished = self.is_in_comment = False
        self.fault: BadRecord | None = None

    def add_moves(self, number: int, line: str) -> None:
        text, self.is_in_comment = _outside_comments(line, self.is_in_comment)
        self.has_moves |= bool(text.strip())
        self.is_finished |= _RESULT_AT_END.search(text) is not None
        self.moves.append(line)
        words = (word for word in text.split() if word.strip("()") not in _SYMBOLS)
        if unknown := next((word for word in words if _TOKEN.sub("", word)), None):
            self.fault = self.fault or BadRecord(number, f"{unknown[:40]!r} is not a move")

    def parse(self) -> chess.pgn.Game | BadRecord:
        if self.is_in_comment:
            return BadRecord(self.line, "a comment in this game is never closed")
        if self.fault:
            return self.fault
        tags = "".join(f'[{name} "{value}"]\n' for name, value in self.tags.items())
        moves = _PIECE_OF_TEXT.sub(_standard_form, "\n".join(self.moves))
        text = io.StringIO(f"{tags}\n{moves}")
        try:
            game = chess.pgn.read_game(text, Visitor=_StrictBuilder) or chess.pgn.Game()
            reason = why_unplayable(game.board())
        except ValueError as error:
            return BadRecord(self.line, f"in the game that starts here: {error}")
        return BadRecord(self.line, f"in the game that starts here: {reason}") if reason else game


def _starts_next_game(draft: _Draft, line: str, tag: re.Match[str] | None) -> bool:
    if tag:
        return draft.has_moves or draft.is_in_comment or tag[1] in draft.tags
    return draft.is_finished and bool(_outside_comments(line, False)[0].strip())


def _drafts(lines: Iterable[str]) -> Iterator[_Draft]:
    draft = None
    for number, source in enumerate(lines, 1):
        line = source.strip()
        tag = _TAG.fullmatch(line)
        is_in_comment = draft and draft.is_in_comment and not (tag and tag[1] == "Event")
        if not line or (line.startswith(("%", "#", "//")) and not is_in_comment):
            if draft:
                draft.source.append(source)
            continue
        if draft and not is_in_comment and _starts_next_game(draft, line, tag):
            yield draft
            draft = None
        draft = draft or _Draft(number)
        draft.source.append(source)
        if is_in_comment or not line.startswith("["):
            draft.add_moves(number, line)
        elif tag:
            draft.line = draft.line if draft.tags else number
            draft.tags[tag[1]] = tag[2]
        else:
            draft.fault = draft.fault or BadRecord(number, f"{line[:40]!r} is not a tag")
    if draft and (draft.tags or draft.has_moves or draft.is_in_comment or draft.fault):
        yield draft


def count_games(lines: Iterable[str]) -> int:
    return sum(1 for _ in _drafts(lines))


def read_games(lines: Iterable[str]) -> Iterator[PgnRecord]:
    for draft in _drafts(lines):
        yield PgnRecord(draft.line, "\n".join(draft.source).rstrip(), draft.parse())
