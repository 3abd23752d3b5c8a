"""One position's analysis in a terminal, as it develops."""

import contextlib
from collections.abc import Iterator

import chess
from rich.console import Console
from rich.live import Live
from rich.table import Table
from rich.text import Text

from engine.api import Engine, Limit, Result
from engine.formats.notation import score_text
from engine.positions import why_unplayable
from engine.uci.formatting import evaluation_lines, evaluation_name
from search.results import Solution

_SHOWN_PLIES, _SHOWN_CHOICES = 12, 8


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
    if likely := list(engine.policy(board).items())[:_SHOWN_CHOICES]:
        yield "\nThe policy's likeliest moves, before any search"
        yield "  ".join(f"{board.san(move)} {chance:.0%}" for move, chance in likely)


def _verdict(board: chess.Board, solution: Solution) -> str:
    keys, aim = ", ".join(map(board.san, solution.keys)), f"mate in {solution.moves}"
    if not keys:
        return f"There is no {aim}." if solution.is_complete else f"No {aim} found, nor ruled out."
    found = f"Key{'s' * (len(solution.keys) > 1)} to {aim}: {keys}."
    if solution.is_complete:
        return f"{found} The list is proven complete."
    return f"{found} There may be others: a longer search may settle it."


def _table(board: chess.Board, result: Result) -> Table:
    effort = f"depth {result.lines[0].depth}, {result.nodes:,} nodes, {result.time:.1f} s"
    table = Table(box=None, caption=effort, caption_justify="left", pad_edge=False)
    for heading in "Score", "White", "Draw", "Black":
        table.add_column(heading, justify="right", no_wrap=True)
    table.add_column("Line")
    for line in result.lines:
        chances = (f"{n / 1000:.0%}" for n in line.wdl[:: 1 if board.turn == chess.WHITE else -1])
        ending = "checkmate" if board.is_check() else "stalemate"
        moves = (
            board.variation_san(line.moves[: None if result.solution else _SHOWN_PLIES]) or ending
        )
        table.add_row(score_text(line, board.turn), *chances, Text(moves))
    return table


def show_analysis(
    engine: Engine, board: chess.Board, limit: Limit, lines: int, explains: bool
) -> None:
    pieces = {square: piece.symbol() for square, piece in board.piece_map().items()}
    print(*_diagram(pieces, 2), f"{chess.COLOR_NAMES[board.turn].title()} to move\n", sep="\n")
    if explains:
        print(*_explanation(engine, board), "", sep="\n")
    if probe := engine.probe(board):
        distance = "" if probe.dtz is None else f", DTZ {probe.dtz}"
        print(f"Tablebase, for the side to move: {probe.result}{distance}\n")
    results: list[Result] = []
    with Live(console=Console()) as live, contextlib.suppress(KeyboardInterrupt):

        def update(result: Result) -> None:
            results[:] = [result]
            live.update(_table(board, result))

        update(
            engine.search(
                board, limit, lines=lines, is_analysis=True, all_keys=True, on_progress=update
            )
        )
    if not live.console.is_terminal:
        print()
    if results and results[0].solution:
        print(_verdict(board, results[0].solution))
