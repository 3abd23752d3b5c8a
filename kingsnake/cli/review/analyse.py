"""`kingsnake analyse`."""

import contextlib
from collections.abc import Iterator
from typing import Any

import chess
import click
from click import option
from rich.console import Console
from rich.live import Live
from rich.table import Table
from rich.text import Text

from engine.api import Engine, Limit, Result
from engine.errors import UserError
from engine.formats.fen import parse_fen
from engine.formats.notation import score_text
from engine.positions import why_unplayable
from engine.uci.formatting import evaluation_lines, evaluation_name
from kingsnake.cli.flags import Count, Number, engine_with, option_flag

_DEFAULT_SECONDS = 5.0
_SHOWN_PLIES = 12


def _diagram(cells: dict[chess.Square, str], width: int) -> Iterator[str]:
    for rank in reversed(range(8)):
        row = (cells.get(chess.square(file, rank), ".") for file in range(8))
        yield f"{rank + 1} " + "".join(cell.rjust(width) for cell in row)
    yield "  " + "".join(name.rjust(width) for name in chess.FILE_NAMES)


def _worths(engine: Engine, board: chess.Board) -> dict[chess.Square, str]:
    """What each piece's side would lose without it. One that cannot be removed has no figure."""
    whole, cells = engine.evaluate(board), {}
    for square, piece in board.piece_map().items():
        without = board.copy(stack=False)
        without.remove_piece_at(square)
        cells[square] = piece.symbol()
        if not why_unplayable(without):
            loss = (whole - engine.evaluate(without)) * (1 if piece.color == board.turn else -1)
            cells[square] += f" {loss / 100:.1f}"
    return cells


def _explanation(engine: Engine, board: chess.Board) -> Iterator[str]:
    yield from evaluation_lines(engine, board)
    yield f"\nEach piece's worth to the {evaluation_name(engine)} evaluation, in pawns"
    yield from _diagram(_worths(engine, board), 8)


def _table(board: chess.Board, result: Result) -> Table:
    effort = f"depth {result.lines[0].depth}, {result.nodes:,} nodes, {result.time:.1f} s"
    table = Table(box=None, caption=effort, caption_justify="left", pad_edge=False)
    for heading in "Score", "White", "Draw", "Black":
        table.add_column(heading, justify="right", no_wrap=True)
    table.add_column("Line")
    for line in result.lines:
        chances = (f"{n / 1000:.0%}" for n in line.wdl[:: 1 if board.turn == chess.WHITE else -1])
        ending = "checkmate" if board.is_check() else "stalemate"
        moves = board.variation_san(line.moves[:_SHOWN_PLIES]) or ending
        table.add_row(score_text(line, board.turn), *chances, Text(moves))
    return table


@click.command("analyse")
@click.argument("fen", nargs=-1, required=True)
@option("--lines", type=Count(1, 256), default=3)
@option("--movetime", type=Number(0), help=f"seconds (without --depth: {_DEFAULT_SECONDS:g})")
@option("--depth", type=Count(1))
@option("--explain", is_flag=True, help="also show what the evaluation sees")
@option_flag
def command(
    fen: list[str], lines: int, movetime: float | None, depth: int | None, **flags: Any
) -> None:
    """Show a position's best lines. Scores and chances are White's. Ctrl-C ends it early.

    Example: kingsnake analyse startpos --explain
    """
    words = " ".join(fen).split()
    try:
        board = chess.Board() if words == ["startpos"] else parse_fen(words)
    except ValueError as error:
        raise UserError(str(error)) from error
    engine = engine_with(flags["options"])
    pieces = {square: piece.symbol() for square, piece in board.piece_map().items()}
    print(*_diagram(pieces, 2), f"{chess.COLOR_NAMES[board.turn].title()} to move\n", sep="\n")
    if flags["explain"]:
        print(*_explanation(engine, board), "", sep="\n")
    is_unlimited = movetime is None and depth is None
    limit = Limit(time=_DEFAULT_SECONDS if is_unlimited else movetime, depth=depth)
    with Live(console=Console()) as live, contextlib.suppress(KeyboardInterrupt):

        def show(result: Result) -> None:
            live.update(_table(board, result))

        show(engine.search(board, limit, lines=lines, is_analysis=True, on_progress=show))
    if not live.console.is_terminal:
        print()
