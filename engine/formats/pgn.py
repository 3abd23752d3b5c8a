"""Reads the games of a PGN file one at a time, and says where and why one cannot be read.

python-chess parses each game. But it ends a game at any blank line and keeps no line numbers, so
the file is split here first.
"""

import io
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import chess
import chess.pgn

from engine.formats.movetext import Movetext, standard_result
from engine.formats.text import BadRecord
from engine.positions import why_unplayable

_TAG = re.compile(r'\[\s*(\w[\w+#=:-]*)\s*"(.*)"\s*\]')
_BETWEEN_TAGS = re.compile(r'(?<="\])\s*(?=\[\w+ ")')
_RESULTS = {"1-0", "0-1", "1/2-1/2"}
_ESCAPE = "%"  # the standard's mark for a line that is no part of any game


@dataclass(frozen=True)
class PgnRecord:
    """A game, or the reason that it is unreadable, with its text and its first line's number."""

    line: int
    text: str
    game: chess.pgn.Game | BadRecord


class _StrictBuilder(chess.pgn.GameBuilder[chess.pgn.Game]):
    moves_read = 0

    def visit_move(self, board: chess.Board, move: chess.Move) -> None:
        super().visit_move(board, move)
        self.moves_read += 1

    def handle_error(self, error: Exception) -> None:
        raise error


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
        return not (self.tags or moves.move_lines or moves.result or moves.fault)

    def is_ended_by(self, line: str) -> bool:
        moves, tag = self.moves, _TAG.fullmatch(_BETWEEN_TAGS.split(line)[0])
        follows_gap = not self.source[-1].strip()
        if moves.is_in_comment:
            return bool(tag and tag[1] == "Event")
        if tag:
            is_repeated = tag[1] in self.tags and (follows_gap or tag[1] == "Event")
            return bool(moves.move_lines or moves.result or is_repeated)
        return moves.is_restarted_by(line) or bool(moves.result and follows_gap and line)

    def add(self, number: int, source: str) -> None:
        self.source.append(source)
        line = source.strip()
        if not line or (line.startswith(_ESCAPE) and not self.moves.is_in_comment):
            return
        if self.moves.is_in_comment or not line.startswith("["):
            self.moves.add(number, line)
        else:
            for text in _BETWEEN_TAGS.split(line):
                self._add_tag(number, text)

    def _add_tag(self, number: int, text: str) -> None:
        if not (tag := _TAG.fullmatch(text)):
            self.moves.complain(number, f"{text[:40]!r} is not a tag")
            return
        self.line = self.line if self.tags else number
        if self.tags.setdefault(tag[1], tag[2]) != tag[2]:
            self.moves.complain(number, f"the tag {tag[1]} has two values")

    def parse(self) -> chess.pgn.Game | BadRecord:
        moves, builder = self.moves, _StrictBuilder()
        moves.finish()
        stated = standard_result(self.tags.get("Result", "*"))
        results = {stated, moves.result} & _RESULTS
        if len(results) > 1:
            moves.complain(self.line, "the Result tag disagrees with the result after the moves")
        if moves.fault:
            return moves.fault
        tags = self.tags | {"Result": next(iter(results), "*")}
        if stated not in (*_RESULTS, "*", "?", ""):  # such as a forfeit's +/-
            tags.setdefault("StatedResult", stated)
        head = "".join(f'[{name} "{value}"]\n' for name, value in tags.items())
        try:
            chess.pgn.read_game(io.StringIO(f"{head}\n{moves}"), Visitor=lambda: builder)
            game = builder.result()
            reason = why_unplayable(game.board())
        except (chess.IllegalMoveError, chess.AmbiguousMoveError, chess.InvalidMoveError) as error:
            return BadRecord(moves.move_lines[builder.moves_read], str(error))
        except ValueError as error:
            reason = str(error)
        return BadRecord(self.line, f"in the game that starts here: {reason}") if reason else game


def _drafts(lines: Iterable[str]) -> Iterator[_Draft]:
    """A comment between games belongs to the next; one that ends the file, to the last."""
    previous, draft = None, _Draft(1)
    for number, source in enumerate(lines, 1):
        if draft.source and draft.is_ended_by(source.strip()):
            previous, draft = draft, _Draft(number)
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


def count_games(lines: Iterable[str]) -> int:
    return sum(1 for _ in _drafts(lines))


def read_games(lines: Iterable[str]) -> Iterator[PgnRecord]:
    for draft in _drafts(lines):
        yield PgnRecord(draft.line, "\n".join(draft.source).rstrip(), draft.parse())
