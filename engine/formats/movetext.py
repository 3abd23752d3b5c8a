"""Splits a game's moves, as people write them, into tokens.

python-chess's own reader passes over whatever it does not know, which can silently change a game.
"""

import re
from typing import NamedTuple

from engine.formats.text import BadRecord

DEEPEST_VARIATION, MOST_TOKENS = 200, 1_000_000

_NOVELTY = "146"

_GLYPHS = {"!": 1, "?": 2, "!!": 3, "??": 4, "!?": 5, "?!": 6, "□": 7, "=": 10, "∞": 13}
_GLYPHS |= {"+/=": 14, "+=": 14, "⩲": 14, "=/+": 15, "=+": 15, "⩱": 15, "+/-": 16, "±": 16}
_GLYPHS |= {"-/+": 17, "∓": 17, "+-": 18, "-+": 19, "+--": 20, "--+": 21}
_GLYPHS |= {"=/∞": 44, "+–": 18, "–+": 19, "+−": 18, "−+": 19}
_GLYPH = "|".join(re.escape(glyph) for glyph in sorted(_GLYPHS, key=len, reverse=True))
_PLAIN = str.maketrans("♔♕♖♗♘♚♛♜♝♞×–—−‑", "KQRBNKQRBNx----", "♙♟\ufe0e\ufe0f")
_DASH, _HALF = "[-–—−‑]", r"(?:1/2|½|0?[.,]5)"
_PIECE = "[NBKRQ♔-♟][\ufe0e\ufe0f]?"
_RESULT = re.compile(
    rf"(?:(1\s*(?:{_DASH}|:)\s*0)|(0\s*(?:{_DASH}|:)\s*1)|{_HALF}\s*(?:{_DASH}|:)\s*{_HALF}|1/2|½)"
)
_ROUTE = rf"[a-h]?[1-8]?(?:[x:×]|{_DASH})?[a-h][1-8]"
_PROMOTED = rf"(?:[nbrq]|{_PIECE})"
_MOVE = (
    rf"[Oo0]{_DASH}[Oo0](?:{_DASH}[Oo0])?|[♙♟]?{_ROUTE}"
    rf"(?:(?<=[18])(?:[=/]{_PROMOTED}|{_PROMOTED}(?![a-hx1-8])|\([NBRQ]\)))?|{_PIECE}{_ROUTE}"
    r"|(?<![^\s.(){}])(?:--|Z0|0000)(?![-+/=a-z])"
)
_TOKEN = re.compile(
    r"(?P<comment>\{[^}]*\}?)|(?P<remark>;.*|^(?:#|//|%).*)|(?P<open>\()|(?P<close>\))"
    rf"|(?P<result>\*|{_RESULT.pattern}(?![\d/]|{_DASH}))"
    r"|(?P<forfeit>0 ?: ?0|0 - 0|-/-|[-+]:[-+])"
    rf"|(?P<move>{_MOVE})|e\.?\s?p\b\.?"
    rf"|\+(?=(?:{_DASH}|=)/?\+)"  # a check, which is no part of a glyph like -+ that follows it
    rf"|(?P<glyph>\$\d{{1,3}}(?!\d)|{_GLYPH}|N\b(?![.\s]*x?[a-h][1-8]))"
    rf"|(?P<number>\d{{1,9}}(?!{_DASH}[^-])(?:\s?[.…])*)|[+#.…,]|\s+|(?P<unknown>[^\s{{}}();]+|\}})"
)
_FIRST_MOVE = re.compile(r"1\s*\.(?!\s*\.)")
_FOREIGN_MOVE = re.compile(r"[^\W\d_a-z][^\W\d]{0,2}[1-8]?[-x:]?[^\W\d][1-8]\W*")


class Token(NamedTuple):
    kind: str  # move, glyph, comment, number, open or close
    text: str  # a move's is standard; a glyph's is its number
    line: int


class _Last(NamedTuple):
    """The main line's last move or glyph, unless a number vouches for it."""

    place: int
    written: str
    lacks_number: bool  # it is White's, and others have one


def standard_result(text: str) -> str | None:
    if not (match := _RESULT.fullmatch(text.strip())):
        return None
    return "1-0" if match[1] else "0-1" if match[2] else "1/2-1/2"


def _standard_move(text: str) -> str:
    text = text.translate(_PLAIN)
    if text[0] in "Oo0" and text != "0000":
        return text.upper().replace("0", "O")
    return re.sub(r"[/(]", "=", text).replace(":", "x").rstrip(")")


class Movetext:
    """One game's moves, a line at a time. `fault` is the first thing that is wrong with them."""

    def __init__(self) -> None:
        self.tokens: list[Token] = []
        self.has_moves = False
        self.result: str | None = None
        self.odd_result: str | None = None  # one that PGN does not know, such as a forfeit's
        self.fault: BadRecord | None = None
        self._main_plies = 0
        self._open_comment: list[Token] = []  # its lines so far
        self._open_variations: list[int] = []  # the lines that they start on
        self._plies_since_number: int | None = None  # in the main line, counted from White's move
        self._last: _Last | None = None

    @property
    def is_in_comment(self) -> bool:
        return bool(self._open_comment)

    def is_restarted_by(self, line: str) -> bool:
        """Whether a line can only begin another game."""
        if self.result:
            return any(match.lastgroup == "move" for match in _TOKEN.finditer(line))
        return bool(self.has_moves and not self._open_variations and _FIRST_MOVE.match(line))

    def add(self, number: int, line: str) -> None:
        if self.is_in_comment:
            rest, end, line = line.partition("}")
            self._continue_comment(number, rest + end)
            line = f" {line}"
        for match in _TOKEN.finditer(line):
            if len(self.tokens) >= MOST_TOKENS:
                self.complain(number, f"a game may have at most {MOST_TOKENS:,} moves and notes")
                return
            if match.lastgroup and (cause := self._take(number, match.lastgroup, match[0])):
                self.complain(number, cause)

    def complain(self, number: int, cause: str) -> None:
        self.fault = self.fault or BadRecord(number, cause)

    def finish(self, stated_result: str) -> None:
        """A result that PGN does not know can look like a glyph or, as `0-0`, like a move."""
        for token in self._open_comment[:1]:
            self.complain(token.line, "a comment is never closed")
        for number in self._open_variations:
            self.complain(number, "a variation is never closed")
        if not (last := self._last):
            return
        is_open, line = self.result in (None, "*"), self.tokens[last.place].line
        if is_open and last.written == stated_result.translate(_PLAIN):
            del self.tokens[last.place]
        elif last.written == "--" or (is_open and last.written == "0-0" and last.lacks_number):
            cause = "may be a result or a dash: give it a move number, or remove it"
            self.complain(line, f"the last {last.written} {cause}")

    def _follow_main_line(self, kind: str, written: str) -> None:
        plies, is_numbered = (
            self._plies_since_number,
            self.tokens and self.tokens[-1].kind == "number",
        )
        if kind == "number":
            self._plies_since_number = int(written.count(".") > 1 or "…" in written)
        elif kind in ("move", "glyph"):
            last = _Last(len(self.tokens), written.translate(_PLAIN), (plies or 0) >= 2)
            self._last = None if is_numbered else last
        if kind == "move":
            self._main_plies += 1
            self._plies_since_number = None if plies is None else plies + 1

    def _continue_comment(self, number: int, text: str) -> None:
        self._open_comment.append(Token("comment", text, number))
        if text.endswith("}"):
            whole = "\n".join(part.text for part in self._open_comment)[:-1].strip()
            self.tokens.append(self._open_comment[0]._replace(text=whole))
            self._open_comment = []

    def _take(self, number: int, kind: str, written: str) -> str | None:
        text = written
        match kind:
            case "unknown" if _FOREIGN_MOVE.fullmatch(text[:20]):
                return f"{text!r} has another language's piece letters; PGN's are K, Q, R, B and N"
            case "unknown":
                return f"{text[:40]!r} is not a move"
            case "move" if self.result:
                return f"the move {text} follows the result"
            case "number" if self._main_plies > 1 and not self._open_variations:
                if text.rstrip(".… ") == "1":
                    return "the move numbers start again"
            case "open" if not self.has_moves:
                return "a variation comes before any move"
            case "open" if len(self._open_variations) == DEEPEST_VARIATION:
                return f"variations may be nested at most {DEEPEST_VARIATION} deep"
            case "close" if not self._open_variations:
                return "a variation is closed that was never opened"
            case "open":
                self._open_variations.append(number)
            case "close":
                self._open_variations.pop()
            case "move":
                self.has_moves, text = True, _standard_move(text)
            case "glyph":
                text = _NOVELTY if text == "N" else str(_GLYPHS.get(text, text[1:]))
            case "comment":
                self._continue_comment(number, text[1:])
                return None
            case "remark":
                kind, text = "comment", text[2 if text[0] == "/" else 1 :].strip()
            case "result" | "forfeit" if self._open_variations:
                kind = "comment"
            case "forfeit":
                self.result, self.odd_result = self.result or "*", text
                return None
            case "result" if self.result not in (None, "*", standard_result(text)) and text != "*":
                return "the game has two results"
            case "result":
                self.result = standard_result(text) or self.result or "*"
                return None
        if not self._open_variations:
            self._follow_main_line(kind, written)
        self.tokens.append(Token(kind, text, number))
        return None
