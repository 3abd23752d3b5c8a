"""Test suites: positions with a known answer, and whether an engine finds it."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import chess
import chess.engine

from bench.engines.connection import EngineFaultError
from bench.engines.info import Info, infos_of, last_scored
from bench.engines.legality import find_illegal_pv
from bench.engines.players import Player
from bench.engines.pool import borrowed
from engine.formats.epd import EpdRecord, moves_in, read_epd
from engine.formats.text import BadRecord

_MATE = re.compile(r"#?([-+]?[1-9]\d{0,3})")


@dataclass(frozen=True, kw_only=True)
class Problem:
    """All that is stated must hold. `mate` is in moves, and negative if the mover is mated."""

    name: str
    line: int
    board: chess.Board
    best: frozenset[chess.Move]
    avoid: frozenset[chess.Move]
    mate: int | None

    def is_solved_by(self, move: str, mate: int | None) -> bool:
        best, avoid = {m.uci() for m in self.best}, {m.uci() for m in self.avoid}
        is_mate_found = self.mate is None or (mate is not None and 0 < mate / self.mate <= 1)
        return (not best or move in best) and move not in avoid and is_mate_found


def _problem(record: EpdRecord) -> Problem:
    operations, board = record.operations, record.board
    best, distance = operations.get("bm", ""), operations.get("dm")
    if best.startswith("#"):
        best, distance = "", best
    mate = None if distance is None else _MATE.fullmatch(distance)
    if distance is not None and not mate:
        raise ValueError(f"{distance!r} is not a number of moves to mate")
    problem = Problem(
        name=operations.get("id") or f"line {record.line}",
        line=record.line,
        board=board,
        best=moves_in(board, best),
        avoid=moves_in(board, operations.get("am", "")),
        mate=int(mate[1]) if mate else None,
    )
    if not (problem.best or problem.avoid or problem.mate):
        raise ValueError("it states no answer: bm, am or dm")
    if not any(board.legal_moves):
        raise ValueError("the position has no legal move")
    return problem


def read_problems(lines: Iterable[str]) -> Iterator[Problem | BadRecord]:
    for record in read_epd(lines):
        try:
            yield record if isinstance(record, BadRecord) else _problem(record)
        except ValueError as error:
            yield BadRecord(record.line, str(error))


@dataclass(frozen=True, kw_only=True)
class Attempt:
    """`seconds` is when the engine found the answer that it then kept; None if it is unsolved."""

    name: str
    line: int
    move: str | None = None
    mate: int | None = None
    seconds: float | None = None
    fault: str | None = None


def _misses_its_mate(board: chess.Board, info: Info) -> bool:
    """Whether a line that is scored as exactly a mate fails to deliver it at the stated move.

    That the other side had no better defence is not checked.
    """
    if not (info.mate and info.pv) or "bound" in info.text:
        return False
    if len(info.pv) != (2 * info.mate - 1 if info.mate > 0 else -2 * info.mate):
        return True
    board = board.copy()
    for move in info.pv:
        board.push_uci(move)
    return not board.is_checkmate()


def _fault(problem: Problem, infos: list[Info]) -> str | None:
    if line := find_illegal_pv(problem.board, infos):
        return f"illegal PV: {line}"
    for info in infos:
        if _misses_its_mate(problem.board, info):
            return f"the line for mate {info.mate} does not end in that mate"
        if problem.mate and info.mate and info.mate * problem.mate < 0:
            return f"it announced mate {info.mate}, for the wrong side"
    return None


def attempt(job: tuple[Player, Problem, chess.engine.Limit, float]) -> Attempt:
    """Set a problem to an engine that knows nothing of the earlier ones."""
    player, problem, limit, timeout = job
    board = problem.board
    with borrowed(player) as engine:
        if board.chess960 and not engine.plays_chess960:
            return Attempt(name=problem.name, line=problem.line, fault="it does not play Chess960")
        try:
            answer = engine.play(board, limit, timeout, game=object())
        except EngineFaultError as error:
            return Attempt(name=problem.name, line=problem.line, fault=str(error))
    infos = infos_of(answer.output)
    final = last_scored(infos)
    mate, seconds = final.mate if final else None, None
    if problem.is_solved_by(answer.move.uci(), mate):
        seconds = answer.seconds
        for info in reversed([i for i in infos if i.pv and i.number("multipv") in (None, 1)]):
            if not problem.is_solved_by(info.pv[0], info.mate):
                break
            seconds = info.seconds
    return Attempt(
        name=problem.name,
        line=problem.line,
        move=board.san(answer.move),
        mate=mate,
        seconds=seconds,
        fault=_fault(problem, infos),
    )
