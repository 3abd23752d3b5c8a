"""Carries out the UCI commands that need the engine, one at a time."""

import contextlib

import chess

from engine.api import Control, Engine, Result
from engine.benchmark import run_benchmark
from engine.uci import formatting
from engine.uci.channel import LONGEST_LINE, Channel
from engine.uci.parsing import Go, PositionReader, parse_move, parse_setoption


class Commands:
    """The engine and its current position. Bad input raises ValueError."""

    def __init__(self, channel: Channel, engine: Engine) -> None:
        self._channel, self._engine = channel, engine
        self._reader = PositionReader()
        self._position: list[str] | None = ["startpos"]  # None after one that was refused

    def isready(self, arguments: str) -> None:
        self._channel.send("readyok")

    def ucinewgame(self, arguments: str) -> None:
        self._engine.new_game()

    def setoption(self, arguments: str) -> None:
        name, value = parse_setoption(arguments)
        before = self._engine.tablebases
        self._engine.configure({name: value})
        if self._engine.tablebases not in (before, None):
            self._channel.send(f"info string {self._engine.tablebases}")

    def position(self, arguments: str) -> None:
        self._position = arguments.split()
        try:
            self._board()
        except ValueError:
            self._position = None
            raise

    def too_long(self, command: str) -> None:
        if command == "position":
            self._position = None
        raise ValueError(f"a line may hold at most {LONGEST_LINE} bytes")

    def d(self, arguments: str) -> None:
        self._channel.send(*formatting.board_lines(self._board()))

    def eval(self, arguments: str) -> None:
        self._channel.send(*formatting.evaluation_lines(self._engine, self._board()))

    def bench(self, control: Control) -> None:
        run_benchmark(self._channel.send, control)
        if control.is_stopped:
            self._channel.send_note("bench was stopped")

    def perft(self, go: Go, control: Control) -> None:
        counts = self._engine.perft(self._board(), go.count("perft") or 0, control=control)
        if len(counts) < self._board().legal_moves.count():
            self._channel.send_note("perft was stopped")
        else:
            self._channel.send(*formatting.perft_lines(counts))

    def go(self, go: Go, control: Control) -> str:
        """Search, and return the `bestmove` line. There is one whatever goes wrong."""
        if self._position is None:
            self._channel.send_error("there is no position to search: the last one was refused")
            return formatting.best_move_line(None, None)
        board, root_moves = chess.Board.empty(), []
        try:
            board = self._board()
            for text in go.search_moves:
                with contextlib.suppress(ValueError):
                    root_moves.append(parse_move(board, text))
            if go.search_moves and not any(root_moves):
                self._channel.send_note(
                    "none of the searchmoves is legal, so all moves are searched"
                )
            result = self._engine.search(
                board,
                go.limit(board.turn),
                root_moves=root_moves,
                is_analysis=go.is_unbounded,
                on_progress=self._report,
                on_root_move=self._report_root_move,
                control=control,
            )
            if result.solution and not result.solution.keys:
                self._channel.send_note(formatting.no_mate_note(result.solution))
            self._report(result)
        except Exception as error:  # any legal move is better than a forfeit
            self._channel.send_error(f"the search failed: {error!r}")
            moves = filter(None, [*root_moves, *board.legal_moves])
            return formatting.best_move_line(next(moves, None), None)
        return formatting.best_move_line(result.move, result.ponder)

    def _report(self, result: Result) -> None:
        shows_wdl = bool(self._engine.options["UCI_ShowWDL"])
        self._channel.send(*formatting.info_lines(result, shows_wdl))

    def _report_root_move(self, depth: int, move: chess.Move, number: int) -> None:
        self._channel.send(f"info depth {depth} currmove {move} currmovenumber {number}")

    def _board(self) -> chess.Board:
        if self._position is None:
            raise ValueError("there is no position: the last one was refused")
        return self._reader.read(self._position, bool(self._engine.options["UCI_Chess960"]))
