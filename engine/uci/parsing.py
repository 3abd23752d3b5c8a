"""Reads the arguments of UCI commands. What cannot be understood raises ValueError."""

import math
import re
from dataclasses import dataclass

import chess

from engine.formats.fen import parse_fen
from engine.positions import LONGEST_GAME
from search.limits import Limit

_MOVE = re.compile(r"([a-h][1-8])(?!\1)[a-h][1-8][nbrq]?")
_VALUE_WORD = re.compile(r"\svalue(?!\S)", re.I)
_NULL_MOVE = "0000"
_NUMBER_WORDS = frozenset(
    {"wtime", "btime", "winc", "binc", "movestogo", "depth", "nodes", "mate", "movetime", "perft"}
)
_GO_WORDS = _NUMBER_WORDS | {"searchmoves", "ponder", "infinite"}
_LARGEST_NUMBER = 1e18


def parse_setoption(text: str) -> tuple[str, str]:
    """The name and the value, whose inner spaces are kept."""
    start, *value = _VALUE_WORD.split(text, maxsplit=1)
    words = start.split()
    if len(words) < 2 or words[0].lower() != "name":
        raise ValueError("setoption needs: name NAME [value VALUE]")
    return " ".join(words[1:]), "".join(value).strip()


def parse_move(board: chess.Board, text: str) -> chess.Move:
    """A legal move, or a null move out of check. In ordinary chess, castling may take the rook."""
    if text == _NULL_MOVE and not board.is_check():
        return chess.Move.null()
    if _MOVE.fullmatch(text.lower()):
        try:
            return board.parse_uci(text.lower())
        except ValueError:
            pass
    raise ValueError(f"illegal move {text!r} in {board.fen()}")


def parse_start(words: list[str], chess960: bool) -> chess.Board:
    if words == ["startpos"]:
        return chess.Board(chess960=chess960)
    if words[:1] != ["fen"] or len(words) == 1:
        raise ValueError("position needs: startpos or fen FEN; then, if any, moves and the moves")
    return parse_fen(words[1:], chess960)


class PositionReader:
    """Reads `position` commands. Each repeats the whole game, so only its new moves are played."""

    def __init__(self) -> None:
        self._board = chess.Board()
        self._start: tuple[list[str], bool] | None = None
        self._moves: list[str] = []

    def read(self, words: list[str], chess960: bool) -> chess.Board:
        """The board is valid until the next call."""
        split = words.index("moves") if "moves" in words else len(words)
        start, moves = (words[:split], chess960), words[split + 1 :]
        if len(moves) > LONGEST_GAME:
            raise ValueError(f"a game may have at most {LONGEST_GAME} plies")
        if start != self._start or moves[: len(self._moves)] != self._moves:
            self._board = parse_start(*start)
            self._start, self._moves = start, []
        for text in moves[len(self._moves) :]:
            self._board.push(parse_move(self._board, text))
            self._moves.append(text)
        return self._board


@dataclass(frozen=True)
class Go:
    """A `go` command. `faults` describes the parts of it that had to be left out."""

    numbers: dict[str, float]
    search_moves: list[str]
    is_infinite: bool
    ponders: bool
    wants_perft: bool
    faults: list[str]

    @property
    def is_unbounded(self) -> bool:
        """Whether it must not be answered before `stop`. A bare `go` counts as `go infinite`."""
        limits = self.numbers.keys() - {"winc", "binc", "movestogo"}
        return self.is_infinite or not (limits or self.faults)

    def limit(self, turn: chess.Color) -> Limit:
        if self.is_infinite:
            return Limit(
                depth=self.count("depth"), nodes=self.count("nodes"), mate=self.count("mate")
            )
        ours, theirs = "wb" if turn == chess.WHITE else "bw"
        limit = Limit(
            time=self._seconds("movetime"),
            depth=self.count("depth"),
            nodes=self.count("nodes"),
            mate=self.count("mate"),
            clock=self._seconds(f"{ours}time"),
            increment=self._seconds(f"{ours}inc") or 0.0,
            moves_to_go=self.count("movestogo"),
        )
        has_limit = self.numbers.keys() & {"movetime", "depth", "nodes", "mate", f"{ours}time"}
        if has_limit or self.is_unbounded:
            return limit
        # The client expects an answer: borrow the other side's clock, or else move at once.
        return Limit(clock=self._seconds(f"{theirs}time") or 0.0, moves_to_go=limit.moves_to_go)

    def count(self, word: str) -> int | None:
        return int(self.numbers[word]) if word in self.numbers else None

    def _seconds(self, word: str) -> float | None:
        return self.numbers[word] / 1000 if word in self.numbers else None


def _number(text: str) -> float | None:
    try:
        number = float(text)
    except ValueError:
        return None
    return None if math.isnan(number) else max(-_LARGEST_NUMBER, min(number, _LARGEST_NUMBER))


def parse_go(words: list[str]) -> Go:
    numbers: dict[str, float] = {}
    moves, faults, keyword = [], [], None
    for word, following in zip(words, [*words[1:], ""], strict=False):
        if word in _GO_WORDS:
            keyword = word
        elif keyword == "searchmoves":
            moves.append(word)
        if word in _NUMBER_WORDS:
            if (number := _number(following)) is None:
                faults.append(f"go {word} needs a number, not {following!r}")
            else:
                numbers[word] = number
    return Go(numbers, moves, "infinite" in words, "ponder" in words, "perft" in words, faults)
