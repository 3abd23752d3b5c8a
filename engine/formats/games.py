"""Builds a python-chess game from tags and tokens, and writes one in PGN's export format."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

import chess
import chess.pgn

from engine.formats.fen import parse_fen
from engine.formats.movetext import Token
from engine.formats.text import BadRecord
from engine.positions import LONGEST_GAME

_HAS_COMMENT_LISTS = hasattr(chess.pgn.Game(), "comments")  # from python-chess 2 on
_ORDINARY = re.compile(
    r"((pawn|knight|rook|queen|piece|time) )?(odds|handicap)( chess| game)?|[-?]?"
    r"|(standard|normal|regular) chess|(classic(al)?|orthodox)( chess)?|set ?-?up|thematic",
    re.I,
)
_CHESS960 = re.compile(r"(double )?(chess ?)?(960|fischer ?r?andom|freestyle)( chess)?|d?frc", re.I)
_COLUMNS = 79


def comments_of(node: Any, attribute: str = "comment") -> list[str]:
    return [*getattr(node, f"{attribute}s")] if _HAS_COMMENT_LISTS else [getattr(node, attribute)]


def set_comments(node: Any, comments: Iterable[str], attribute: str = "comment") -> None:
    kept = [comment.strip() for comment in comments if comment.strip()]
    if _HAS_COMMENT_LISTS:
        setattr(node, f"{attribute}s", kept)
    else:
        setattr(node, attribute, " ".join(kept))


def restate(tags: dict[str, str], name: str, standard: str) -> None:
    """Give a tag the value that programs expect, and keep the writer's own beside it."""
    tags.setdefault(f"Stated{name}", tags[name])
    tags[name] = standard


def _start(tags: dict[str, str]) -> chess.Board:
    """Raise ValueError for a game that is not chess, or that cannot be played."""
    variant = tags.get("Variant", "Standard").strip()
    if _ORDINARY.fullmatch(variant):
        restate(tags, "Variant", "Standard")
    elif _CHESS960.fullmatch(variant) and not chess.pgn.Headers(Variant=variant).is_chess960():
        restate(tags, "Variant", "Chess960")
    headers = chess.pgn.Headers(tags)
    if headers.variant() is not chess.Board:
        raise ValueError(f"the variant {variant.lower()} is not supported")
    if not tags.get("FEN", "").strip(" ?"):
        tags.pop("FEN", None)
        return chess.Board(chess960=headers.is_chess960())
    board = parse_fen(tags["FEN"].replace(";", " ").split(), headers.is_chess960() or None)
    tags["SetUp"] = "1"
    try:
        is_standard = (stated := headers.board()) == board and not stated.promoted
    except ValueError:
        is_standard = False
    if not is_standard:
        restate(tags, "FEN", board.fen())
    return board


@dataclass
class _Branch:
    """A line as far as it has been read."""

    node: chess.pgn.GameNode
    board: chess.Board
    plies: int = 0
    is_begun: bool = True
    early: list[Token] = field(default_factory=list)  # what comes before its first move


class _Builder:
    def __init__(self, game: chess.pgn.Game, board: chess.Board) -> None:
        self._branches = [_Branch(game, board)]
        self._comments: dict[chess.pgn.GameNode, list[str]] = {}

    def take(self, token: Token) -> None:
        branch = self._branches[-1]
        match token.kind:
            case "move":
                self._play(branch, branch.board.parse_san(token.text))
            case "comment" | "glyph" if not branch.is_begun:
                branch.early.append(token)
            case "comment":
                self._comments.setdefault(branch.node, []).append(token.text)
            case "glyph" if branch.node.parent:
                branch.node.nags.add(int(token.text))
            case "glyph":  # python-chess would not write it
                self._comments.setdefault(branch.node, []).append(f"${token.text}")
            case "open" if branch.is_begun and branch.node.parent:
                board = branch.board.copy(stack=1)
                board.pop()
                self._branches.append(_Branch(branch.node.parent, board, branch.plies - 1, False))
            case "open":
                raise ValueError("a variation comes before any move of its line")
            case "close":
                for note in self._branches.pop().early:
                    self.take(note)

    def _play(self, branch: _Branch, move: chess.Move) -> None:
        if branch.plies == LONGEST_GAME:
            raise ValueError(f"a game may have at most {LONGEST_GAME} plies")
        branch.node, branch.plies = branch.node.add_variation(move), branch.plies + 1
        branch.board.push(move)
        if early := branch.early:
            comments = (token.text for token in early if token.kind == "comment")
            set_comments(branch.node, comments, "starting_comment")
            branch.node.nags.update(int(token.text) for token in early if token.kind == "glyph")
        branch.is_begun, branch.early = True, []

    def finish(self) -> None:
        for node, comments in self._comments.items():
            set_comments(node, comments)


def build_game(
    line: int, given: Mapping[str, str], tokens: Iterable[Token]
) -> chess.pgn.Game | BadRecord:
    game, tags = chess.pgn.Game(), dict(given)
    try:
        builder = _Builder(game, _start(tags))
        game.headers.update(tags)
    except ValueError as error:
        return BadRecord(line, f"in the game that starts here: {error}")
    for token in tokens:
        try:
            builder.take(token)
        except ValueError as error:
            return BadRecord(token.line, str(error))
    builder.finish()
    return game


class _Exporter(chess.pgn.StringExporter):
    """python-chess's own drops braces from comments and, in its release 1, escapes no tags."""

    def __init__(self, closing_comment: str) -> None:
        super().__init__(columns=_COLUMNS)
        self._closing_comment = closing_comment

    def visit_header(self, tagname: str, tagvalue: str) -> None:
        self.found_headers, escaped = True, re.sub(r'["\\]', r"\\\g<0>", tagvalue)
        self.write_line(f'[{tagname} "{escaped}"]')

    def visit_comment(self, comment: str | list[str]) -> None:
        for text in filter(None, [comment] if isinstance(comment, str) else comment):
            self.force_movenumber = True
            if "}" not in text:
                self.write_token(f"{{ {text} }} ")
                continue
            for line in text.split("\n"):
                self.write_token(f"; {line}")
                self.flush_current_line()

    def visit_result(self, result: str) -> None:
        self.visit_comment(self._closing_comment)
        super().visit_result(result)


def export_game(game: chess.pgn.Game, closing_comment: str = "") -> str:
    """Lines are under 80 columns, but comments stay as they are."""
    return game.accept(_Exporter(closing_comment))
