"""Lets an XBoard engine play in matches: `python -m bench.xboard COMMAND...` speaks UCI for it.

It asks no more than the oldest engines offer, so games need a clock and the usual start position.
"""

import subprocess
import sys

import chess

from bench.players import Player
from engine.uci.parsing import parse_go


class _Opponent:
    def __init__(self, process: subprocess.Popen[str]) -> None:
        self._process = process
        self._known: list[str] | None = None  # the moves that it has been told, or has made
        self._tell("xboard")

    def _tell(self, *lines: str) -> None:
        print(*lines, sep="\n", file=self._process.stdin, flush=True)

    def answer(self, moves: list[str], go: list[str]) -> str:
        limit = parse_go(go).limit(chess.BLACK if len(moves) % 2 else chess.WHITE)
        if limit.clock is None:
            sys.exit("an XBoard engine needs a clock")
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
                    sys.exit(f"the XBoard engine says: {line.strip()}")
        sys.exit("the XBoard engine has ended")


def main() -> None:
    if not sys.argv[1:]:
        sys.exit("usage: python -m bench.xboard COMMAND...")
    command, pipe = Player(sys.argv[1], tuple(sys.argv[1:])).arguments(), subprocess.PIPE
    process, moves = subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True), list[str]()
    try:
        opponent = _Opponent(process)
        for line in sys.stdin:
            match line.split():
                case ["uci"]:
                    print(f"id name {sys.argv[1]}\nuciok", flush=True)
                case ["isready"]:
                    print("readyok", flush=True)
                case ["position", "startpos", *words]:
                    moves = words[1:]
                case ["position", *_]:
                    sys.exit("an XBoard engine needs openings that are given as moves")
                case ["go", *words]:
                    print("bestmove", opponent.answer(moves, words), flush=True)
                case ["quit"]:
                    return
    finally:
        process.kill()


if __name__ == "__main__":
    main()
