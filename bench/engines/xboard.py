"""An XBoard engine, of which no more is asked than the oldest offer."""

import subprocess

import chess

from bench.engines.players import Player
from engine.errors import UserError
from engine.uci.parsing import parse_go


class XBoardEngine:
    def __init__(self, command: tuple[str, ...]) -> None:
        arguments, pipe = Player(command[0], command).arguments(), subprocess.PIPE
        self._process = subprocess.Popen(arguments, stdin=pipe, stdout=pipe, errors="replace")
        self._known: list[str] | None = None  # the moves that it has been told, or has made
        self._tell("xboard")

    def _tell(self, *lines: str) -> None:
        if commands := self._process.stdin:
            commands.writelines(f"{line}\n" for line in lines)
            commands.flush()

    def answer(self, moves: list[str], go: list[str]) -> str:
        limit = parse_go(go).limit(chess.BLACK if len(moves) % 2 else chess.WHITE)
        if limit.clock is None:
            raise UserError("an XBoard engine needs a clock")
        if self._known is None or moves[: len(self._known)] != self._known:
            minutes, seconds = divmod(round(limit.clock), 60)
            level = f"level {limit.moves_to_go or 0} {minutes}:{seconds:02} {limit.increment:g}"
            self._tell("new", "easy", level)
            self._known = []
        self._tell("force", *moves[len(self._known) :], f"time {int(100 * limit.clock)}", "go")
        for line in self._process.stdout or ():
            match line.split():
                case ["move", move, *_]:
                    self._known = [*moves, move]
                    return move
                case ["resign", *_] | ["Illegal", "move" | "move:", *_]:
                    raise UserError(f"the XBoard engine says: {line.strip()}")
        raise UserError("the XBoard engine has ended")

    def close(self) -> None:
        self._process.kill()
