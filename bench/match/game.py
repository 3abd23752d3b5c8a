"""Plays one game between two engines, and audits both."""

import contextlib
import datetime
import textwrap
from collections import Counter
from dataclasses import dataclass

import chess
import chess.pgn

from bench.engines.connection import Answer, Connection, EngineFaultError, Fault, Traffic
from bench.engines.info import Info, infos_of, last_scored
from bench.engines.legality import find_illegal_pv
from bench.engines.players import Player
from bench.engines.pool import borrowed
from bench.engines.traffic import last_lines, log_lines
from bench.executor import give_up_if_worker_leaves
from bench.match.clock import Clocks, Pace
from bench.match.endings import DRAWN, Adjudication, Ending, ending_by_rule, loss_for
from bench.match.match_file import EVENT, Entry, Slot, tag_value
from bench.match.openings import Opening
from engine.errors import UserError, printable
from engine.formats.games import export_game

_BRACKETS, _COMMENT_WIDTH = str.maketrans("{}[]%", "()() "), 64
_TERMINATIONS = {
    Fault.ILLEGAL_MOVE: "rules infraction",
    Fault.TIME_LOSS: "time forfeit",
    Fault.CRASH: "abandoned",
    Fault.HANG: "abandoned",
}


@dataclass(frozen=True, kw_only=True)
class Conditions:
    """What all games of a match have in common."""

    adjudication: Adjudication
    ponder: bool = False
    keeps_log: bool = False


@dataclass(frozen=True)
class Fixture:
    """A game that is yet to be played."""

    match_id: str
    slot: Slot
    white: Player
    black: Player
    paces: tuple[Pace, Pace]  # White's and Black's
    opening: Opening
    conditions: Conditions


@dataclass(frozen=True)
class PlayedGame:
    entry: Entry
    pgn: str
    log: list[str]  # all the traffic, if that was asked for
    fault_reports: list[str]  # each side's first fault of each kind, with its last traffic


def _comment(info: Info | None, answer: Answer) -> str:
    """Score, depth and time, in the form that Cute Chess made customary."""
    if info is None or info.score is None:
        return f"{answer.seconds:.3f}s"
    score = f"{info.score / 100:+.2f}"
    if info.mate is not None:
        score = f"{'+' if info.mate > 0 else '-'}M{abs(info.mate)}"
    return f"{score}/{info.number('depth') or 0} {answer.seconds:.3f}s"


def _wrapped(text: str) -> str:
    """An engine's words, fit for a comment: no line of it can pass for a tag or end it."""
    return textwrap.fill(printable(text).translate(_BRACKETS), _COMMENT_WIDTH)


def _time_control_tags(*paces: Pace) -> dict[str, str]:
    white, black = (str(pace.control or "-") for pace in paces)
    if white == black:
        return {"TimeControl": white}
    return {"WhiteTimeControl": white, "BlackTimeControl": black}


class _Referee:
    def __init__(self, fixture: Fixture) -> None:
        self._fixture, self._conditions = fixture, fixture.conditions
        self._board = fixture.opening.board()
        self._clocks = Clocks(*fixture.paces)
        self._record = chess.pgn.Game.from_board(self._board)
        self._node = self._record.end()
        self._white_scores: list[int | None] = []
        self._faults = {colour: Counter[Fault]() for colour in chess.COLORS}
        self._players = {chess.WHITE: fixture.white, chess.BLACK: fixture.black}
        self._log: list[str] = []
        self._fault_reports: list[str] = []

    def play(self) -> Ending:
        with contextlib.ExitStack() as stack:
            engines = {}
            for side, player in self._players.items():
                try:
                    engines[side] = stack.enter_context(borrowed(player))
                except UserError as error:
                    player.arguments()  # a worker that lacks the program is no fault of the engine
                    return self._forfeit(side, EngineFaultError(Fault.CRASH, str(error)), [])
            ending = self._play_out(engines)
            for side, engine in engines.items():
                try:
                    if engine.is_open:
                        engine.rest()
                except EngineFaultError as error:
                    self._count(side, error, engine.traffic)
            if self._conditions.keeps_log:
                self._log = log_lines({e.player.name: e.traffic for e in engines.values()})
            return ending

    def _play_out(self, engines: dict[chess.Color, Connection]) -> Ending:
        board, adjudication = self._board, self._conditions.adjudication
        while not (ending := ending_by_rule(board) or adjudication.verdict(self._white_scores)):
            try:
                self._move(engines[board.turn])
            except EngineFaultError as error:
                engines[board.turn].close()
                return self._forfeit(board.turn, error, engines[board.turn].traffic)
        return ending

    def _move(self, engine: Connection) -> None:
        board, side, clocks = self._board, self._board.turn, self._clocks
        ponder = self._conditions.ponder
        answer = engine.play(board, clocks.limit(side), clocks.timeout(side), self, ponder)
        if not clocks.charge(side, answer.seconds):
            raise EngineFaultError(Fault.TIME_LOSS, f"the move took {answer.seconds:.3f} s")
        infos = infos_of(answer.output)
        final = last_scored(infos)
        comment = _comment(final, answer)
        if line := find_illegal_pv(board, infos):
            self._count(side, EngineFaultError(Fault.ILLEGAL_PV, line), engine.traffic)
            comment = _wrapped(f"{comment}, {Fault.ILLEGAL_PV}: {line}")
        score = final.score if final else None
        self._white_scores.append(score if score is None or side == chess.WHITE else -score)
        self._node = self._node.add_variation(answer.move, comment=comment)
        board.push(answer.move)

    def _count(self, side: chess.Color, error: EngineFaultError, traffic: Traffic) -> None:
        self._faults[side][error.fault] += 1
        if self._faults[side][error.fault] == 1:
            heading = f"game {self._fixture.slot}: {self._players[side].name}'s {error}"
            self._fault_reports += [heading, *(f"  {line}" for line in last_lines(traffic))]

    def _forfeit(self, side: chess.Color, error: EngineFaultError, traffic: Traffic) -> Ending:
        self._count(side, error, traffic)
        cannot_lose = self._board.has_insufficient_material(not side)
        cannot_lose &= error.fault == Fault.TIME_LOSS
        reason = f"{chess.COLOR_NAMES[side]}'s {printable(error)}"
        return Ending(DRAWN if cannot_lose else loss_for(side), reason, _TERMINATIONS[error.fault])

    def write_up(self, ending: Ending) -> PlayedGame:
        fixture, record = self._fixture, self._record
        faults = self._faults[chess.WHITE], self._faults[chess.BLACK]
        entry = Entry(fixture.slot, ending.result, *faults)
        record.headers.update(
            Event=EVENT,
            Date=f"{datetime.date.today():%Y.%m.%d}",
            White=tag_value(fixture.white.name),
            Black=tag_value(fixture.black.name),
            **_time_control_tags(*fixture.paces),
            Termination=ending.termination,
            **entry.tags(fixture.match_id),
        )
        for name in sorted(record.headers.keys() - chess.pgn.TAG_ROSTER):  # the export order
            record.headers[name] = record.headers.pop(name)
        closing = "\n".join(map(_wrapped, [ending.reason, *self._fault_reports]))
        return PlayedGame(
            entry, f"{export_game(record, closing)}\n\n", self._log, self._fault_reports
        )


def play_game(fixture: Fixture) -> PlayedGame:
    referee = _Referee(fixture)
    game = referee.write_up(referee.play())
    if any(Fault.CRASH in faults for faults in game.entry.faults):
        give_up_if_worker_leaves()
    return game
