"""Time controls, and the clocks of one game."""

import re
from dataclasses import dataclass

import chess
import chess.engine

_NUMBER = r"\d{1,9}(?:\.\d*)?|\.\d+"
_CONTROL = re.compile(rf"(?:([1-9]\d*)/)?(?:(\d{{1,6}}):)?({_NUMBER})(?:\+({_NUMBER}))?")
_HANG_GRACE = 2.0  # how late an answer may be and count as a loss on time, not as a hang


@dataclass(frozen=True)
class TimeControl:
    """`seconds` for every `moves` moves, or for the whole game, and `increment` for each move."""

    seconds: float
    increment: float = 0.0
    moves: int | None = None

    @classmethod
    def parse(cls, text: str) -> TimeControl:
        match = _CONTROL.fullmatch(text.strip())
        seconds = 60 * int(match[2] or 0) + float(match[3]) if match else 0
        if not match or not seconds:
            raise ValueError(f"{text!r} is not like 10+0.1, 3, 40/60 or 1:30+1")
        return cls(seconds, float(match[4] or 0), int(match[1]) if match[1] else None)

    def __str__(self) -> str:
        period = f"{self.moves}/" if self.moves else ""
        return f"{period}{self.seconds:g}" + (f"+{self.increment:g}" if self.increment else "")


@dataclass(frozen=True, kw_only=True)
class Pace:
    """All that limits a move. Without a clock, an engine has hung after `patience` seconds."""

    control: TimeControl | None = None
    nodes: int | None = None
    depth: int | None = None
    move_time: float | None = None
    margin: float = 0.0  # how far a clock may run over
    patience: float = 60.0

    @property
    def identity(self) -> tuple[object, ...]:
        """What makes games comparable. Stored matches are found by it, so it never changes."""
        return str(self.control), self.nodes, self.depth, self.move_time, self.margin


class Clocks:
    """Both sides' remaining time."""

    def __init__(self, white: Pace, black: Pace) -> None:
        self._paces = {chess.WHITE: white, chess.BLACK: black}
        self._left = {s: p.control.seconds if p.control else 0.0 for s, p in self._paces.items()}
        self._moves_made = dict.fromkeys(chess.COLORS, 0)

    def limit(self, side: chess.Color) -> chess.engine.Limit:
        pace, control = self._paces[side], self._paces[side].control
        limit = chess.engine.Limit(time=pace.move_time, depth=pace.depth, nodes=pace.nodes)
        if control:
            # An opponent without a clock is shown with this one: engines expect both.
            white, black = (c if self._paces[c].control else side for c in chess.COLORS)
            limit.white_clock, limit.white_inc = self._left[white], self._increment(white)
            limit.black_clock, limit.black_inc = self._left[black], self._increment(black)
            if control.moves:
                limit.remaining_moves = control.moves - self._moves_made[side] % control.moves
        return limit

    def _increment(self, side: chess.Color) -> float | None:
        control = self._paces[side].control
        return control.increment if control and control.increment else None

    def timeout(self, side: chess.Color) -> float:
        """How long to wait before calling it a hang."""
        pace = self._paces[side]
        if pace.control:
            return self._left[side] + pace.margin + _HANG_GRACE
        return pace.patience + (pace.move_time or 0)

    def charge(self, side: chess.Color, seconds: float) -> bool:
        """Take a move's time off the clock. Return whether the flag is still up."""
        control = self._paces[side].control
        if not control:
            return True
        if seconds > self._left[side] + self._paces[side].margin:
            return False
        self._moves_made[side] += 1
        self._left[side] = max(self._left[side] - seconds, 0) + control.increment
        if control.moves and self._moves_made[side] % control.moves == 0:
            self._left[side] += control.seconds
        return True
