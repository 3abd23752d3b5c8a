"""`kingsnake analyse`."""

import argparse
import contextlib
from collections.abc import Iterator, Sequence

import chess
from rich.console import Console
from rich.live import Live
from rich.table import Table
from rich.text import Text

from engine.api import Engine, Limit, Result
from engine.cli import Parser, UserError, command, count_from, number_from
from engine.commands.engines import add_option_flag, engine_with
from engine.notation import score_text
from engine.positions import why_unplayable
from engine.uci.formatting import evaluation_lines, evaluation_name
from engine.uci.parsing import parse_start

_DEFAULT_SECONDS = 5.0
_SHOWN_PLIES = 12


def _parser() -> Parser:
    parser = Parser(
        "analyse",
        "Show a position's best lines. Scores and chances are White's. Ctrl-C ends it early.",
        '"r1bqkbnr/pppp1ppp/2n5/4p3/4P3/5N2/PPPP1PPP/RNBQKB1R w KQkq - 2 3" --explain',
    )
    add = parser.add_argument
    add("fen", metavar="FEN", nargs="+", help="or startpos")
    add("--lines", type=count_from(1, 256), default=3, help="(default 3)")
    add("--movetime", type=number_from(0), metavar="SECONDS", help="(default 5)")
    add("--depth", type=count_from(1))
    add("--explain", action="store_true", help="also show what the evaluation sees")
    add_option_flag(parser)
    return parser


def _board(flags: argparse.Namespace) -> chess.Board:
    words = " ".join(flags.fen).split()
    try:
        board = parse_start(words if words == ["startpos"] else ["fen", *words], chess960=True)
    except ValueError as error:
        raise UserError(str(error)) from error
    board.chess960 = board.has_chess960_castling_rights()
    return board


def _diagram(cells: dict[chess.Square, str], width: int) -> Iterator[str]:
    for rank in reversed(range(8)):
        row = (cells.get(chess.square(file, rank), ".") for file in range(8))
        yield f"{rank + 1} " + "".join(cell.rjust(width) for cell in row)
    yield "  " + "".join(name.rjust(width) for name in chess.FILE_NAMES)


def _worths(engine: Engine, board: chess.Board) -> dict[chess.Square, str]:
    """What each man's side would lose without it. One that cannot be removed has no figure."""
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
    yield f"\nEach man's worth to the {evaluation_name(engine)} evaluation, in pawns"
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


@command
def main(arguments: Sequence[str]) -> int:
    flags = _parser().parse_intermixed_args(arguments)
    board, engine = _board(flags), engine_with(flags.option)
    men = {square: piece.symbol() for square, piece in board.piece_map().items()}
    print(*_diagram(men, 2), f"{chess.COLOR_NAMES[board.turn].title()} to move\n", sep="\n")
    if flags.explain:
        print(*_explanation(engine, board), "", sep="\n")
    is_unlimited = flags.movetime is None and flags.depth is None
    limit = Limit(time=_DEFAULT_SECONDS if is_unlimited else flags.movetime, depth=flags.depth)
    with Live(console=Console()) as live, contextlib.suppress(KeyboardInterrupt):

        def show(result: Result) -> None:
            live.update(_table(board, result))

        show(engine.search(board, limit, lines=flags.lines, is_analysis=True, on_progress=show))
    if not live.console.is_terminal:
        print()
    return 0
