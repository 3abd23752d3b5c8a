"""Lets an XBoard engine play in matches: `python -m bench.xboard COMMAND...` speaks UCI for it."""

import sys

import chess
import chess.engine

from bench.players import Player
from engine.uci.parsing import PositionReader, parse_go


def _limit(words: list[str]) -> chess.engine.Limit:
    go = parse_go(words)
    white, black = go.limit(chess.WHITE), go.limit(chess.BLACK)
    limit = chess.engine.Limit(time=white.time, depth=white.depth)
    if "wtime" in go.numbers:
        limit.white_clock, limit.white_inc = white.clock, white.increment
        limit.black_clock, limit.black_inc = black.clock, black.increment
        limit.remaining_moves = white.moves_to_go
    return limit


def main() -> None:
    arguments = Player(sys.argv[1], tuple(sys.argv[1:])).arguments()
    reader, board, game = PositionReader(), chess.Board(), 0
    with chess.engine.SimpleEngine.popen_xboard(arguments) as engine:
        for line in sys.stdin:
            match line.split():
                case ["uci"]:
                    print(f"id name {sys.argv[1]}\nuciok", flush=True)
                case ["isready"]:
                    print("readyok", flush=True)
                case ["ucinewgame"]:
                    game += 1
                case ["position", *words]:
                    board = reader.read(words, chess960=False)
                case ["go", *words]:
                    print("bestmove", engine.play(board, _limit(words), game=game).move, flush=True)
                case ["quit"]:
                    return


if __name__ == "__main__":
    main()
