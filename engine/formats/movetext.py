"""Checks a game's moves as people write them, and rewrites them in the form python-chess expects.

python-chess passes over whatever it does not know, which can silently change a game.
"""

import re

from engine.formats.text import BadRecord

_SYMBOLS = {
    "+/-": 16,
    "-/+": 17,
    "+/=": 14,
    "=/+": 15,
    "+-": 18,
    "-+": 19,
    "+=": 14,
    "=+": 15,
    "=": 10,
    "∞": 13,
    "⩲": 14,
    "⩱": 15,
    "±": 16,
    "∓": 17,
}
_SYMBOL = "|".join(map(re.escape, _SYMBOLS))
_TOKEN = re.compile(
    r"(?P<comment>\{[^}]*\}?)|(?P<remark>;.*|^(?:#|//).*)"
    r"|(?P<result>1-0|0-1|1/2-1/2|½-½|\*)|(?P<open>\()|(?P<close>\))"
    r"|(?P<move>[O0]-[O0](?:-[O0])?|[NBKRQ]?[a-h]?[1-8]?[-x]?[a-h][1-8](?:=?[nbrqNBRQ])?|--|Z0)"
    rf"|(?P<glyph>\$\d+|[!?]{{1,2}})|(?P<symbol>{_SYMBOL})|(?P<number>\d{{1,9}})"
    r"|e\.p\.|[+#.…\s]|(?P<unknown>\S+)"
)
_FIRST_MOVE = re.compile(r"1\s*\.(?!\s*\.)")


def standard_result(text: str) -> str:
    return text.replace("½", "1/2")


class Movetext:
    """One game's moves, a line at a time. `fault` is the first thing that is wrong with them."""

    def __init__(self) -> None:
        self.move_lines: list[int] = []  # where each move stands, variations included
        self.result: str | None = None
        self.fault: BadRecord | None = None
        self._words: list[str] = []
        self._main_plies = 0
        self._open_comment: int | None = None  # the line that it starts on
        self._open_variations: list[int] = []

    def __str__(self) -> str:
        return " ".join(self._words)

    @property
    def is_in_comment(self) -> bool:
        return self._open_comment is not None

    def is_restarted_by(self, line: str) -> bool:
        """Whether a line can only begin another game."""
        if self.result:
            return any(match.lastgroup == "move" for match in _TOKEN.finditer(line))
        return bool(self.move_lines and not self._open_variations and _FIRST_MOVE.match(line))

    def add(self, number: int, line: str) -> None:
        if self.is_in_comment:
            rest, end, line = line.partition("}")
            self._words[-1] += f" {rest}{end}"
            self._open_comment = None if end else self._open_comment
        for match in _TOKEN.finditer(line):
            if cause := self._take(number, match.lastgroup, match[0]):
                self.complain(number, cause)

    def complain(self, number: int, cause: str) -> None:
        self.fault = self.fault or BadRecord(number, cause)

    def finish(self) -> None:
        if self._open_comment is not None:
            self.complain(self._open_comment, "a comment is never closed")
        for number in self._open_variations:
            self.complain(number, "a variation is never closed")

    def _take(self, number: int, kind: str | None, text: str) -> str | None:
        match kind:
            case "unknown":
                return f"{text[:40]!r} is not a move"
            case "move" if self.result:
                return f"the move {text} follows the result"
            case "number" if text == "1" and self._main_plies > 1 and not self._open_variations:
                return "the move numbers start again"
            case "open" if not self.move_lines:
                return "a variation comes before any move"
            case "close" if not self._open_variations:
                return "a variation is closed that was never opened"
            case "open":
                self._open_variations.append(number)
            case "close":
                self._open_variations.pop()
            case "move":
                self.move_lines.append(number)
                self._main_plies += not self._open_variations
                text = text.replace("0", "O") if text[0] in "O0" else text
            case "comment" if not text.endswith("}"):
                self._open_comment = number
            case "remark":
                text = "{" + text.lstrip(";#/").replace("}", ")") + "}"
            case "result" if self._open_variations:
                text = f"{{{text}}}"
            case "result":
                self.result = standard_result(text)
                return None
            case "symbol":
                text = f"${_SYMBOLS[text]}"
            case "number" | None:
                return None
        self._words.append(text)
        return None
