"""Reads an engine's `info` lines."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

MATE_SCORE = 100_000

_SCORE = re.compile(r"\bscore\s+(cp|mate)\s+([-+]?\d{1,18})")
_LATER_FIELDS = {
    *("depth", "seldepth", "time", "nodes", "nps", "score", "multipv", "hashfull", "tbhits"),
    *("currmove", "currmovenumber", "currline", "refutation", "sbhits", "cpuload", "wdl", "bmc"),
}


@dataclass(frozen=True)
class Info:
    """One `info` line. Its fields are parsed only on request, as most are never wanted."""

    seconds: float
    text: str

    def number(self, field: str) -> int | None:
        match = re.search(rf"\s{field}\s+(\d{{1,18}})", self.text)
        return int(match[1]) if match else None

    @property
    def mate(self) -> int | None:
        match = _SCORE.search(self.text)
        return int(match[2]) if match and match[1] == "mate" else None

    @property
    def score(self) -> int | None:
        """In centipawns, with any mate beyond them all."""
        match = _SCORE.search(self.text)
        if not match:
            return None
        value = int(match[2])
        return value if match[1] == "cp" else (MATE_SCORE if value > 0 else -MATE_SCORE) - value

    @property
    def pv(self) -> list[str]:
        words = self.text.split()
        words = words[words.index("pv") + 1 :] if "pv" in words else []
        return words[: min(map(words.index, _LATER_FIELDS.intersection(words)), default=None)]


def infos_of(output: Iterable[tuple[float, str]]) -> list[Info]:
    """The `info` lines of an engine's output, less their free text."""
    return [Info(at, line.partition(" string")[0]) for at, line in output if line[:5] == "info "]


def last_scored(infos: list[Info]) -> Info | None:
    """The engine's final word on its best line."""
    best_lines = (info for info in reversed(infos) if info.number("multipv") in (None, 1))
    return next((info for info in best_lines if info.score is not None), None)
