"""A running UCI engine, driven through python-chess, that cannot hang its caller."""

import asyncio
import contextlib
import logging
import subprocess
import time
from collections.abc import Awaitable
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

import chess
import chess.engine
import psutil

from bench.engines.players import Player
from engine.errors import UserError

# Each line's time, and the line after < (to the engine) or >.
type Traffic = list[tuple[float, str]]

START_TIMEOUT = 120.0  # long enough for an engine that compiles itself first
_PATIENCE = 5.0

logging.getLogger("chess.engine").setLevel(logging.CRITICAL)  # the audit reports what matters
logging.getLogger("asyncio").setLevel(logging.CRITICAL)


class Fault(StrEnum):
    """What the audit counts. All but an illegal PV forfeit the game."""

    ILLEGAL_MOVE = "illegal move"
    ILLEGAL_PV = "illegal PV"
    TIME_LOSS = "time loss"
    CRASH = "crash"
    HANG = "hang"


class EngineFaultError(Exception):
    """The engine misbehaved, and has been shut down."""

    def __init__(self, fault: Fault, details: str) -> None:
        super().__init__(f"{fault}: {details}")
        self.fault = fault


@dataclass(frozen=True)
class Answer:
    """A search's move, its duration, and each line that it printed, with when."""

    move: chess.Move
    seconds: float
    output: list[tuple[float, str]]


def _go_command(limit: chess.engine.Limit) -> str:
    times = {"wtime": limit.white_clock, "btime": limit.black_clock, "movetime": limit.time}
    times |= {"winc": limit.white_inc, "binc": limit.black_inc}
    numbers = {word: max(round(1000 * t), 1) for word, t in times.items() if t is not None}
    counts = {
        "movestogo": limit.remaining_moves,
        "depth": limit.depth,
        "nodes": limit.nodes,
        "mate": limit.mate,
    }
    words = (f"{word} {n}" for word, n in (numbers | counts).items() if n is not None)
    return " ".join(["go", *words])


class _Recorder(chess.engine.UciProtocol):
    """Keeps the output unparsed, and times a search from `go` to `bestmove`, as a GUI does."""

    def __init__(self) -> None:
        super().__init__()
        self.output: list[tuple[float, str]] = []
        self.started = time.perf_counter()
        self.start_position = ""  # the latest `position` command, without its moves
        self.has_output = asyncio.Event()
        self.traffic: Traffic = []

    def send_line(self, line: str) -> None:
        if line.startswith(("go", "ponderhit")) and not line.startswith("go ponder"):
            self.output, self.started = [], time.perf_counter()
        elif line.startswith("position"):
            self.start_position = line.partition(" moves")[0]
        self.traffic.append((time.time(), f"< {line}"))
        super().send_line(line)

    def line_received(self, line: str) -> None:
        self.output.append((time.perf_counter() - self.started, line))
        self.traffic.append((time.time(), f"> {line}"))
        if not line.startswith("info"):
            self.has_output.set()

    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        self.has_output.set()

    def process_exited(self) -> None:
        if self.transport:  # without this, a child of the engine could hold the pipes open
            self.loop.call_later(0.1, self.transport.close)

    async def line_starting(self, prefix: str) -> tuple[float, str]:
        while not (
            found := [entry for entry in self.output if entry[1].lstrip().startswith(prefix)]
        ):
            if self.returncode.done():
                raise chess.engine.EngineTerminatedError(f"exit code {self.returncode.result()}")
            self.has_output.clear()
            await self.has_output.wait()
        return found[0]


class Connection:
    """One engine process. It has an event loop of its own, so any one thread may use it."""

    def __init__(self, player: Player) -> None:
        """Start and configure the engine. Raise `UserError` if that cannot be done."""
        self.is_open = True
        arguments, self._loop = player.arguments(), asyncio.new_event_loop()
        launched = time.perf_counter()
        # In a process group of its own, the engine is spared a Ctrl-C that is meant for its parent.
        details: dict[str, Any] = {"setpgrp": True, "cwd": player.folder}
        try:
            starting = _Recorder.popen(arguments, stderr=subprocess.DEVNULL, **details)
            self._transport, self._uci = self._loop.run_until_complete(starting)
        except OSError as error:
            self._loop.close()
            raise UserError(f"cannot run the engine {player.name}: {error.strerror}") from error
        self.pid, self.traffic = self._transport.get_pid(), self._uci.traffic
        self.configure(player)
        self.start_up_seconds = time.perf_counter() - launched

    def configure(self, player: Player) -> None:
        """Take on a player's options. Raise `UserError` if that cannot be done."""
        self.player = player
        try:
            self._wait(self._prepare(), START_TIMEOUT)
        except (EngineFaultError, chess.engine.EngineError) as error:
            self.close()
            last = " | ".join(line[:80] for _, line in self.traffic[-3:])
            raise UserError(
                f"the engine {player.name} did not start: {error} (after {last})"
            ) from error

    async def _prepare(self) -> None:
        if not self._uci.initialized:
            for line in self.player.first_commands:
                self._uci.send_line(line)
            await self._uci.initialize()
        for name, value in self.player.options:
            option = self._uci.options.get(name)
            if option is None:
                raise chess.engine.EngineError(f"it has no option called {name!r}")
            if option.type == "check" and value.lower() not in ("true", "false"):
                raise chess.engine.EngineError(f"{name} must be true or false, not {value!r}")
            if option.type == "check":
                value = value.lower()
            if not (option.is_managed() and value == "false"):  # python-chess sends that itself
                await self._uci.configure({name: value})
        await self._uci.ping()
        for _, line in self._uci.output:
            if line.startswith("info string ERROR"):
                raise chess.engine.EngineError(line.removeprefix("info string ERROR").strip())

    @property
    def plays_chess960(self) -> bool:
        return "UCI_Chess960" in self._uci.options

    def play(
        self,
        board: chess.Board,
        limit: chess.engine.Limit,
        timeout: float,
        game: object = None,
        ponder: bool = False,
    ) -> Answer:
        """Search a position that has a legal move. A new `game` clears the engine's memory."""
        is_continued = game is not None and game == self._uci.game
        try:
            if is_continued and not ponder:
                move = self._continue_game(board, limit, timeout)
            else:
                timeout += 0 if ponder else _PATIENCE  # clearing a large table is not thinking
                search = self._uci.play(board, limit, game=game, ponder=ponder)
                move = self._wait(search, timeout).move
        except (chess.engine.EngineError, ValueError) as error:
            self.close()
            raise EngineFaultError(Fault.ILLEGAL_MOVE, str(error)) from error
        output = self._uci.output
        end = next(n for n, (_, line) in enumerate(output) if line.lstrip().startswith("bestmove"))
        if not move:
            self.close()
            raise EngineFaultError(Fault.ILLEGAL_MOVE, output[end][1])
        return Answer(move, output[end][0], output[:end])

    def _continue_game(
        self, board: chess.Board, limit: chess.engine.Limit, timeout: float
    ) -> chess.Move | None:
        """python-chess would review every option and rebuild the game, at a millisecond a move."""
        moves = " ".join(map(chess.Move.uci, board.move_stack))
        commands = [f"{self._uci.start_position} moves {moves}", _go_command(limit)]
        _, *words = self.ask(commands, "bestmove", timeout)[1].split()
        return board.parse_uci(words[0]) if words else None

    def ask(self, commands: list[str], reply_prefix: str, timeout: float) -> tuple[float, str]:
        """Send commands that python-chess does not know. Return the reply, and how long it took."""
        for line in commands:
            self._uci.send_line(line)
        return self._wait(self._uci.line_starting(reply_prefix), timeout)

    def rest(self) -> None:
        """End any pondering, and check that the engine still listens."""
        self._wait(self._uci.ping(), _PATIENCE)

    def close(self) -> None:
        if not self.is_open:
            return
        self.is_open = False
        if not self._uci.returncode.done():
            with contextlib.suppress(psutil.Error):
                for child in psutil.Process(self.pid).children(recursive=True):
                    child.kill()
        self._transport.close()
        self._loop.run_until_complete(self._uci.returncode)
        self._loop.close()

    def _wait[T](self, work: Awaitable[T], timeout: float) -> T:
        try:
            return self._loop.run_until_complete(asyncio.wait_for(work, timeout))
        except TimeoutError as error:
            self.close()
            raise EngineFaultError(Fault.HANG, f"no answer in {timeout:.1f} s") from error
        except chess.engine.EngineTerminatedError as error:
            self.close()
            raise EngineFaultError(Fault.CRASH, str(error)) from error
