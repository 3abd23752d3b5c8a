"""Splits a PGN file into games, one at a time, and says where and why one cannot be read."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import chess.pgn

from engine.formats.games import build_game, restate
from engine.formats.movetext import Movetext, standard_result
from engine.formats.text import LONGEST_TEXT, BadRecord, UnreadableError

MOST_LINES = 1_000_000  # in a game

# A value is escaped as the standard says, or else runs to the first quote before a bracket.
_TAG = re.compile(r'\[\s*(\w[\w+#=:-]*)\s*"((?:[^"\\]|\\.)*+(?="\s*\])|.*?)"\s*\]\s*')
_TAG_AFTER_RESULT = re.compile(
    r'(?:(?<=[-/][012])|(?<=\*)) ?\ufeff?(?=\[Event "[^"]*"\]\s*(?:$|\[))'
)
_NAMES = {name.lower(): name for name in (*chess.pgn.TAG_ROSTER, "FEN", "SetUp", "Variant")}


@dataclass(frozen=True)
class PgnRecord:
    """A game, or the reason that it is unreadable, with its text and its first line's number."""

    line: int
    text: str
    game: chess.pgn.Game | BadRecord


class _Draft:
    """The lines of one game."""

    def __init__(self, line: int) -> None:
        self.line = line
        self.tags: dict[str, str] = {}
        self.moves = Movetext()
        self.source: list[str] = []

    @property
    def is_only_comment(self) -> bool:
        moves = self.moves
        return not (self.tags or moves.has_moves or moves.result or moves.fault)

    def is_ended_by(self, line: str) -> bool:
        moves, tag, follows_gap = self.moves, _TAG.match(line), not self.source[-1].strip()
        if moves.is_in_comment:
            return bool(tag and tag[1] == "Event")
        if tag:
            name = _NAMES.get(tag[1].lower(), tag[1])
            is_repeated = name in self.tags and (follows_gap or name == "Event")
            return bool(moves.has_moves or moves.result or is_repeated or self._is_only_noise)
        return moves.is_restarted_by(line) or bool(moves.result and follows_gap and line)

    @property
    def _is_only_noise(self) -> bool:
        """Such as a title, which must not spoil the game below it."""
        return bool(self.moves.fault and not self.tags and not self.source[0].startswith("["))

    def add(self, number: int, source: str) -> None:
        self.source.append(source)
        if self.moves.is_in_comment:
            self.moves.add(number, source)
            return
        line, start = source.lstrip(), 0
        while tag := _TAG.match(line, start):
            self._add_tag(number, tag[1], tag[2])
            start = tag.end()
        if line.startswith("[", start):
            self.moves.complain(number, f"{line[start : start + 40]!r} is not a tag")
        else:
            self.moves.add(number, line[start:])

    def _add_tag(self, number: int, name: str, written: str) -> None:
        self.line, value = self.line if self.tags else number, re.sub(r'\\(["\\])', r"\1", written)
        standard = _NAMES.get(name.lower(), name)
        if standard not in self.tags or standard not in chess.pgn.TAG_ROSTER:
            name = standard
        if self.tags.setdefault(name, value) != value:
            self.moves.complain(number, f"the tag {name} has two values")

    def final_tags(self) -> dict[str, str] | BadRecord:
        """With the result, wherever it is stated, in its standard form."""
        tags = dict(self.tags)
        if tags.get("Result", "*") == "*" and self.moves.odd_result:
            tags["Result"] = self.moves.odd_result
        stated = tags.get("Result", "*")
        results = {standard_result(stated), self.moves.result} - {None, "*"}
        if len(results) > 1:
            return BadRecord(self.line, "the Result tag disagrees with the result after the moves")
        if stated not in ("*", "?", "") and not standard_result(stated):  # such as a forfeit's +/-
            restate(tags, "Result", "*")
        return tags | {"Result": next(iter(results), None) or "*"}

    def parse(self) -> chess.pgn.Game | BadRecord:
        self.moves.finish(self.tags.get("Result", "*"))
        tags = self.moves.fault or self.final_tags()
        return (
            tags if isinstance(tags, BadRecord) else build_game(self.line, tags, self.moves.tokens)
        )


def _numbered(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    """Where files are joined, a game can start on the line of the last one's result."""
    for number, line in enumerate(lines, 1):
        for part in _TAG_AFTER_RESULT.split(line) if '[Event "' in line else [line]:
            yield number, part


def _drafts(lines: Iterable[str]) -> Iterator[_Draft]:
    """A comment between games belongs to the next; one that ends the file, to the last."""
    previous, draft, start, size = None, _Draft(1), 1, 0
    for number, source in _numbered(lines):
        if draft.source and draft.is_ended_by(source.strip()):
            previous, draft, start, size = draft, _Draft(number), number, 0
        if (size := size + len(source)) > LONGEST_TEXT or number - start >= MOST_LINES:
            limits = f"{LONGEST_TEXT:,} characters or {MOST_LINES:,} lines"
            raise UnreadableError(f"the game at line {start} has over {limits}")
        if draft.source or source.strip():
            draft.line = draft.line if draft.source else number
            draft.add(number, source)
        if previous and not draft.is_only_comment:
            yield previous
            previous = None
    if previous:
        for number, source in enumerate(draft.source, draft.line):
            previous.add(number, source)
        yield previous
    elif not draft.is_only_comment or draft.moves.is_in_comment:
        yield draft


def read_tags(lines: Iterable[str]) -> Iterator[dict[str, str] | BadRecord]:
    """Each game's tags, whatever its moves are; but an open comment may have swallowed others."""
    for draft in _drafts(lines):
        is_open = draft.moves.is_in_comment
        yield BadRecord(draft.line, "a comment is never closed") if is_open else draft.final_tags()


def read_games(lines: Iterable[str], skipped: int = 0) -> Iterator[PgnRecord]:
    for number, draft in enumerate(_drafts(lines)):
        if number >= skipped:
            yield PgnRecord(draft.line, "\n".join(draft.source).rstrip(), draft.parse())
