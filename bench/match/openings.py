"""Where a match's games start: from a file of positions or games, or from lines made up here."""

import hashlib
import io
import random
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice
from typing import Protocol

import chess
import chess.pgn

from bench.match.endings import ending_by_rule
from engine.api import Engine, Limit
from engine.errors import UserError
from engine.formats.epd import COMMENT_STARTS, read_epd
from engine.formats.pgn import MOST_LINES, read_games
from engine.formats.text import BadRecord, TextFile

_PLIES = 8
_CANDIDATES = 6  # each move is drawn from this many,
_TOLERANCE = 60  # among those within this many centipawns of the best
_BALANCED = 50  # the largest score that a made-up opening may end with


@dataclass(frozen=True)
class Opening:
    fen: str
    moves: tuple[str, ...] = ()
    chess960: bool = False

    def board(self) -> chess.Board:
        board = chess.Board(self.fen, chess960=self.chess960)
        for move in self.moves:
            board.push_uci(move)
        return board


def _opening_at(board: chess.Board, chess960: bool) -> Opening:
    moves = tuple(move.uci() for move in board.move_stack)
    return Opening(board.root().fen(), moves, board.chess960 or chess960)


class Openings(Protocol):
    """The opening of each pair of games is the same whenever it is asked for."""

    identity: str  # stored matches are found by it
    needs_chess960: bool

    def for_pair(self, number: int, stored_game: str | None = None) -> Opening: ...


def _boards(file: TextFile) -> Iterator[tuple[int, chess.Board] | BadRecord]:
    lines, head, suffixes = iter(file), [], file.path.name.lower().split(".")[1:]
    for line in islice(lines, MOST_LINES):
        head.append(line)
        if line.strip() and not line.lstrip().startswith(COMMENT_STARTS):
            break
    looks_like_games = "".join(head[-1:]).lstrip().startswith(("[", "{", "1."))
    if "pgn" in suffixes or (looks_like_games and "epd" not in suffixes):
        for read in read_games(chain(head, lines)):
            game = read.game
            yield game if isinstance(game, BadRecord) else (read.line, game.end().board())
    else:
        for record in read_epd(chain(head, lines)):
            yield record if isinstance(record, BadRecord) else (record.line, record.board)


class FileOpenings:
    """A file's openings in shuffled order, which repeats if the match outlasts it."""

    def __init__(self, file: TextFile, seed: int, chess960: bool) -> None:
        self.bad_records: list[BadRecord] = []
        self._openings: list[Opening] = []
        for record in _boards(file):
            if isinstance(record, BadRecord):
                self.bad_records.append(record)
            elif ending := ending_by_rule(record[1]):
                self.bad_records.append(BadRecord(record[0], f"the game is over: {ending.reason}"))
            elif not all(record[1].move_stack):
                self.bad_records.append(BadRecord(record[0], "the opening holds a null move"))
            else:
                self._openings.append(_opening_at(record[1], chess960))
        if not self._openings:
            first_fault = "".join(f" ({bad.describe(file.path)})" for bad in self.bad_records[:1])
            raise UserError(f"{file.path} holds no usable opening{first_fault}")
        random.Random(seed).shuffle(self._openings)
        lines = (f"{o.fen} {' '.join(o.moves)} {o.chess960}" for o in self._openings)
        self.identity = hashlib.sha256("\n".join(lines).encode()).hexdigest()
        self.needs_chess960 = any(opening.chess960 for opening in self._openings)

    def __len__(self) -> int:
        return len(self._openings)

    def for_pair(self, number: int, stored_game: str | None = None) -> Opening:
        return self._openings[(number - 1) % len(self._openings)]


class MadeUpOpenings:
    """Random choices among sensible moves, kept if Kingsnake finds the result level.

    Another release would choose others, so a pair that has begun takes its opening from its game.
    """

    def __init__(self, seed: int, chess960: bool) -> None:
        self._seed, self.needs_chess960 = seed, chess960
        self._engine = Engine({"Hash": 1})
        self._made: dict[int, Opening] = {}
        # The count is release 0.1.0's. It stays, so that stored matches are still found.
        self.identity = f"made up from seed {seed} by bench 3015726, {chess960=}"

    def for_pair(self, number: int, stored_game: str | None = None) -> Opening:
        if stored_game and (game := chess.pgn.read_game(io.StringIO(stored_game))):
            board = game.board()
            for move in islice(game.mainline_moves(), _PLIES):
                board.push(move)
            return _opening_at(board, self.needs_chess960)
        if number not in self._made:
            chance = random.Random(f"{self._seed} {number}")
            while not self._is_level(board := self._random_line(chance)):
                pass
            self._made[number] = _opening_at(board, self.needs_chess960)
        return self._made[number]

    def _random_line(self, chance: random.Random) -> chess.Board:
        self._engine.new_game()
        board = chess.Board()
        if self.needs_chess960:
            board = chess.Board.from_chess960_pos(chance.randrange(960))
        while board.ply() < _PLIES and not board.is_game_over():
            lines = self._engine.search(board, Limit(depth=2), lines=_CANDIDATES).lines
            sensible = [line for line in lines if line.score >= lines[0].score - _TOLERANCE]
            board.push(chance.choice(sensible).moves[0])
        return board

    def _is_level(self, board: chess.Board) -> bool:
        score = self._engine.search(board, Limit(nodes=10_000)).lines[0].score
        return abs(score) <= _BALANCED and not ending_by_rule(board)
